"""Cuts squared-up patches out of a picture."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.reading import Picture
from vision.view import Floats

# Bilinear sampling aliases where one step skips more pixels than this.
_LONGEST_STEP_PX = 2.0
LOG_GAIN = 1.5
_LOG_LEVELS = ((np.log(np.arange(256) + 16) - 4.5) * LOG_GAIN).astype("f4")


def cut(picture: Picture, centre: ArrayLike, steps: Floats, side_px: int) -> Picture:
    """A square patch round `centre`. The columns of `steps` are its pixel's sides, in the picture."""
    fine = max(1, int(np.ceil(np.hypot(*steps).max() / _LONGEST_STEP_PX)))
    side, steps = side_px * fine, steps / fine
    a, b, c, d = steps.ravel().tolist()
    x, y = np.asarray(centre).tolist()
    middle = (side - 1) / 2
    place = np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(picture, place, (side, side), None, flags, cv2.BORDER_REPLICATE)
    if fine > 1:
        patch = cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA)
    return np.asarray(patch, np.uint8)


def normalised(patch: Picture) -> Floats:
    """With the mean colour and the contrast of its middle, where the die is, taken out."""
    rim = len(patch) // 5
    mean, spread = cv2.meanStdDev(patch[rim:-rim, rim:-rim])
    contrast = cv2.norm(spread) / 3**0.5 + 3
    return np.asarray(cv2.transform(patch.astype("f4"), np.hstack([np.eye(3), -mean]) / contrast), "f4")


def logarithm(picture: Picture) -> Floats:
    """Here dim light is only an offset, and a difference is a ratio."""
    return np.asarray(cv2.LUT(picture, _LOG_LEVELS), "f4")


def turned(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
