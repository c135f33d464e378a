"""What the table asks when it will not guess. Each has a way out, and its best guess comes first."""

from collections.abc import Mapping

from firmware.table.commands import Correct, Count, Credit, Stood, Void
from firmware.table.plays import Play, faces_of
from firmware.table.session.inference import Doubt
from firmware.table.snapshot import Choice, Question
from rules.dice import Faces, write_dice


def unsure(play: Play, player: str) -> Question:
    throw = play.throw
    if not throw.thrown:
        text = f"{player}'s dice could not be read. {throw.reason} Tap them in."
        return Question("unread", play.id, " ".join(text.split()), (_void(play),))
    dice = write_dice(faces_of(throw.thrown))
    if throw.foul:
        text = f"{throw.reason} Does {player}'s {dice} count?"
        choices = Choice("It's a foul", Void(play.id)), Choice("It counts", Count(play.id))
    else:
        text = f"{throw.reason} Did {player} throw {dice}?"
        choices = Choice("That's right", Count(play.id)), _void(play)
    return Question("unsure", play.id, text.strip(), choices)


def which_farm(play: Play, doubt: Doubt) -> Question:
    choices = (Choice(_named(farm), Correct(play.id, kept=farm)) for farm in doubt.farms)
    return Question("farm", play.id, doubt.text, (*choices, _void(play)))


def who_came_out(play: Play, seats: Mapping[str, int]) -> Question:
    choices = (Choice(name, Credit(play.id, seat)) for name, seat in seats.items())
    text = "That came from the cup before the toss was over. Who came out?"
    return Question("first", play.id, text, (*choices, _void(play)))


def misfit(play: Play, why: str) -> Question:
    return Question("misfit", play.id, f"This throw does not fit. {why}", (_void(play),))


def wrong_farm(play: Play, why: str, player: str, seat: int) -> Question:
    foul = Choice(f"{player}'s foul", Credit(play.id, seat))
    return Question("misfit", play.id, f"This throw does not fit. {why}", (_void(play), foul))


def wrong_arm(play: Play, player: str, seat: int) -> Question:
    text = f"{player} is up, but that throw came from another side. What happened?"
    return Question(
        "out_of_step", play.id, text, (Choice(f"That was {player}", Credit(play.id, seat)), _void(play))
    )


def after_a_gap(play: Play, seat: int) -> Question:
    text = "The camera could not see the mat for a while before this throw. Did it miss one?"
    return Question("out_of_step", play.id, text, (Choice("Nothing was missed", Credit(play.id, seat)),))


def fits_now(play: Play, player: str) -> Question:
    text = f"{player} was told that this throw did not count, but now it fits. Does it count?"
    return Question("misfit", play.id, text, (_void(play), Choice("It counts", Count(play.id))))


def stood_and_lost(play: Play, player: str) -> Question:
    text = f"{player} picked up the dice before this throw. Was that a stand, which loses the game?"
    choices = Choice(f"{player} stood", Stood(play.id, stood=True)), _void(play)
    return Question("misfit", play.id, text, choices)


def after_the_end(play: Play) -> Question:
    text = "The game was over before this throw. Put an earlier one right, or let the result stand."
    return Question("after_end", play.id, text, (Choice("The result stands", Void(play.id, onward=True)),))


def _named(farm: Faces) -> str:
    return f"The {farm[0]}" if len(farm) == 1 else write_dice(farm) or "None"


def _void(play: Play) -> Choice:
    return Choice("Didn't count", Void(play.id))
