"""What a throw comes to, once its player is known: a hand, a foul or a question."""

from dataclasses import replace

from msgspec import structs

from firmware.table.commands import Missed
from firmware.table.interface import Ruling
from firmware.table.plays import Play, faces_of, unseen_dice
from firmware.table.session import questions
from firmware.table.session.dice_ids import Die, kept_dice, thrown_dice
from firmware.table.session.inference import (
    BAD_FARM,
    Doubt,
    Finding,
    farms_within,
    find_farm,
    in_doubt,
    shake_leading_to,
)
from firmware.table.session.progress import Progress
from firmware.table.snapshot import Question
from rules import actions
from rules.actions import FOULS
from rules.dice import Faces, without


def judge(so_far: Progress, play: Play, player: str | None = None) -> None:
    player = player or str(so_far.position.up)
    if play.missed:
        return _fill_in(so_far, play, play.missed, player)
    if in_doubt(play.throw):
        return so_far.ask(play, questions.unsure(play, player), player)
    seat, said_whose = so_far.roster.seats[player], so_far.plays[play.id].said_whose
    if not said_whose and (question := _out_of_step(so_far, play, player)):
        return so_far.ask(play, question, player)
    play, finding = _find_farm(so_far, play)
    if isinstance(finding, Doubt):
        return so_far.ask(play, questions.which_farm(play, finding), player)
    # Players acted on what they were told at the time. If a correction changes that, they are asked.
    faulted = finding.foul != play.throw.foul and not so_far.position.tossing
    if faulted and not (play.refused or said_whose):
        so_far.asked_for = "fault"
        why = finding.reason or f"{FOULS[str(finding.foul)]}."
        return so_far.ask(play, questions.wrong_farm(play, why, player, seat), player)
    if play.refused and not (finding.foul or said_whose):
        return so_far.ask(play, questions.fits_now(play, player), player)
    so_far.arms = so_far.arms.after(seat, play.throw.arm_deg)
    if finding.farm is None:
        return _refuse(so_far, play, player, finding)
    return _count(so_far, play, player, finding.farm, finding.foul)


def _out_of_step(so_far: Progress, play: Play, player: str) -> Question | None:
    seat, arm_deg, disputed = so_far.roster.seats[player], play.throw.arm_deg, play.seen.disputed
    if so_far.arms.names_another(seat, arm_deg) or (disputed and so_far.arms.contradicts(seat, arm_deg)):
        return questions.wrong_arm(play, player, seat)
    if disputed == "gap" and not any(p.missed and p.missed.throw == play.id for p in so_far.plays.values()):
        return questions.after_a_gap(play, seat)
    return None


def _fill_in(so_far: Progress, play: Play, missed: Missed, player: str) -> None:
    """Rules on a throw that the camera missed."""
    position, dice = so_far.position, faces_of(play.throw.kept + play.throw.thrown)
    if not dice and missed.outcome == "beaten" and position.skip_means:
        so_far.act(play.id, actions.Skip())
        return so_far.show(play, "missed", player, reason=f"The camera missed it. {position.skip_means}.")
    if not dice and missed.outcome == "went_on" and position.dice_in_play > 1:
        kept = faces_of(so_far.plays[missed.throw].throw.kept)
        if stand_in := shake_leading_to(so_far.state, kept):
            _count_lying(so_far, play, player, stand_in)
            reason = "The camera missed it: only the dice that were kept are known."
            return so_far.show(play, "missed", player, reason=reason)
    if not dice:
        return so_far.ask(play, questions.unsure(play, player), player)
    if len(dice) != position.dice_in_play or not farms_within(position, dice):
        return so_far.ask(play, questions.misfit(play, f"{player}'s dice cannot have lain so."), player)
    return _count_lying(so_far, play, player, dice)


def _count_lying(so_far: Progress, play: Play, player: str, dice: Faces) -> None:
    farm = farms_within(so_far.position, dice)[0]
    throw = structs.replace(play.throw, kept=(), thrown=unseen_dice(without(dice, farm)))
    _count(so_far, replace(play, throw=throw), player, farm, None)


def _find_farm(so_far: Progress, play: Play) -> tuple[Play, Finding | Doubt]:
    throw = play.throw
    if so_far.position.tossing:
        miscount = "extra" if len(throw.thrown) > 1 else None
        return replace(play, throw=structs.replace(throw, kept=())), Finding((), throw.foul or miscount)
    kept = kept_dice(play.id, throw.kept, _turn_dice(so_far))
    throw = structs.replace(throw, kept=tuple(die.seen for die in kept))
    finding = find_farm(
        so_far.state,
        throw,
        spoilt=so_far.shaking_on or so_far.foul is not None,
        picked_up=play.seen.picked_up,
    )
    return replace(play, throw=throw), finding


def _turn_dice(so_far: Progress) -> tuple[Die, ...]:
    return so_far.dice[so_far.lying] if so_far.lying is not None and so_far.position.dice else ()


def _count(so_far: Progress, play: Play, player: str, farm: Faces, foul: str | None) -> None:
    if faces_of(play.throw.kept) != farm and not foul:
        so_far.hides_farm |= {player} if farm and not play.missed else set()
        play = replace(play, throw=structs.replace(play.throw, kept=unseen_dice(farm)))
    _identify(so_far, play)
    if farm != so_far.position.farm:
        so_far.act(play.id, actions.Farm(farm))
    ruling = so_far.act(play.id, actions.Foul(foul) if foul else actions.Throw(faces_of(play.throw.thrown)))
    so_far.lying, so_far.foul = (so_far.lying, play.id) if foul else (play.id, None)
    so_far.show(play, "foul" if foul else "counted", player, foul, ruling.hand, ruling.reason)


def _refuse(so_far: Progress, play: Play, player: str, finding: Finding) -> None:
    """With no legal farm to freeze there is no action for the rules: the turn stays as it was."""
    call = f"That {so_far.game.farm_name} won't do" if finding.foul == BAD_FARM else FOULS[str(finding.foul)]
    reason = f"{finding.reason or f'{call}.'} That throw doesn't count: throw again."
    _identify(so_far, play)
    so_far.shaking_on, so_far.foul = so_far.position.can_stand, play.id
    so_far.rulings.append((play.id, Ruling("foul", player, call, reason)))
    so_far.show(play, "foul", player, finding.foul, reason=reason)


def _identify(so_far: Progress, play: Play) -> None:
    so_far.before[play.id] = so_far.state
    so_far.dice[play.id] = kept_dice(play.id, play.throw.kept, _turn_dice(so_far)) + thrown_dice(play)
