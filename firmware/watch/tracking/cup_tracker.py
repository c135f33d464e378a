"""Follows the cup from the moment it comes to rest on the mat until it has been lifted."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from firmware.watch.tracking.motion import CELL_PX, STILL_S, Grid, Motion, SmallFrame, around, box_of
from firmware.watch.tracking.rims import Cup, find_cups
from firmware.watch.tracking.rolling import rested_since
from firmware.watch.tracking.sensor import Sensor
from vision import Die

SEARCH_EVERY_S = 0.12
LEAST_OUTLINE_MM = 200  # About a rim's length: less than this coming to rest is no cup.
HELD_S = 1.5
RISING_S = 0.6
LIFTED_S = 3.0
SWING_S = 1.0  # From the end of the shake to the slam.
REGRIP_S = 1.2  # A rim that is back in its place so soon was only hidden by a hand.
RECALL_S = 0.5
RECALL_FRAMES = 5


class CupTracker:
    """`cup` is the last round thing set down: it stands from `down_s` until `lifted_s`."""

    def __init__(self, motion: Motion, sensor: Sensor, px_per_mm: float) -> None:
        self._motion, self._sensor, self.px_per_mm = motion, sensor, px_per_mm
        self._first_frame = motion.now
        self._searched_s = -math.inf
        self.cup: Cup | None = None
        self.down_s, self.lifted_s = -math.inf, math.inf
        self.after_shake = False

    @property
    def standing(self) -> Cup | None:
        return self.cup if self.lifted_s == math.inf else None

    @property
    def just_down(self) -> bool:
        return bool(self.standing and self._motion.now.t_s - self.standing.seen.t_s < HELD_S)

    @property
    def lifted(self) -> Cup | None:
        return self.cup if self.lifted_s < math.inf else None

    def under_cup(self, dice: Iterable[Die]) -> list[Die]:
        return [die for die in dice if self.standing and self.standing.hides(die.x, die.y)]

    def follow(self) -> None:
        now = self._motion.now
        if cup := self.standing:
            if self._motion.still_s(cup.x, cup.y, cup.radius) == 0 and not cup.stands_in(now):
                self.lifted_s = now.t_s
        elif now.t_s - self.lifted_s > LIFTED_S:
            self.forget()

    def search(self, arrived: Grid) -> None:
        now = self._motion.now
        big = np.count_nonzero(arrived) * CELL_PX >= LEAST_OUTLINE_MM * self.px_per_mm
        rising = self.lifted and now.t_s - self.lifted_s < RISING_S
        if not big or rising or now.t_s - self._searched_s < SEARCH_EVERY_S:
            return
        self._searched_s = now.t_s
        for cup in find_cups(now, box_of(arrived), self.px_per_mm):
            if around(arrived, cup.x, cup.y, cup.radius, CELL_PX).sum() * CELL_PX > 2 * cup.radius:
                if not (self.cup and self.cup.hides(cup.x, cup.y) and now.t_s - self.lifted_s < REGRIP_S):
                    self.down_s = now.t_s
                self.cup, self.lifted_s = cup, math.inf
                # A glass is as round as a cup, and stays: it must not be found again and again.
                self._motion.mark_seen_at(cup.x, cup.y, 1.5 * cup.radius)
                self.after_shake = self._sensor.shaken_since(now.t_s - SWING_S)
                return

    def uncovered(self, arrived: Grid, margin: float) -> bool:
        """Whether something rests, with room round it, where the cup has just been."""
        cup = self.lifted
        if not cup or self._motion.now.t_s - self.lifted_s < STILL_S:
            return False
        inside, place = np.zeros_like(arrived), (cup.x, cup.y, cup.radius, CELL_PX)
        around(inside, *place)[:] = around(arrived, *place)
        left, top, right, bottom = box_of(inside)
        reach = max(right - left, bottom - top) / 2 + margin
        return (
            bool(inside.any())
            and self._motion.still_s((left + right) / 2, (top + bottom) / 2, reach) >= STILL_S
        )

    def cup_over(self, dice: list[Die], since_s: float) -> Cup | None:
        """The cup that stood where these dice lie, and has been lifted."""
        now = self._motion.now
        best, most = None, 0
        # The cup may have been dragged since it came to rest, so a better fit is looked for.
        for cup in self._candidates(dice, since_s):
            covered = sum(cup.covers(die.x, die.y) for die in dice)
            if covered > most and cup.seen.t_s > since_s and not cup.stands_in(now):
                best, most = cup, covered
            if most == len(dice):
                break
        return best

    def _candidates(self, dice: list[Die], since_s: float) -> Iterator[Cup]:
        if self.cup:
            yield self.cup
        for frame in self._frames_before(dice, since_s):
            yield from find_cups(frame, _box_round(dice), self.px_per_mm)

    def surrounds(self, dice: list[Die], empty: SmallFrame) -> bool:
        """Whether those dice are in view inside a rim that is no part of the `empty` mat."""
        rims = find_cups(self._motion.now, _box_round(dice), self.px_per_mm)
        return any(all(rim.hides(die.x, die.y) for die in dice) and not rim.stands_in(empty) for rim in rims)

    def hid(self, die: Die, frame: SmallFrame) -> bool:
        """Whether a rim stood over that die's place. Its base may be as smooth and as dark as the mat."""
        return any(rim.covers(die.x, die.y) for rim in find_cups(frame, _box_round([die]), self.px_per_mm))

    def _frames_before(self, dice: list[Die], since_s: float) -> list[SmallFrame]:
        """A cup slammed and lifted in one movement never rests, but leaves a sharp frame or two."""
        shown_s = sorted(rested_since(die, self._motion) for die in dice)[(len(dice) - 1) // 2]
        frames = self._motion.between(max(since_s, shown_s - RECALL_S), shown_s)
        # Of a run of frames in which nothing moves, one will do.
        frames = frames[:1] + [g for before, g in pairwise(frames) if before.moving.any() or g.moving.any()]
        return sorted(frames, key=lambda frame: frame.moving.sum())[:RECALL_FRAMES]

    def stood_from_the_start(self, cup: Cup, called_s: float) -> bool:
        return called_s == -math.inf and cup.stands_in(self._first_frame)

    def forget(self) -> None:
        self.cup, self.lifted_s = None, math.inf


def _box_round(dice: list[Die]) -> tuple[float, float, float, float]:
    xs, ys, reach = [die.x for die in dice], [die.y for die in dice], 2 * dice[0].size
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
