"""What a correction of dice means for the other throws in which the same dice lay."""

from collections.abc import Iterator

from firmware.table.commands import Correct
from firmware.table.entries import Corrected
from firmware.table.session.dice_ids import DieId, fewest_changes
from firmware.table.session.session import Session
from firmware.throw import SeenDie
from rules.dice import Faces, without


def correction(session: Session, command: Correct) -> Correct | Corrected:
    """The entry that changes the dice which were meant, wherever they lay, and no others."""
    id, shown = command.throw, session.shown[command.throw]
    kept = _or_as_shown(shown.kept, command.kept)
    thrown = _or_as_shown(shown.thrown, command.thrown)
    if session.plays[id].missed:
        return Correct(id, kept + thrown)
    # A farm that the table worked out, and that people left alone, is worked out again.
    farm_was_given = command.thrown is None or kept != _faces(shown.kept)
    correct = Correct(id, None if command.thrown is None else thrown, kept if farm_was_given else None)
    if id not in session.dice or (len(kept), len(thrown)) != (len(shown.kept), len(shown.thrown)):
        return correct
    pairs = zip(session.dice[id], kept + thrown, strict=True)
    changed = {die.id: face for die, face in pairs if die.face != face}
    also = (*_earlier(session, id, changed), *_later(session, id, changed))
    stored = tuple(place for other, *rest in also if (place := _as_stored(session, other, *rest)))
    return Corrected(correct, stored) if stored else correct


def _earlier(session: Session, id: int, changed: dict[DieId, int]) -> Iterator[tuple[int, int, int]]:
    """A kept die was misread before too, unless it is simply another of the dice that was kept."""
    order = list(session.dice)
    for later in reversed(order[: order.index(id) + 1]):
        dice, kept = session.dice[later], session.dice[later][: len(session.shown[later].kept)]
        if later != id:
            yield from ((later, n, changed[die.id]) for n, die in enumerate(dice) if die.id in changed)
        if session.shown[later].status != "counted" and later != id:
            continue
        before = session.before[later].position
        farm = tuple(sorted(changed.get(die.id, die.face) for die in kept))
        unexplained = without(farm, before.dice)
        dropped = () if farm in before.farms else without(before.farm, farm)
        changed = {
            die.id: changed[die.id]
            for die in kept
            if die.id in changed and (die.unmoved or changed[die.id] in unexplained or die.face in dropped)
        }


def _later(session: Session, id: int, changed: dict[DieId, int]) -> Iterator[tuple[int, int, int]]:
    order = list(session.dice)
    for later in order[order.index(id) + 1 :]:
        twins = {die.id for die in session.dice[later] if die.twin}
        changed = {die: face for die, face in changed.items() if die not in twins}
        yield from (
            (later, n, changed[die.id]) for n, die in enumerate(session.dice[later]) if die.id in changed
        )


def _as_stored(session: Session, id: int, place: int, face: int) -> tuple[int, int, int] | None:
    """The die's place in the throw as it is stored, which lacks any farm that was out of view."""
    shown, throw = session.shown[id], session.plays[id].throw
    if session.plays[id].missed:
        stored, was = _faces(throw.kept + throw.thrown), _faces(shown.kept + shown.thrown)[place]
        return (id, stored.index(was), face) if was in stored else None
    unseen = len(shown.kept) - len(throw.kept)
    return None if unseen and place < len(shown.kept) else (id, place - unseen, face)


def _or_as_shown(dice: tuple[SeenDie, ...], faces: Faces | None) -> Faces:
    return _faces(dice) if faces is None else fewest_changes(dice, faces)


def _faces(dice: tuple[SeenDie, ...]) -> Faces:
    return tuple(die.face for die in dice)
