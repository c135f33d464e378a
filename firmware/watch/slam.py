"""Follows the cup from the moment it comes to rest on the mat until it has been lifted."""

import math
from collections.abc import Iterable

import numpy as np

from firmware.watch.cup import Cup, find_cups
from firmware.watch.motion import CELL_PX, STILL_S, Grid, Motion, around, box_of
from firmware.watch.sensor import Sensor
from vision import Die

SEARCH_EVERY_S = 0.12
LEAST_OUTLINE_MM = 200  # About a rim's length: less than this coming to rest is no cup.
HELD_S = 1.5
RISING_S = 0.6
LIFTED_S = 3.0
SWING_S = 1.0  # From the end of the shake to the slam.


class Slam:
    """`cup` is the last round thing set down: it stands until `lifted_s`, and is forgotten soon after."""

    def __init__(self, motion: Motion, sensor: Sensor, px_per_mm: float) -> None:
        self._motion, self._sensor, self._px_per_mm = motion, sensor, px_per_mm
        self._searched_s = -math.inf
        self.cup: Cup | None = None
        self.lifted_s = math.inf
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
        big = arrived.sum() * CELL_PX >= LEAST_OUTLINE_MM * self._px_per_mm
        rising = self.lifted and now.t_s - self.lifted_s < RISING_S
        if not big or rising or now.t_s - self._searched_s < SEARCH_EVERY_S:
            return
        self._searched_s = now.t_s
        for cup in find_cups(now, box_of(arrived), self._px_per_mm):
            if around(arrived, cup.x, cup.y, cup.radius, CELL_PX).sum() * CELL_PX > 2 * cup.radius:
                self.cup, self.lifted_s = cup, math.inf
                # A glass is as round as a cup, and stays: it must not be found again and again.
                self._motion.take_in_at(cup.x, cup.y, 1.5 * cup.radius)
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

    def forget(self) -> None:
        self.cup, self.lifted_s = None, math.inf
