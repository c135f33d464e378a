"""The third net: how a die lies.

The calibration says how a die resting flat at that place must look. The patch is cut at that scale and
turned so that the camera is to its right. The net measures how it differs from that, and from the empty mat.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.crops import cut, logarithm, normalised, turned
from vision.finder import Spot
from vision.foreground import Foreground
from vision.nets import Net, softmax
from vision.reading import Picture
from vision.rig import Rig
from vision.view import Floats, View

CROP_PX, DIE_PX, CHANNELS = 64, 27.0, 8
KINDS = ("flat", "stacked", "cocked", "on_object", "covered", "nothing")
# The kinds; which way the top face tips; how far up the die rests, in dice; and (for training) its turn.
OUTPUTS = len(KINDS) + 5
_TIP, _REST = len(KINDS), len(KINDS) + 2

_TOWARD_CAMERA = np.tile(np.linspace(-1, 1, CROP_PX, dtype="f4"), (CROP_PX, 1))


@dataclass(frozen=True)
class Posture:
    chances: dict[str, float]
    lean_deg: float
    rest_mm: float

    def weighed(self, **weights: float) -> "Posture":
        """With the odds of these kinds multiplied by other evidence."""
        odds = {kind: chance * weights.get(kind, 1) for kind, chance in self.chances.items()}
        total = sum(odds.values())
        return replace(self, chances={kind: share / total for kind, share in odds.items()})


def squared_up(view: View, top_px: ArrayLike, die_mm: float) -> tuple[Floats, float]:
    """The steps to cut a die's patch by, and the tangent of the angle that the camera sees it at."""
    (x, y), steps = view.level_with(top_px, die_mm)
    across, down, up = view.eye_mm[0] - x, view.eye_mm[1] - y, view.eye_mm[2] - die_mm
    steps = steps @ turned(np.arctan2(down, across)) * die_mm / DIE_PX
    return steps, float(np.hypot(across, down) / up)


def patch_centre(top_px: ArrayLike, steps: Floats, slant: float) -> Floats:
    """Shifted toward the camera, which is where a die's side and whatever it rests on show."""
    return np.asarray(np.add(top_px, steps[:, 0] * DIE_PX * slant * 0.6))


def lie_input(patch: Picture, empty: Picture, gain: Floats, slant: float) -> Floats:
    """`gain` brings the empty mat to this picture's light."""
    empty = np.asarray(cv2.transform(empty, np.diag(gain)), np.uint8)
    geometry = [np.full_like(_TOWARD_CAMERA, slant * 4 - 1.3), _TOWARD_CAMERA * (slant * 3)]
    return np.asarray(cv2.merge([normalised(patch), logarithm(patch) - logarithm(empty), *geometry]), "f4")


class LieReader:
    def __init__(self) -> None:
        self._net = Net("lies")

    def read(
        self, picture: Picture, rig: Rig, foreground: Foreground, tops: Sequence[Spot], die_mm: float
    ) -> list[Posture]:
        """A mirror image is tried where there is any doubt."""
        stacks = []
        for top in tops:
            steps, slant = squared_up(rig.view, (top.x, top.y), die_mm)
            centre = patch_centre((top.x, top.y), steps, slant)
            patch, mat = (cut(whole, centre, steps, CROP_PX) for whole in (picture, rig.empty))
            stacks.append(lie_input(patch, mat, foreground.gain(top.x, top.y), slant))
        postures = []
        for stack, said in zip(stacks, self._net.run(stacks), strict=True):
            posture = _posture([said], die_mm)
            if posture.chances["flat"] < 0.97:
                posture = _posture([said, *self._net.run([stack[::-1]])], die_mm)
            postures.append(posture)
        return postures


def _posture(views: list[Floats], die_mm: float) -> Posture:
    measures = [
        [*softmax(said[: len(KINDS)]), math.hypot(said[_TIP], said[_TIP + 1]), said[_REST]] for said in views
    ]
    *chances, tip, rest = np.mean(measures, 0).tolist()
    return Posture(
        dict(zip(KINDS, chances, strict=True)), math.degrees(math.asin(min(tip, 1))), rest * die_mm
    )
