"""Which die is which: a die keeps its id for as long as it stays out of the cup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist

from msgspec import structs

from firmware.table.plays import Play
from firmware.throw import SeenDie
from rules.dice import Faces, without

# The throw that it came out of the cup in, and its place among the dice thrown.
DieId = tuple[int, int]


@dataclass(frozen=True)
class Die:
    """A die as it lay in one throw. `read` is the face that it was first taken for, which may be read again.

    A kept die is known by lying `unmoved`, or else by its face: if a `twin` went back in the cup, it may be
    either of them.
    """

    id: DieId
    seen: SeenDie
    read: int
    unmoved: bool = False
    twin: bool = False

    @property
    def face(self) -> int:
        return self.seen.face


def thrown_dice(play: Play) -> tuple[Die, ...]:
    right, seen = play.throw.thrown, play.seen.throw.thrown
    as_read = zip(right, seen if len(seen) == len(right) else right, strict=True)
    return tuple(Die((play.id, place), die, read.face) for place, (die, read) in enumerate(as_read))


def kept_dice(throw: int, kept: Sequence[SeenDie], lying: Sequence[Die]) -> tuple[Die, ...]:
    """Finds each among the dice that were `lying` there. One that is not among them has an id of its own."""
    signs: tuple[Callable[[SeenDie, Die], bool], ...] = (
        lambda seen, die: _unmoved(seen, die) and seen.face in (die.face, die.read),
        lambda seen, die: seen.face == die.face,
        lambda seen, die: seen.face == die.read,
    )
    found: dict[int, Die] = {}
    rest = list(lying)
    for is_it in signs:
        for place, seen in enumerate(kept):
            if place not in found and (die := next((die for die in rest if is_it(seen, die)), None)):
                found[place] = die
                rest.remove(die)

    def known(seen: SeenDie, die: Die) -> Die:
        unmoved = _unmoved(seen, die)
        twin = not unmoved and any(other.face == die.face for other in rest)
        return Die(die.id, structs.replace(seen, face=die.face), die.read, unmoved, twin)

    return tuple(
        known(seen, found[place]) if place in found else Die((throw, -1 - place), seen, seen.face)
        for place, seen in enumerate(kept)
    )


def fewest_changes(dice: Sequence[SeenDie], faces: Faces) -> Faces:
    """The faces, in the order that leaves most of the dice as they are.

    >>> fewest_changes([SeenDie(face) for face in (1, 2, 3, 5, 6)], (1, 3, 5, 6, 6))
    (1, 6, 3, 5, 6)
    """
    if len(dice) != len(faces):
        return faces
    placed = [face if face == die.face else 0 for die, face in zip(dice, faces, strict=True)]
    rest = list(without(faces, tuple(placed)))
    for place, die in enumerate(dice):
        if not placed[place] and die.face in rest:
            placed[place] = rest.pop(rest.index(die.face))
    return tuple(face or rest.pop(0) for face in placed)


def _unmoved(seen: SeenDie, die: Die) -> bool:
    return dist((seen.x, seen.y), (die.seen.x, die.seen.y)) < min(seen.size, die.seen.size) / 2
