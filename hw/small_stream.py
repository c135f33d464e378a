"""The small stream, where no camera makes it. Kept apart, since the Pi camera's process has no OpenCV."""

import cv2
import numpy as np

from hw.devices import SMALL_WIDTH_PX, Picture, small_size


def small_of(picture: Picture) -> Picture:
    """Of a BGR picture, or a grey one."""
    size = small_size(picture.shape[1], picture.shape[0])
    # Halving averages the noise away as INTER_AREA would, in a fifth of the time.
    while picture.shape[1] >= 2 * SMALL_WIDTH_PX:
        picture = np.asarray(cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2)), np.uint8)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
    return np.asarray(cv2.resize(grey, size), np.uint8)
