"""One reading of the full picture, laid over the small stream."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from firmware.throw import SeenDie
from firmware.watch.tracking.motion import STILL_S, Motion, SmallFrame
from hw.devices import Picture
from vision import Die, Reading

SAME_PLACE = 0.25  # In widths of a die.


@dataclass(frozen=True)
class Look:
    """`dice` are in pixels of the small stream, and one that was moving is not sure."""

    reading: Reading
    picture: Picture
    frame: SmallFrame
    dice: tuple[Die, ...]
    resting: tuple[Die, ...]
    suspects: tuple[Die, ...]

    @classmethod
    def of(cls, reading: Reading, picture: Picture, motion: Motion) -> "Look":
        shrink = motion.now.detail.shape[1] / picture.shape[1]
        dice, resting = [], []
        for die in (scaled(die, shrink) for die in reading.dice):
            if motion.still_s(die.x, die.y, die.size / 2) >= STILL_S:
                resting.append(die)
                dice.append(die)
            else:
                dice.append(replace(die, sure=False, note="it was still moving"))
        suspects = tuple(scaled(die, shrink) for die in reading.suspects)
        return cls(reading, picture, motion.now, tuple(dice), tuple(resting), suspects)

    @property
    def t_s(self) -> float:
        return self.frame.t_s

    @property
    def at_rest(self) -> bool:
        return len(self.resting) == len(self.dice)

    def seen(self, dice: Iterable[Die], marked: Die | None = None) -> tuple[SeenDie, ...]:
        return as_seen(dice, self.picture.shape[1] / self.frame.detail.shape[1], marked)


def as_seen(dice: Iterable[Die], grow: float, marked: Die | None = None) -> tuple[SeenDie, ...]:
    """Those dice as the table is told of them: by face, in pixels of the full picture."""
    seen = []
    for die in sorted(dice, key=lambda die: die.face):
        ringed = die.lie != "flat" or not die.sure or (marked is not None and same_place(die, marked))
        seen.append(SeenDie(die.face, die.x * grow, die.y * grow, die.size * grow, die.confidence, ringed))
    return tuple(seen)


def scaled(die: Die, factor: float) -> Die:
    return replace(die, x=die.x * factor, y=die.y * factor, size=die.size * factor)


def same_place(one: Die, other: Die, within: float = SAME_PLACE) -> bool:
    return math.hypot(one.x - other.x, one.y - other.y) < within * one.size


def twin_of(die: Die, others: Iterable[Die], within: float = SAME_PLACE) -> Die | None:
    """The same die, unmoved, in another look. A doubtful face does not make it another die."""
    for other in others:
        if same_place(die, other, within) and (die.face == other.face or not (die.sure and other.sure)):
            return other
    return None


def faces_of(dice: Iterable[Die]) -> Counter[int]:
    return Counter(die.face for die in dice)
