"""Faces of dice, and how people write them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from math import factorial, prod

from rules.errors import DiceCountError, MalformedError
from rules.words import counted_dice, quoted

Faces = tuple[int, ...]

ACE = 1
SIDES = range(1, 7)
DICE = 5

# Word processors turn hyphens into the dashes from U+2010 to U+2015.
_BETWEEN_DICE = re.compile(r"[-\s,\u2010-\u2015]+")


def sorted_faces(faces: Iterable[int]) -> Faces:
    faces = tuple(faces)
    for face in faces:
        if face not in SIDES:
            raise MalformedError(f"No die shows {face!r}. Faces run from 1 to 6.")
    return tuple(sorted(faces))


def parse_dice(text: str) -> Faces:
    """
    >>> parse_dice("6-2-5") == parse_dice("2, 5, 6") == parse_dice("256") == (2, 5, 6)
    True
    """
    parts = [part for part in _BETWEEN_DICE.split(text) if part]
    faces = list(parts[0]) if len(parts) == 1 else parts
    if not all(re.fullmatch("[0-9]", face) for face in faces):
        raise MalformedError(f"{quoted(text)} is not dice. Write faces from 1 to 6, as in 1-2-5-5-6.")
    return sorted_faces(map(int, faces))


def require_five(dice: Faces) -> None:
    if len(dice) != DICE:
        raise DiceCountError(
            f"That is {counted_dice(len(dice))}. Give all five as they lie, farmed ones too."
        )


def write_dice(faces: Faces) -> str:
    return "-".join(map(str, faces))


def without(faces: Faces, taken: Faces) -> Faces:
    """
    >>> without((1, 1, 5, 6), (1, 6))
    (1, 5)
    """
    rest = list(faces)
    for face in taken:
        if face in rest:
            rest.remove(face)
    return tuple(rest)


def throws_of(count: int) -> Iterator[tuple[Faces, int]]:
    """Each distinct throw of that many dice, and the number of orders in which it can fall."""
    for thrown in combinations_with_replacement(SIDES, count):
        yield thrown, factorial(count) // prod(map(factorial, Counter(thrown).values()))
