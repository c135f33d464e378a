"""What players meant by the dice that they picked up and the dice that they left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from firmware.table.interface import Position
from firmware.table.plays import faces_of
from firmware.table.session.states import GameState
from firmware.table.snapshot import Advice
from firmware.throw import Throw
from rules import actions
from rules.dice import SIDES, Faces, without, write_dice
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
    """The farm has to be asked for. `farms` are those that would fit, the likeliest first."""

    text: str
    farms: tuple[Faces, ...]


def in_doubt(throw: Throw) -> bool:
    return throw.unsure or not (throw.thrown or throw.foul)


def took_all(position: Position, throw: Throw) -> bool:
    count, whole = len(throw.thrown), position.dice_in_play
    if throw.kept:
        # Beside a farm, five from the cup are one too many. Beside anything else, that is a stray die.
        return count >= whole and faces_of(throw.kept) not in position.farms
    # A foul may hide one of five, unless the farm of this turn explains the number.
    one_hidden = throw.foul is not None and count == whole - 1 and len(position.farm) != 1
    return count >= whole or one_hidden or not count


def one_short(position: Position, throw: Throw) -> bool:
    """Either a die is stuck in the cup, or a farm of one is out of view."""
    return not throw.kept and len(throw.thrown) == position.dice_in_play - 1


def find_farm(state: GameState, throw: Throw, *, spoilt: bool, picked_up: bool) -> Finding | Doubt:
    """`spoilt`: a throw that did not count has changed the dice on the mat since the last shake."""
    position, kept, count = state.position, faces_of(throw.kept), len(throw.thrown)
    lying = len(kept) + count
    foul = throw.foul or ("extra" if lying > position.dice_in_play else None)
    if not position.dice and (foul or lying < position.dice_in_play):
        return Finding((), foul or "missing")
    foul_hides_a_die = foul and kept and kept in position.farms
    if took_all(position, throw):
        kept = ()
    elif lying < position.dice_in_play and not foul_hides_a_die:
        if picked_up and one_short(position, throw) and not _fitting(position, kept, count):
            return Finding(() if () in position.farms else None, foul or "missing")
        return _out_of_view(state, kept, count, foul)
    if kept in position.farms:
        return Finding(kept, foul)
    if position.dice and not spoilt and without(kept, position.dice):
        looks = f"The {state.game.farm_name} looks like {write_dice(kept)}"
        text = f"{looks}, but the dice were {write_dice(position.dice)}. Which did {position.up} keep?"
        return Doubt(text, _fitting(position, (), count))
    return Finding(None, BAD_FARM, mend_farm(state, kept).text)


def mend_farm(state: GameState, kept: Faces) -> Advice:
    """Why these dice are no farm, and which to put back or pick up."""
    position = state.position
    if not position.dice:
        return Advice("pick_up", f"{position.up} starts with all five dice. Pick up {_the(kept)}.", kept)
    fixed = f"The {state.game.farm_name} is {write_dice(position.farm) or 'empty'}."
    why = state.refusal(actions.Farm(kept)) or fixed
    in_every_farm = reduce(lambda one, other: without(one, without(one, other)), position.farms)
    if lacking := without(in_every_farm, kept):
        return Advice("put_back", f"{why} Put back {_the(lacking)}.", lacking)
    within = max((farm for farm in position.farms if not without(farm, kept)), key=len, default=kept)
    surplus = without(kept, within)
    return Advice("pick_up", f"{why} Pick up {_the(surplus)}." if surplus else why, surplus)


def farms_within(position: Position, dice: Faces) -> list[Faces]:
    """The legal farms among those dice, the smallest first, since it commits the player to least."""
    return sorted((farm for farm in position.farms if not without(farm, dice)), key=len)


def shake_leading_to(state: GameState, kept: Faces) -> Faces | None:
    """Dice that would have let the player go on and keep `kept`, for a shake of which no more is known."""
    for farm, dice in _shakes_with(state.position, kept):
        farmed = state if farm == state.position.farm else state.play(actions.Farm(farm))[0]
        after = farmed.play(actions.Throw(without(dice, farm)))[0].position
        if after.up == state.position.up and after.dice and kept in after.farms:
            return dice
    return None


def _shakes_with(position: Position, kept: Faces) -> Iterator[tuple[Faces, Faces]]:
    if len(kept) < position.dice_in_play:
        for farm in farms_within(position, kept):
            for face in SIDES:
                rest = (SIDES[(face + n) % len(SIDES)] for n in range(position.dice_in_play - len(kept)))
                yield farm, (*kept, *rest)


def _out_of_view(state: GameState, kept: Faces, count: int, foul: str | None) -> Finding | Doubt:
    position, name = state.position, state.game.farm_name
    farms = _fitting(position, kept, count)
    # With part of a new farm in view, the rest may as well be stuck in the cup.
    if len(farms) == 1 and (not kept or farms[0] == position.farm):
        return Finding(farms[0], foul)
    if foul:
        return Finding(None, foul)
    if farms or not kept:
        text = f"{position.up} threw {counted_dice(count)}, and the {name} is not in view."
        return Doubt(f"{text} {'Which dice were kept?' if farms else f'No legal {name} fits that.'}", farms)
    return Finding(kept if kept in position.farms else None, "missing")


def _fitting(position: Position, kept: Faces, count: int) -> tuple[Faces, ...]:
    size = position.dice_in_play - count
    return tuple(farm for farm in position.farms if len(farm) == size and not without(kept, farm))


def _the(faces: Faces) -> str:
    return f"the {write_dice(faces)}"
