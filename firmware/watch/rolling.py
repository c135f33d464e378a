"""Tells a die that rolled to its place from one that was uncovered or put there."""

import math

import cv2
import numpy as np

from firmware.watch.cup import Cup
from firmware.watch.look import Look, faces_of, twin_of
from firmware.watch.motion import CELL_PX, Glimpse, Motion, looks_alike
from vision import Die

# Lengths are in widths of a die.
LONGEST_STREAK = 6
HOP = 1.5
TOP_SPEED, LAST_SPEED = 40, 12  # A second.
LOST_S = 0.35
LATE_S = 0.35


class Latecomers:
    """Finds a die that rolled out, or turned up away from the cup, well after the others had stopped."""

    def __init__(self, motion: Motion, cup: Cup | None) -> None:
        self._motion, self._cup = motion, cup
        self._in_time_s = math.inf
        self._on_time: list[Die] = []

    def find(self, thrown: tuple[Die, ...], look: Look) -> Die | None:
        newly_resting = [
            die for die in thrown if twin_of(die, look.resting) and not twin_of(die, self._on_time)
        ]
        rests = {die: rested_since(die, self._motion) for die in newly_resting}
        self._in_time_s = min(self._in_time_s, min(rests.values(), default=math.inf) + LATE_S)
        knocked = faces_of(die for die in self._on_time if not twin_of(die, thrown))
        for die, rested_s in rests.items():
            if rested_s <= self._in_time_s:
                self._on_time.append(die)
            elif not knocked[die.face] and self._came_late(die):
                return die
        return None

    def _came_late(self, die: Die) -> bool:
        if (out_s := rolled_since(die, self._motion)) is not None:
            return out_s > self._in_time_s
        return self._cup is not None and not self._cup.covers(die.x, die.y)


def rested_since(die: Die, motion: Motion) -> float:
    """Since when the die has lain in view just as it does now."""
    rested_s = motion.now.t_s
    for glimpse in reversed(motion.history):
        if not looks_alike(motion.now.detail, glimpse.detail, die.x, die.y, die.size):
            break
        rested_s = glimpse.t_s
    return rested_s


def rolled_since(die: Die, motion: Motion) -> float | None:
    """When the die was first seen rolling clear of everything else, if it ever was."""
    place, rested_s = (die.x, die.y), rested_since(die, motion)
    seen_s = rested_s
    for glimpse in reversed(motion.history):
        if glimpse.t_s >= rested_s:
            continue
        if seen_s - glimpse.t_s > LOST_S:
            break
        reach = HOP + (LAST_SPEED if seen_s == rested_s else TOP_SPEED) * (seen_s - glimpse.t_s)
        near = [(math.dist(spot, place), spot) for spot in loose_spots(glimpse, die.size)]
        if near and min(near)[0] < reach * die.size:
            place, seen_s = min(near)[1], glimpse.t_s
    return seen_s if seen_s < rested_s else None


def loose_spots(glimpse: Glimpse, die_px: float) -> list[tuple[float, float]]:
    """Where something as small as a die is moving on its own."""
    if not glimpse.moving.any():
        return []
    cells = die_px / CELL_PX
    side = 2 * round(cells / 2) + 1
    joined = cv2.dilate(glimpse.moving.astype(np.uint8), np.ones((side, side), np.uint8))
    _, _, stats, centres = cv2.connectedComponentsWithStats(joined)
    return [
        ((x + 0.5) * CELL_PX, (y + 0.5) * CELL_PX)
        for (_, _, width, height, area), (x, y) in zip(stats[1:], centres[1:], strict=True)
        if max(width, height) <= LONGEST_STREAK * cells + side and area > side * side
    ]
