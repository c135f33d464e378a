"""What the table says that it assumes, or asks for, between throws."""

from firmware.table.commands import ShakeAgain, Stand, Stood, Void
from firmware.table.plays import faces_of
from firmware.table.session.inference import mend_farm
from firmware.table.session.out_of_step import state_before
from firmware.table.session.session import Session
from firmware.table.snapshot import Advice, Choice
from rules.dice import Faces, write_dice
from rules.words import counted_dice


def advise(session: Session, set_aside: Faces | None, *, settled: bool) -> Advice | None:
    """`set_aside` is what lies on the mat while the cup is loaded.

    Dice are often picked up in two goes, so nobody is told off until they have `settled`.
    """
    position, game, hand = session.position, session.game, session.state.view.hand
    if session.question or not session.is_open or position.tossing:
        return None
    if set_aside is None or len(set_aside) >= position.dice_in_play or not game.farming:
        return _assumed(session)
    if not set_aside and session.assumes_stand:
        otherwise = Choice(f"{position.up} is not standing", ShakeAgain())
        return Advice(
            "stands", f"{position.up} stands{f' on {hand.words}' if hand else ''}.", otherwise=otherwise
        )
    if set_aside not in position.farms:
        return mend_farm(session.state, set_aside) if settled else None
    if set_aside:
        shaken = counted_dice(position.dice_in_play - len(set_aside))
        return Advice(
            "farm", f"{position.up} {game.keeps} {write_dice(set_aside)} and shakes {shaken}.", set_aside
        )
    if position.can_stand:
        otherwise = Choice(f"{position.up} stands", Stand())
        return Advice("shakes_again", f"{position.up} shakes all five again.", otherwise=otherwise)
    return _assumed(session)


def before_last_throw(session: Session, thrower: int) -> Advice:
    """While the table counts down to a throw that ends the game, if the player before it had stood."""
    up, name = session.position.up, session.roster.names[thrower]
    otherwise = Choice(f"That was {up} shaking again", ShakeAgain())
    return Advice(
        "stands", f"If {up} stood, that was {name}'s throw, and it ends the game.", otherwise=otherwise
    )


def _assumed(session: Session) -> Advice | None:
    """What the table took for granted about the last throw, for as long as that is the last word."""
    last = next(reversed(session.shown.values()), None)
    if last is None or last.corrected or not session.rulings or session.rulings[-1][0] != last.id:
        return None
    if len(last.kept) > len(session.plays[last.id].throw.kept):
        farm = faces_of(last.kept)
        text = f"{last.player}'s {session.game.farm_name} is out of view, and only {write_dice(farm)} fits."
        return Advice("farm", text, farm, Choice("Didn't count", Void(last.id)))
    if last.stood is None:
        return None
    if not last.stood:
        otherwise = Choice(f"{last.player} had stood", Stood(last.id, stood=True))
        return Advice("shakes_again", f"{last.player} shook all five again.", otherwise=otherwise)
    before = state_before(session, last.id).position
    # Where the rules forbid shaking all five again, the stand was no guess.
    if () not in before.farms:
        return None
    otherwise = Choice(f"That was {before.up} shaking again", Stood(last.id, stood=False))
    return Advice("stands", f"{before.up} stood, so that was {last.player}'s throw.", otherwise=otherwise)
