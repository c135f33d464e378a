"""Finds how a picture lies over an earlier one of the same table, though hands and dice hide part of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from firmware.watch.grids import Grid

TILE_PX, PATCH_PX = 32, 9
LEAST_CONTRAST, LEAST_PATCHES = 1.5, 6  # With fewer, the table is too plain to align by.
ALIKE, ALIGNED = 0.6, 0.25  # The correlation at which a patch is found, and the share that must be.
SETTLED_PX, MOST_STEPS = 0.03, 6
_RESTRAINT = 0.02 * np.eye(4, dtype="f4")


@dataclass(frozen=True)
class Fit:
    """`place` takes a point of the table to the picture. `found` is the share of patches that showed there,
    and `contrast` is theirs against the earlier picture's, which falls as the picture is blurred.
    """

    place: Grid
    found: float
    contrast: float

    @property
    def aligned(self) -> bool:
        return self.found >= ALIGNED


class Aligner:
    """Keeps the boldest patch of each tile. They are fitted together, so plain edges will do for corners."""

    def __init__(self, tone: Grid) -> None:
        self._band = band = _band(tone)
        boldness = cv2.sqrBoxFilter(band, cv2.CV_32F, (PATCH_PX, PATCH_PX))[
            PATCH_PX:-PATCH_PX, PATCH_PX:-PATCH_PX
        ]
        centres = []
        for top in range(0, boldness.shape[0], TILE_PX):
            for left in range(0, boldness.shape[1], TILE_PX):
                _, most, _, (x, y) = cv2.minMaxLoc(boldness[top : top + TILE_PX, left : left + TILE_PX])
                centres += [(left + x + PATCH_PX, top + y + PATCH_PX)] if most > LEAST_CONTRAST**2 else []
        square = np.indices((PATCH_PX, PATCH_PX)).reshape(2, -1).T - PATCH_PX // 2
        points = np.array(centres, int).reshape(-1, 1, 2) + square
        at = points[..., 1], points[..., 0]
        self._points, self._patches = points.astype("f4"), band[at]
        self._energy = (self._patches**2).sum(1)
        across, down = (cv2.Sobel(band, -1, x, 1 - x, ksize=1, scale=0.5)[at] for x in (1, 0))
        self._middle, self._reach = (band.shape[1] / 2, len(band) / 2), max(band.shape) / 2
        x, y = np.moveaxis((points - self._middle) / self._reach, 2, 0)
        # How each pixel changes with a shift across and down, a zoom and a turn.
        slopes = np.stack([across, down, across * x + down * y, down * x - across * y], 1).astype("f4")
        self._slopes = slopes.swapaxes(0, 1).reshape(4, -1)
        self._hessians = (slopes @ slopes.swapaxes(1, 2)).reshape(-1, 16)

    def fit(self, tone: Grid, start: Grid) -> Fit:
        if len(self._points) < LEAST_PATCHES:
            return Fit(start, 1, 1)
        band = _band(tone)
        fit = self._refined(band, start)
        if fit.found > 2 * ALIGNED:
            return fit
        # A jolt is further than the patches reach.
        shift, _ = cv2.phaseCorrelate(self._band, band)
        jumped = self._refined(band, np.column_stack([np.eye(2), shift]))
        best = max(fit, jumped, key=lambda one: one.found)
        return best if best.aligned else Fit(start, best.found, best.contrast)

    def _refined(self, band: Grid, place: Grid) -> Fit:
        for _ in range(MOST_STEPS):
            seen = cv2.remap(band, cv2.transform(self._points, place), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
            gains = np.einsum("ij,ij->i", seen, self._patches) / self._energy
            alike = gains * np.sqrt(self._energy / (np.einsum("ij,ij->i", seen, seen) + 1))
            # Each patch has one vote, less as something hides it. Its own gain takes out shadows.
            weights = np.maximum(alike, 0) ** 6 / self._energy
            misses = (seen / np.maximum(gains, 0.3)[:, None] - self._patches) * weights[:, None]
            hessian = (weights @ self._hessians).reshape(4, 4) + _RESTRAINT
            step = cv2.solve(hessian, self._slopes @ misses.ravel())[1].ravel().tolist()
            place = self._moved(place, *step)
            if max(map(abs, step)) < SETTLED_PX:
                break
        found = np.sort(gains[alike > ALIKE])
        return Fit(place, len(found) / len(gains), float(found[len(found) * 3 // 4]) if len(found) else 0)

    def _moved(self, place: Grid, across: float, down: float, zoom: float, turn: float) -> Grid:
        (x, y), zoom, turn = self._middle, zoom / self._reach, turn / self._reach
        rows = (1 - zoom, turn, zoom * x - turn * y - across), (-turn, 1 - zoom, turn * x + zoom * y - down)
        moved: Grid = place @ np.array((*rows, (0, 0, 1)))
        return moved


def _band(tone: Grid) -> Grid:
    """Coarser than noise, and finer than light."""
    band: Grid = cv2.boxFilter(tone, cv2.CV_32F, (3, 3)) - cv2.boxFilter(tone, cv2.CV_32F, (9, 9))
    return band
