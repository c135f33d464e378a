"""The first stage: takes tremble, creep and exposure out of each frame, and says how good it is.

All that follows works in the table's own coordinates, which are those of the picture that it began with.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import cache
from statistics import median

import cv2
import numpy as np

from firmware.watch.alignment import Aligner
from firmware.watch.grids import CELL_PX, Grid
from hw.devices import Picture

DARK = 6  # Mean grey level below which the picture is only noise.
UNMOVED_PX = 0.04
OUT_OF_FOCUS = 0.45  # A share of the first picture's contrast.
USUAL_S = 3.0
NOISY = 3.0  # In tone, from one frame to the next.


@dataclass(frozen=True)
class Shot:
    """One small frame, steadied. `tone` is the logarithm of brightness, whatever the exposure.

    `place` takes a point of it to the camera's frame. It is not `aligned` if the table could not be found.
    """

    t_s: float
    tone: Grid
    place: Grid
    aligned: bool = True
    # Both against the last seconds. A frame that is repeated has no grain of its own.
    grain: float = 1.0
    sharpness: float = 1.0
    in_focus: bool = True
    noisy: bool = False

    @property
    def drift(self) -> float:
        """How far the camera has moved, as a share of the picture."""
        return _furthest_px(self.place, np.eye(2, 3), self.tone.shape) / int(max(self.tone.shape))

    def steadied(self, picture: Picture, grow: float) -> Picture:
        """The frame's full picture, which is `grow` times as large, in the table's coordinates."""
        linear, (height, width) = self.place[:, :2], picture.shape[:2]
        shift = grow * self.place[:, 2] + (1 - linear.sum(1)) * (grow - 1) / 2
        place = np.column_stack([linear, shift])
        # A shift by whole pixels blurs nothing.
        whole = np.column_stack(
            [np.eye(2), np.rint(place @ (width / 2, height / 2, 1) - (width / 2, height / 2))]
        )
        if _furthest_px(place, whole, (height, width)) > 1:
            return _warped(picture, place, cv2.INTER_LINEAR)
        return _warped(picture, whole, cv2.INTER_NEAREST) if whole[:, 2].any() else picture


class Steadier:
    def __init__(self, small: Picture) -> None:
        first = _shrunk(small)
        self.shrink = 2 if _is_upright(small) else 1
        self._levels, self._brightness = _sample(first), brightness(first)
        self._last, self._last_tone = first, self._tone(first)
        self._aligner = Aligner(self._last_tone)
        self._place: Grid = np.eye(2, 3)
        self._recent: deque[tuple[float, float, float]] = deque()

    def steady(self, t_s: float, small: Picture) -> Shot:
        frame = _shrunk(small)
        tone = self._tone(frame)
        fit = self._aligner.fit(tone, self._place)
        if _furthest_px(fit.place, self._place, tone.shape) > UNMOVED_PX:
            self._place = fit.place
        if _furthest_px(self._place, np.eye(2, 3), tone.shape) > UNMOVED_PX:
            tone = _warped(tone, self._place, cv2.INTER_LINEAR)
        # The share of pixels that changed at all, in the quieter half of the picture.
        changed = cv2.resize(cv2.compare(frame, self._last, cv2.CMP_NE), (4, 4), interpolation=cv2.INTER_AREA)
        grain = median(changed.ravel().tolist())
        noise = np.sort(cv2.absdiff(tone[::8, ::8], self._last_tone[::8, ::8]), axis=None)
        self._last, self._last_tone = frame, tone
        self._recent.append((t_s, grain, fit.contrast))
        while t_s - self._recent[0][0] > USUAL_S:
            self._recent.popleft()
        _, grains, contrasts = zip(*self._recent, strict=True)
        return Shot(
            t_s,
            tone,
            self._place,
            fit.aligned,
            grain=(grain + 1) / (median(grains) + 1),
            sharpness=fit.contrast / max(median(contrasts), 0.1) if fit.aligned else 1,
            in_focus=not fit.aligned or fit.contrast > OUT_OF_FOCUS,
            noisy=bool(noise[: len(noise) * 3 // 4].mean() > NOISY),
        )

    def _tone(self, frame: Picture) -> Grid:
        # Most of the view is the table, whatever crosses it.
        ratios = np.sort(_sample(frame) / self._levels, axis=None)
        level = max(DARK, self._brightness * float(ratios[len(ratios) // 2]))
        # Smoothing hides that a frame which has been shifted back is softer than one which has not.
        return cv2.GaussianBlur(cv2.LUT(frame, _logarithm(round(50 * math.log(level)))), (3, 3), 0.6)


def brightness(small: Picture) -> float:
    return cv2.mean(small[::8])[0]


def _is_upright(small: Picture) -> bool:
    return len(small) > 1.5 * len(small[0])


def _shrunk(small: Picture) -> Picture:
    """Of about the same size whichever way up a phone is held, and in whole cells."""
    if _is_upright(small):
        small = np.asarray(cv2.resize(small, (small.shape[1] // 2, small.shape[0] // 2)), np.uint8)
    return small[: len(small) // CELL_PX * CELL_PX]


def _sample(frame: Picture) -> Grid:
    return frame[4::12, 4::12] + np.float32(1)


@cache
def _logarithm(step: int) -> Grid:
    # The offset keeps noise in the shadows from counting as detail; it follows the light, as they do.
    table: Grid = np.clip(64 * np.log1p(np.arange(256) / (0.25 * math.exp(step / 50))), 0, 255)
    return table.round().astype(np.uint8)


def _furthest_px(place: Grid, other: Grid, shape: tuple[int, ...]) -> float:
    (height, width), rows = shape[:2], (place - other).tolist()
    return float(max(abs(a * x + b * y + c) for a, b, c in rows for x in (0, width) for y in (0, height)))


def _warped(picture: Grid, place: Grid, way: int) -> Picture:
    flags = way | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(picture, place, picture.shape[1::-1], None, flags, cv2.BORDER_REFLECT), np.uint8
    )
