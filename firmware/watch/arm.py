"""Which side of the table an arm came from.

It goes by coarse steps in shade, not by fine detail: a quick arm is a blur.
"""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from firmware.watch.motion import CELL_PX, Glimpse, Grid, around, by_cell
from vision import Die

LEAST_STEP, PLAIN_STEP = 5, 15  # In tone, across three cells. Shadows and the room's light change less.
JOIN_CELLS = 7
LEAST_CELLS = 2
AGREEMENT = 0.85  # The length of the mean direction. One arm gives over 0.9, two at right angles 0.7.
SHOULDER = 0.6  # How far beyond the picture's edge it is, in heights of the picture.
STEADYING_CELLS = 6  # An arm that shows less than this is taken to point straight out.


def arm_side_deg(frames: Sequence[Glimpse], others: Sequence[Glimpse], dice: Sequence[Die]) -> float | None:
    """Where the shoulder was of the arm that reached those dice, clockwise from the top of the picture.

    Most of the `others` show each place without that arm. None if no arm is seen, or more than one.
    """
    weights = _outline(frames, others)
    joined = cv2.dilate((weights > 0).astype(np.uint8), np.ones((JOIN_CELLS, JOIN_CELLS), np.uint8))
    _, labels = cv2.connectedComponents(joined)
    at_dice = [label for die in dice for label in np.unique(around(labels, die.x, die.y, die.size, CELL_PX))]
    # The hand may touch another edge for a moment, but the forearm is at its own edge throughout.
    weights = np.isin(labels, at_dice) * weights**2
    at_edge = weights.copy()
    at_edge[1:-1, 1:-1] = 0
    if np.count_nonzero(at_edge) < LEAST_CELLS:
        return None
    # Places are complex numbers about the picture's centre, with the real axis upward.
    height, width = weights.shape
    places = (height / 2 - np.arange(height)[:, None]) + 1j * (np.arange(width) - width / 2 + 0.5)
    outward = complex(np.average(places / abs(places), weights=at_edge))
    if abs(outward) < AGREEMENT:
        return None
    crossing = complex(np.average(places, weights=at_edge))
    along = crossing - complex(np.average(places, weights=weights)) + STEADYING_CELLS * outward
    return round(math.degrees(cmath.phase(crossing + SHOULDER * height * along / abs(along)))) % 360


def _outline(frames: Sequence[Glimpse], others: Sequence[Glimpse]) -> Grid:
    """For each cell, how plainly and how often the edge of something was over it."""
    bare = np.median([by_cell(glimpse.tone) for glimpse in others], axis=0).astype(np.float32)
    outline: Grid = np.zeros_like(bare)
    for glimpse in frames:
        step = cv2.morphologyEx(by_cell(glimpse.tone) - bare, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        outline += np.clip(step, LEAST_STEP, PLAIN_STEP) - LEAST_STEP
    return outline
