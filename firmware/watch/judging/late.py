"""Finds a die that came out well after the others had stopped."""

import math
from itertools import pairwise

from firmware.watch.judging.evidence import Evidence
from firmware.watch.tracking.look import Look, faces_of, twin_of
from firmware.watch.tracking.rolling import rested_since, trace_roll
from vision import Die

LATE_S = 0.35


class LateDice:
    """Follows one throw."""

    def __init__(self, seen: Evidence) -> None:
        self._mat, self._motion, self._cups, self._cup = seen.mat, seen.motion, seen.cups, seen.cup
        self._in_time_s = math.inf
        self._on_time: list[Die] = []

    def find(self, thrown: tuple[Die, ...], look: Look) -> Die | None:
        newly_resting = [
            die for die in thrown if twin_of(die, look.resting) and not twin_of(die, self._on_time)
        ]
        rests = {die: rested_since(die, self._motion) for die in newly_resting}
        self._in_time_s = min(self._in_time_s, min(rests.values(), default=math.inf) + LATE_S)
        knocked = faces_of(die for die in self._on_time if not twin_of(die, thrown))
        for die, rested_s in sorted(rests.items(), key=lambda rest: rest[1]):
            if rested_s <= self._in_time_s:
                self._on_time.append(die)
            elif not knocked[die.face] and self._came_late(die, rested_s):
                return die
        return None

    def _came_late(self, die: Die, rested_s: float) -> bool:
        """It is not late if it was rolling all along, or lay hidden where it lies now."""
        motion = self._motion
        roll = trace_roll(die, motion)
        if roll and roll.began_s <= self._in_time_s:
            return False
        if self._cup and not self._cup.covers(die.x, die.y):
            return True
        if roll and roll.frames > 2:
            return True
        nearest = min(self._on_time, key=lambda other: math.hypot(other.x - die.x, other.y - die.y))
        # One frame is not enough: a cup in full swing is a blur with no edges.
        frames = motion.between(self._in_time_s, rested_s)
        empty = (self._mat.is_open(die, nearest, one) and not self._cups.hid(die, one) for one in frames)
        return any(map(all, pairwise(empty)))
