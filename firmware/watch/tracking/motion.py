"""What moves and what has come to rest in the small stream, whatever the light does.

Everything is judged on fine detail in the logarithm of brightness. A dimmer, a television or the soft
shadow of an arm multiplies brightness smoothly, so it leaves that detail as it was.
"""

from collections import deque
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grid = NDArray[Any]

CELL_PX = 4
STILL_S = 0.06  # Two frames apart at 30 a second, so that one repeated frame is not taken for rest.
MEMORY_S = 3.0
DARK = 6  # Mean grey level below which the picture is only noise.
FLAT = 128  # The value of `detail` where there is none.
LEAST_CHANGE = 4
NOISE_MARGIN = 2.5
ALIKE = 0.8
SHIMMER = 0.25  # The share of its own strength by which a still edge varies between frames.


@dataclass(frozen=True)
class SmallFrame:
    """One small frame: `tone` is its logarithm, `detail` that less its surroundings, `moving` is by cell."""

    t_s: float
    tone: Grid
    detail: Grid
    moving: Grid

    @classmethod
    def still(cls, t_s: float, small: Grid) -> "SmallFrame":
        tone = tone_of(small)
        return cls(t_s, tone, detail_of(tone), np.zeros(by_cell(tone).shape, bool))

    @cached_property
    def shade(self) -> Grid:
        """The `tone` of each cell."""
        return by_cell(self.tone)

    @cached_property
    def strength(self) -> Grid:
        """How much `detail` each cell has."""
        return by_cell(cv2.convertScaleAbs(self.detail, beta=-FLAT))


class Motion:
    """Follows the small stream. Positions and distances are in its pixels."""

    def __init__(self, t_s: float, small: Grid) -> None:
        self.now = SmallFrame.still(t_s, small)
        self._strength = self.now.strength
        self.history = deque([self.now])
        self.moved_s = t_s
        self._cell_moved_s = np.full(self._strength.shape, t_s)
        self._known = np.full_like(small, FLAT)
        self._stirred = np.ones(self._strength.shape, bool)
        self._least = LEAST_CHANGE

    def see(self, t_s: float, small: Grid) -> None:
        tone = tone_of(small)
        detail = detail_of(tone)
        change = by_cell(cv2.absdiff(detail, self.now.detail))
        # Most of the view is at rest even while an arm crosses it, so the lower third is the camera's noise.
        sample = np.sort(change[::4, ::4], axis=None)
        self._least = max(LEAST_CHANGE, int(NOISE_MARGIN * sample[len(sample) // 3]))
        moving = change > self._least
        self.now = SmallFrame(t_s, tone, detail, moving)
        if np.count_nonzero(moving):
            self._strength = self.now.strength
            moving &= self._exceeds(change, self._strength)
        if np.count_nonzero(moving):
            self._cell_moved_s[moving] = self.moved_s = t_s
            self._stirred |= moving
        self.history.append(self.now)
        while t_s - self.history[0].t_s > MEMORY_S:
            self.history.popleft()

    @property
    def calm_s(self) -> float:
        """How long nothing at all has moved."""
        return self.now.t_s - self.moved_s

    def still_s(self, x: float, y: float, reach: float) -> float:
        """How long nothing has moved within reach of a point."""
        return self.now.t_s - float(around(self._cell_moved_s, x, y, reach, CELL_PX).max())

    def differing(self, one: SmallFrame, other: SmallFrame) -> Grid:
        """The cells in which one frame does not look like another."""
        return self._exceeds(by_cell(cv2.absdiff(one.detail, other.detail)), one.strength)

    def arrived(self, margin: float, still_s: float = STILL_S) -> Grid:
        """The cells where something has come to rest since `mark_seen`, with no motion within the margin."""
        arrived: Grid = self._stirred & (self._strength > self._least)
        if np.count_nonzero(arrived):
            arrived &= self._resting(margin, still_s)
        if np.count_nonzero(arrived):
            arrived &= self._exceeds(by_cell(cv2.absdiff(self.now.detail, self._known)), self._strength)
        return arrived

    def mark_seen(self, margin: float, still_s: float = STILL_S) -> None:
        """What rests now no longer counts as arrived."""
        height, width = self._known.shape
        resting = self._resting(margin, still_s).astype(np.uint8)
        mask = cv2.resize(resting, (width, height), interpolation=cv2.INTER_NEAREST)
        self._stirred &= resting == 0
        cv2.copyTo(self.now.detail, mask, self._known)

    def mark_seen_at(self, x: float, y: float, reach: float) -> None:
        around(self._known, x, y, reach)[:] = around(self.now.detail, x, y, reach)
        around(self._stirred, x, y, reach, CELL_PX)[:] = False

    def before(self, t_s: float) -> SmallFrame:
        """The last frame up to that time, or else the oldest that is remembered."""
        return next((frame for frame in reversed(self.history) if frame.t_s <= t_s), self.history[0])

    def between(self, from_s: float, to_s: float) -> list[SmallFrame]:
        return [frame for frame in self.history if from_s < frame.t_s < to_s]

    def forget(self, x: float, y: float, reach: float) -> None:
        """Whatever rests here next has arrived, even if it is what was here before."""
        around(self._known, x, y, reach)[:] = FLAT

    def _exceeds(self, change: Grid, strength: Grid) -> Grid:
        exceeding: Grid = cv2.addWeighted(change, 1, strength, -SHIMMER, 0) > self._least
        return exceeding

    def _resting(self, margin: float, still_s: float) -> Grid:
        resting: Grid = self._cell_moved_s <= self.now.t_s - still_s
        side = 2 * round(margin / CELL_PX) + 1
        return cv2.erode(resting.view(np.uint8), np.ones((side, side), np.uint8)) > 0 if side > 1 else resting


def brightness(small: Grid) -> float:
    return cv2.mean(small[::8])[0]


def tone_of(small: Grid) -> Grid:
    return cv2.LUT(small, _logarithm(max(DARK, round(brightness(small)))))


@cache
def _logarithm(mean: int) -> Grid:
    # The offset keeps noise in the shadows from counting as detail; it follows the light, as they do.
    table: Grid = np.clip(64 * np.log1p(np.arange(256) / (0.25 * mean)), 0, 255).astype(np.uint8)
    return table


def detail_of(tone: Grid) -> Grid:
    return cv2.addWeighted(tone, 1, cv2.blur(tone, (5, 5)), -1, FLAT)


def by_cell(picture: Grid) -> Grid:
    # Halving twice is several times quicker than quartering once.
    for _ in range(2):
        height, width = picture.shape
        picture = cv2.resize(picture, (width // 2, height // 2))
    return picture


def looks_alike(one: Grid, other: Grid, x: float, y: float, size: float) -> bool:
    """Whether two `detail`s show the same thing, turned the same way, in a square of that size."""
    patch, surroundings = around(one, x, y, size / 2), around(other, x, y, size / 2 + 1)
    return bool(cv2.matchTemplate(surroundings, patch, cv2.TM_CCOEFF_NORMED).max() > ALIKE)


def box_of(cells: Grid) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of some cells, in pixels."""
    left, top, width, height = (CELL_PX * v for v in cv2.boundingRect(cells.astype(np.uint8)))
    return left, top, left + width, top + height


def around(grid: Grid, x: float, y: float, reach: float, step: int = 1) -> Grid:
    """The part of a picture (or, with `step`, of a grid of cells) within reach of a point. Never empty."""
    height, width = grid.shape
    left = min(max(0, int((x - reach) / step)), width - 1)
    top = min(max(0, int((y - reach) / step)), height - 1)
    return grid[top : max(top, int((y + reach) / step)) + 1, left : max(left, int((x + reach) / step)) + 1]
