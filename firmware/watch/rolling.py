"""Tells a die that rolled to its place from one that was uncovered or put there."""

import math

import cv2
import numpy as np

from firmware.watch.motion import CELL_PX, Glimpse, Motion, looks_alike
from vision import Die

# Lengths are in widths of a die.
LONGEST_STREAK = 6
LAST_HOP = 2.0
TOP_SPEED = 40  # A second.
LOST_S = 0.25


def rolled_since(die: Die, motion: Motion) -> float | None:
    """When the die was first seen rolling clear of everything else, if it ever was."""
    x, y, rested_s, since_s = die.x, die.y, motion.now.t_s, None
    for glimpse in reversed(motion.history):
        if since_s is None:
            if looks_alike(motion.now.detail, glimpse.detail, x, y, die.size):
                rested_s = glimpse.t_s
                continue
            if rested_s - glimpse.t_s > LOST_S:
                break
            reach = LAST_HOP
        elif since_s - glimpse.t_s > LOST_S:
            break
        else:
            reach = LAST_HOP + TOP_SPEED * (since_s - glimpse.t_s)
        near = [(math.dist(spot, (x, y)), spot) for spot in loose_spots(glimpse, die.size)]
        if near and min(near)[0] < reach * die.size:
            (x, y), since_s = min(near)[1], glimpse.t_s
    return since_s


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
        if max(width, height) <= LONGEST_STREAK * cells + side and area >= (side + cells / 2) ** 2
    ]
