"""A throw as people have put it right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from firmware.table.commands import Amendment, Correct, Count, Credit, Missed, Stood, Void
from firmware.table.entries import Corrected, Row, Thrown
from firmware.throw import SeenDie, Throw
from rules.dice import Faces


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
    missed: Missed | None = None

    @classmethod
    def of(cls, id: int, seen: Thrown) -> "Play":
        return cls(id, seen, seen.throw, seen.refused)

    @property
    def said_whose(self) -> bool:
        return self.seat is not None or self.stood is not None


def faces_of(dice: Iterable[SeenDie]) -> Faces:
    return tuple(sorted(die.face for die in dice))


def unseen_dice(faces: Faces) -> tuple[SeenDie, ...]:
    return tuple(map(SeenDie, faces))


def in_order_of_play(steps: Sequence[Row]) -> list[Row]:
    """A throw that was missed takes its place before the one that followed it."""
    ordered: list[Row] = []
    for row in steps:
        if isinstance(row.entry, Missed):
            ordered.insert([earlier.id for earlier in ordered].index(row.entry.throw), row)
        else:
            ordered.append(row)
    return ordered


def amended_plays(steps: Sequence[Row]) -> dict[int, Play]:
    """In the order of play."""
    plays: dict[int, Play] = {}
    order = [row.id for row in in_order_of_play(steps)]
    for row in steps:
        match entry := row.entry:
            case Thrown():
                plays[row.id] = Play.of(row.id, entry)
            case Missed():
                seen = Thrown(Throw(plays[entry.throw].throw.t_s, unseen_dice(entry.thrown)), by_hand=True)
                plays[row.id] = replace(Play.of(row.id, seen), seat=entry.seat, missed=entry)
            case Corrected(correct, also):
                plays[correct.throw] = _amend(plays[correct.throw], correct)
                for id, place, face in also:
                    plays[id] = _with_face(plays[id], place, face)
            case Void(throw=first, onward=True):
                plays |= {id: _amend(plays[id], entry) for id in order[order.index(first) :] if id in plays}
            case Correct() | Count() | Void() | Credit() | Stood():
                plays[entry.throw] = _amend(plays[entry.throw], entry)
    return {id: plays[id] for id in order if id in plays}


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
    return play


def _with_face(play: Play, place: int, face: int) -> Play:
    throw, farm = play.throw, len(play.throw.kept)
    dice = list(throw.kept + throw.thrown)
    dice[place] = structs.replace(dice[place], face=face)
    right = structs.replace(throw, kept=tuple(dice[:farm]), thrown=tuple(dice[farm:]))
    return replace(play, throw=right, corrected=True)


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
    return structs.replace(throw, thrown=thrown, kept=kept, foul=None, unsure=False, reason="")
