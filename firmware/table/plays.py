"""A throw as people have put it right."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import dist

from msgspec import structs

from firmware.table.commands import Amendment, Correct, Count, Credit, Stood, Void
from firmware.table.entries import Row, Thrown
from firmware.throw import SeenDie, Throw
from rules.dice import Faces, without


@dataclass(frozen=True)
class Play:
    """`seen` is the entry as it was written, and `throw` is what it has been corrected to.

    `seat` and `stood` are what people said, in place of what the table would assume.
    """

    id: int
    seen: Thrown
    throw: Throw
    refused: bool = False
    void: bool = False
    corrected: bool = False
    seat: int | None = None
    stood: bool | None = None

    @classmethod
    def of(cls, id: int, seen: Thrown) -> "Play":
        return cls(id, seen, seen.throw, seen.refused)

    @property
    def misread(self) -> list[tuple[SeenDie, int]]:
        """Each thrown die that was corrected, as it was seen, with its right face."""
        if len(self.seen.throw.thrown) != len(self.throw.thrown):
            return []
        pairs = zip(self.seen.throw.thrown, self.throw.thrown, strict=True)
        return [(seen, right.face) for seen, right in pairs if seen.face != right.face]


def faces_of(dice: Iterable[SeenDie]) -> Faces:
    return tuple(sorted(die.face for die in dice))


def unseen_dice(faces: Faces) -> tuple[SeenDie, ...]:
    return tuple(map(SeenDie, faces))


def amended_plays(steps: Iterable[Row]) -> dict[int, Play]:
    plays: dict[int, Play] = {}
    for row in steps:
        entry = row.entry
        if isinstance(entry, Thrown):
            plays[row.id] = Play.of(row.id, entry)
        elif isinstance(entry, Amendment):
            onward = isinstance(entry, Void) and entry.onward
            for id, play in plays.items():
                if id == entry.throw or (onward and id > entry.throw):
                    plays[id] = _amend(play, entry)
    return plays


def reread_farm(
    kept: tuple[SeenDie, ...], lying: Faces, misread: Iterable[tuple[SeenDie, int]]
) -> tuple[SeenDie, ...]:
    """A die that was misread when thrown is likely misread the same way in the farm."""
    dice = list(kept)
    for seen, face in misread:
        alike = [place for place, die in enumerate(dice) if die.face == seen.face]
        unmoved = [place for place in alike if apart_px(dice[place], seen) < seen.size / 2]
        if unmoved or seen.face in without(faces_of(dice), lying):
            place = (unmoved or alike)[0]
            dice[place] = structs.replace(dice[place], face=face)
    return tuple(dice)


def apart_px(one: SeenDie, other: SeenDie) -> float:
    return dist((one.x, one.y), (other.x, other.y))


def _amend(play: Play, amendment: Amendment) -> Play:
    throw = play.throw
    match amendment:
        case Void(onward=False) if throw.unsure and throw.foul:
            # The doubtful foul was one, so the farm is frozen as after any other.
            return replace(play, throw=structs.replace(throw, unsure=False))
        case Void():
            return replace(play, void=True, corrected=True)
        case Credit(seat=seat):
            return replace(play, seat=seat, stood=None, corrected=True)
        case Stood(stood=stood):
            return replace(play, seat=None, stood=stood, corrected=True)
        case Count():
            # Agreeing with a guess corrects nothing.
            corrected = play.corrected or throw.foul is not None
            return replace(play, throw=_settled(throw), refused=False, void=False, corrected=corrected)
        case Correct(thrown=thrown, kept=kept):
            right = structs.replace(
                throw, thrown=_refaced(throw.thrown, thrown), kept=_refaced(throw.kept, kept)
            )
            # A new face does not unstack a die, but a die more or less does answer a miscount.
            recounted = (len(right.thrown), len(right.kept)) != (len(throw.thrown), len(throw.kept))
            if throw.unsure or recounted:
                right = _settled(right)
            return replace(play, throw=right, refused=False, void=False, corrected=True)


def _refaced(dice: tuple[SeenDie, ...], faces: Faces | None) -> tuple[SeenDie, ...]:
    if faces is None:
        return dice
    if len(faces) != len(dice):
        return unseen_dice(faces)
    return tuple(structs.replace(die, face=face) for die, face in zip(dice, faces, strict=True))


def _settled(throw: Throw) -> Throw:
    thrown, kept = (
        tuple(structs.replace(die, marked=False) for die in dice) for dice in (throw.thrown, throw.kept)
    )
    return Throw(throw.t_s, thrown, kept, throw.tossed)
