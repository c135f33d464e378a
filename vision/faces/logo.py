"""The second witness to a face with a logo: how like it is to those that the table has learned."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.crops import cut
from vision.faces.face_net import Face
from vision.reading import Picture
from vision.view import Floats

_SIDE_PX, _SLACK_PX, _SHARE_OF_FACE = 20, 2, 0.8
PATTERN_BYTES = _SIDE_PX**2
SAME_LOGO, _MOST_PATTERNS = 0.55, 4
_MIDDLE_PX, _FAINTEST_MARK = 15, 0.08


def _squared_up(picture: Picture, face: Face, side_px: int) -> Picture:
    return cut(picture, (face.x, face.y), face.sides * _SHARE_OF_FACE / _SIDE_PX, side_px)


def bears_a_mark(picture: Picture, face: Face) -> bool:
    """The nets take a face that glare has blanked for a logo, and one blank face is like any other."""
    middle = _squared_up(picture, face, _MIDDLE_PX).astype("f4")
    dark, light = np.percentile(cv2.GaussianBlur(middle, (0, 0), 0.7), (5, 95), axis=(0, 1)).mean(1)
    return bool(light - dark > _FAINTEST_MARK * light)


def _detail(picture: Picture, face: Face) -> Floats:
    patch = _squared_up(picture, face, _SIDE_PX + 2 * _SLACK_PX)
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype("f4")
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 3), "f4")


def pattern_of(picture: Picture, face: Face) -> bytes:
    """The face squared up, with the light taken out."""
    detail = _detail(picture, face)[_SLACK_PX:-_SLACK_PX, _SLACK_PX:-_SLACK_PX]
    return bytes((detail * 127 / (abs(detail).max() + 1e-6)).astype(np.int8).tobytes())


def likeness(picture: Picture, face: Face, patterns: Sequence[bytes]) -> float:
    """The best correlation with any of the patterns, whichever way round the die lies."""
    detail = _detail(picture, face)
    known = [np.frombuffer(pattern, np.int8).reshape(_SIDE_PX, -1).astype("f4") for pattern in patterns]
    scores = (
        float(cv2.matchTemplate(detail, np.rot90(one, quarters), cv2.TM_CCOEFF_NORMED).max())
        for one in known
        for quarters in range(4)
    )
    return max(scores, default=0.0)


def aces_among(patterns: Sequence[bytes], values: Sequence[int]) -> tuple[bytes, ...]:
    """The logos to read as aces, given the values seen beside them. Some dice have the logo for the six."""
    return () if 1 in values and 6 not in values else tuple(patterns[:_MOST_PATTERNS])
