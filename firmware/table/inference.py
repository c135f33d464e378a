"""What players meant by the dice that they picked up and the dice that they left."""

from dataclasses import dataclass

from firmware.table.plays import faces_of
from firmware.table.snapshot import Advice
from firmware.throw import Throw
from rules import NUTS, State
from rules.dice import DICE, Faces, without, write_dice
from rules.farming import farm_fault, pick_up
from rules.words import counted_dice

BAD_FARM = "bad_farm"


@dataclass(frozen=True)
class Finding:
    """The farm that went with a throw, or None if no legal one is known, and any foul."""

    farm: Faces | None
    foul: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Doubt:
    """The farm has to be asked for. `farms` are those that would fit."""

    text: str
    farms: tuple[Faces, ...]


def in_doubt(throw: Throw) -> bool:
    return throw.unsure or not (throw.thrown or throw.foul)


def has_stood(state: State) -> bool:
    """Whether picking up all five dice is a stand. The first match wins."""
    if not state.can_stand:
        return False
    if state.turn.farm and state.house.farm == "locked":
        return True
    return state.hand != NUTS and not state.behind


def took_all_five(state: State, throw: Throw) -> bool:
    count = len(throw.thrown)
    if throw.kept:
        # Beside a farm, five from the cup are one too many. Beside anything else, that is a stray die.
        return count >= DICE and faces_of(throw.kept) not in state.legal_farms
    # A foul may hide one of five, unless the farm of this turn explains the number.
    one_hidden = throw.foul is not None and count == DICE - 1 != state.dice_to_throw
    return count >= DICE or one_hidden or not count


def find_farm(state: State, throw: Throw, *, spoilt: bool) -> Finding | Doubt:
    """`spoilt`: a throw that did not count has changed the dice on the mat since the last shake."""
    kept, count = faces_of(throw.kept), len(throw.thrown)
    foul = throw.foul or ("extra" if len(kept) + count > DICE else None)
    if not state.turn.shakes and (foul or len(kept) + count < DICE):
        return Finding((), foul or "missing")
    foul_hides_a_die = foul and kept and kept in state.legal_farms
    if took_all_five(state, throw):
        kept = ()
    elif len(kept) + count < DICE and not foul_hides_a_die:
        return _out_of_view(state, kept, count, foul)
    if kept in state.legal_farms:
        return Finding(kept, foul)
    if state.can_stand and not spoilt and without(kept, state.turn.dice):
        text = f"The farm looks like {write_dice(kept)}, but the dice were {write_dice(state.turn.dice)}."
        return Doubt(f"{text} Which did {state.up} keep?", _fitting(state, (), count))
    return Finding(None, BAD_FARM, mend_farm(state, kept).text)


def mend_farm(state: State, kept: Faces) -> Advice:
    """Why these dice are no farm, and which to put back or pick up."""
    turn = state.turn
    if not turn.shakes:
        return Advice("pick_up", f"{state.up} starts with all five dice. Pick up {_the(kept)}.", kept)
    if turn.fouled:
        why, surplus = "The farm stays as it was after a foul.", without(kept, turn.farm)
    else:
        why = farm_fault(turn.dice, kept, turn.farm, state.house) or ""
        surplus = pick_up(turn.dice, kept, turn.farm, state.house)
    if (turn.fouled or state.house.farm == "locked") and (lacking := without(turn.farm, kept)):
        return Advice("put_back", f"{why} Put back {_the(lacking)}.", lacking)
    return Advice("pick_up", f"{why} Pick up {_the(surplus)}.", surplus)


def _out_of_view(state: State, kept: Faces, count: int, foul: str | None) -> Finding | Doubt:
    farms = _fitting(state, kept, count)
    # With part of a new farm in view, the rest may as well be stuck in the cup.
    if len(farms) == 1 and (not kept or farms[0] == state.turn.farm):
        return Finding(farms[0], foul)
    if foul:
        return Finding(None, foul)
    if farms or not kept:
        text = f"{state.up} threw {counted_dice(count)}, and the farm is not in view."
        return Doubt(f"{text} {'Which dice were kept?' if farms else 'No legal farm fits that.'}", farms)
    return Finding(kept if kept in state.legal_farms else None, "missing")


def _fitting(state: State, kept: Faces, count: int) -> tuple[Faces, ...]:
    return tuple(farm for farm in state.legal_farms if len(farm) + count == DICE and not without(kept, farm))


def _the(faces: Faces) -> str:
    return f"the {write_dice(faces)}"
