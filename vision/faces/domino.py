"""Tells half of a domino from a die, by the bar across the tile's middle."""

import cv2
import numpy as np

from vision.crops import cut
from vision.faces.face_net import Face
from vision.reading import Picture

_SIDE_PX, _PATCH_PX = 32, 80
_MIDDLE = _PATCH_PX // 2
_FACE = np.s_[_MIDDLE - 13 : _MIDDLE + 13, _MIDDLE - 13 : _MIDDLE + 13]
_LEAST_CONTRAST = 45
# In sides of the face.
_LENGTH, _MOST_WIDTH, _FROM_CENTRE = (0.55, 1.15), 0.26, (0.35, 0.8)


def is_half_a_domino(picture: Picture, face: Face) -> bool:
    """The seam between two dice runs out at both ends. A domino's bar has the tile all round it."""
    patch = cut(picture, (face.x, face.y), face.sides / _SIDE_PX, _PATCH_PX).mean(2)
    body = float(np.median(patch[_FACE]))
    unlike = abs(patch - body)
    marks = (unlike > max(_LEAST_CONTRAST, 0.55 * max(body, 200 - body))).astype(np.uint8)
    outlines, _ = cv2.findContours(marks, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    for outline in outlines:
        centre, sides, _ = cv2.minAreaRect(outline)
        width, length = (np.sort(sides) + 1) / _SIDE_PX
        outward = (np.array(centre) - _MIDDLE + 0.5) / _SIDE_PX
        aside, away = np.sort(abs(outward))
        is_a_bar = _LENGTH[0] < length < _LENGTH[1] and width < _MOST_WIDTH
        if is_a_bar and aside < 0.16 and _FROM_CENTRE[0] < away < _FROM_CENTRE[1]:
            x, y = np.round(centre + outward / away * _SIDE_PX * 0.3).astype(int)
            if np.median(unlike[max(y - 5, 0) : y + 6, max(x - 5, 0) : x + 6]) < _LEAST_CONTRAST * 1.5:
                return True
    return False
