"""Cuts squared-up patches out of a picture."""

import math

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
    a, b, c, d = steps.ravel().tolist()
    fine = max(1, math.ceil(max(math.hypot(a, c), math.hypot(b, d)) / _LONGEST_STEP_PX))
    side, a, b, c, d = side_px * fine, a / fine, b / fine, c / fine, d / fine
    x, y = np.asarray(centre).tolist()
    middle = (side - 1) / 2
    place = np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(picture, place, (side, side), None, flags, cv2.BORDER_REPLICATE)
    if fine > 1:
        patch = cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA)
    return np.asarray(patch, np.uint8)


def resized(picture: Picture, size: tuple[int, int]) -> Picture:
    """Averaging over areas is slow, but for a halving; down to a quarter, that leaves no pixel out."""
    scale = size[0] / picture.shape[1]
    if 0.25 <= scale < 0.5:
        picture = np.asarray(cv2.resize(picture, (size[0] * 2, size[1] * 2)), np.uint8)
    way = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, size, interpolation=way), np.uint8)


def normalised(patch: Picture) -> Floats:
    """With the mean colour and the contrast of its middle, where the die is, taken out."""
    rim = len(patch) // 5
    mean, spread = cv2.meanStdDev(patch[rim:-rim, rim:-rim])
    gain = 1 / (cv2.norm(spread) / 3**0.5 + 3)
    blue, green, red = (mean[:, 0] * -gain).tolist()
    mix = np.array([(gain, 0, 0, blue), (0, gain, 0, green), (0, 0, gain, red)])
    return np.asarray(cv2.transform(patch.astype("f4"), mix), "f4")


def logarithm(picture: Picture) -> Floats:
    """Here dim light is only an offset, and a difference is a ratio."""
    return np.asarray(cv2.LUT(picture, _LOG_LEVELS), "f4")


def levels_of(logarithms: Floats) -> Picture:
    return np.asarray((np.exp(logarithms / LOG_GAIN + 4.5) - 15.5).clip(0, 255), np.uint8)


def turned(angle: float) -> Floats:
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array([[cosine, -sine], [sine, cosine]])
