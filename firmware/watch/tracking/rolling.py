"""Tells a die that rolled to its place from one that was uncovered or put there."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from firmware.watch.tracking.motion import CELL_PX, Grid, Motion, SmallFrame, around, looks_alike
from vision import Die

# Lengths are in widths of a die.
LONGEST_STREAK = 9  # Of a handful that rolls out together.
HOP = 1.5
TOP_SPEED, LAST_SPEED = 40, 12  # A second.
LOST_S = 0.2
DIE_LIKE = 0.45  # The share of its fine detail that a die keeps as it rolls. Few hands have as much.

_BLOCK = np.ones((2, 2), np.uint8)


@dataclass(frozen=True)
class Roll:
    """A die was first seen moving clear of everything else at `began_s`, `widths` of a die from its place.

    It was traced through so many `frames`, and lost in so many `gaps` between them.
    """

    began_s: float
    widths: float
    frames: int
    gaps: int


def rested_since(die: Die, motion: Motion) -> float:
    """Since when the die has lain in view just as it does now."""
    rested_s = motion.now.t_s
    for frame in reversed(motion.history):
        if not looks_alike(motion.now.detail, frame.detail, die.x, die.y, die.size):
            break
        rested_s = frame.t_s
    return rested_s


def trace_roll(die: Die, motion: Motion) -> Roll | None:
    """Follows the die back through the last frames, if it was ever seen to move by itself."""
    place, rested_s = np.array([die.x, die.y]), rested_since(die, motion)
    least = DIE_LIKE * around(motion.now.strength, die.x, die.y, die.size / 2, CELL_PX).max()
    seen_s, frames, gaps, passed = rested_s, 0, 0, 0
    for frame in reversed(motion.history):
        if frame.t_s >= rested_s:
            continue
        if seen_s - frame.t_s > LOST_S:
            break
        spots = _loose_spots(frame, die.size, least)
        distances = np.hypot(*(spots - place).T)
        reach = HOP + (TOP_SPEED if frames else LAST_SPEED) * (seen_s - frame.t_s)
        if len(spots) and distances.min() < reach * die.size:
            place = spots[distances < distances.min() + HOP * die.size].mean(axis=0)
            seen_s, frames, gaps = frame.t_s, frames + 1, passed - frames
        passed += 1
    return Roll(seen_s, math.dist(place, (die.x, die.y)) / die.size, frames, gaps) if frames else None


def _loose_spots(frame: SmallFrame, die_px: float, least: float) -> Grid:
    """The x and y of each cell where something as small and as sharp as a few dice is moving on its own."""
    moving = frame.moving.astype(np.uint8)
    # A tumbling die changes all over. A hand changes only along its edges, in lines one cell wide.
    solid = cv2.dilate(cv2.erode(moving, _BLOCK), _BLOCK, anchor=(0, 0)) > 0
    if not solid.any():
        return np.empty((0, 2))
    cells = die_px / CELL_PX
    side = 2 * round(cells / 2) + 1
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(moving, np.ones((side, side), np.uint8))
    )
    small = stats[:, 2:4].max(axis=1) <= LONGEST_STREAK * cells + side
    return np.argwhere(solid & small[labels] & (frame.strength >= least))[:, ::-1] * CELL_PX + CELL_PX / 2
