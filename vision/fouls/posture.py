"""The third net: how a die lies.

The calibration says how a die resting flat at that place must look. The patch is cut at that scale and
turned so that the camera is to its right. The net measures how it differs from that, and from the empty mat.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.crops import cut, logarithm, normalised, turned
from vision.faces.finder import Spot
from vision.foreground import Foreground
from vision.nets import Net, second_opinions, softmax
from vision.reading import Picture
from vision.rig import Rig
from vision.view import Floats, View

CROP_PX, DIE_PX, CHANNELS = 64, 27.0, 8
LIES = ("flat", "stacked", "cocked", "on_object", "covered")
KINDS = (*LIES, "nothing")
# The kinds, and which way the top face tips.
OUTPUTS = len(KINDS) + 2
# How sure the first net must be that a die is flat, and all together of any kind, to look no further.
_PLAIN, _SETTLED = 0.993, 0.95

_TOWARD_CAMERA = np.tile(np.linspace(-1, 1, CROP_PX, dtype="f4"), (CROP_PX, 1))


@dataclass(frozen=True)
class Posture:
    """`tip` is the sine of the lean."""

    chances: dict[str, float]
    tip: float


class Shape(NamedTuple):
    """A flat die's at some place: its side, and how far it seems to tip, as in a `Measure`."""

    die_mm: float
    tip: Floats


def squared_up(view: View, top_px: ArrayLike, die_mm: float, tip: ArrayLike = (0, 0)) -> tuple[Floats, float]:
    """The steps to cut a die's patch by, and the tangent of the angle that the camera sees it at.

    `tip` is how far flat dice there are known to differ from the view, as in a `Measure`.
    """
    at_mm, steps = view.level_with(top_px, die_mm)
    turn = steps / np.hypot(*steps)
    across, down = (-view.slant(at_mm, die_mm) - np.asarray(tip) @ turn).tolist()
    return steps @ turned(math.atan2(down, across)) * die_mm / DIE_PX, math.hypot(across, down)


def patch_centre(top_px: ArrayLike, steps: Floats, slant: float) -> Floats:
    """Shifted toward the camera, which is where a die's side and whatever it rests on show."""
    return np.asarray(np.add(top_px, steps[:, 0] * DIE_PX * slant * 0.6))


def posture_input(patch: Picture, empty: Picture, light: Floats, slant: float) -> Floats:
    """`light` brings the empty mat to this picture's light, in logarithms."""
    geometry = [np.full_like(_TOWARD_CAMERA, slant * 4 - 1.3), _TOWARD_CAMERA * (slant * 3)]
    change = logarithm(patch) - logarithm(empty) - light
    return np.asarray(cv2.merge([normalised(patch), change, *geometry]), "f4")


class PostureNet:
    def __init__(self) -> None:
        self._first = Net("posture", OUTPUTS)

    @cached_property
    def _all(self) -> list[Net]:
        return [self._first, *second_opinions("posture", OUTPUTS)]

    def read(
        self, picture: Picture, rig: Rig, foreground: Foreground, top: Spot, shape: Shape, *, careful: bool
    ) -> Posture:
        """One net looks. If `careful` or in doubt any others do, and then all at a mirror image."""
        steps, slant = squared_up(rig.view, (top.x, top.y), *shape)
        centre = patch_centre((top.x, top.y), steps, slant)
        patch, mat = (cut(whole, centre, steps, CROP_PX) for whole in (picture, rig.empty))
        stack = posture_input(patch, mat, foreground.light_at(centre, steps, CROP_PX), slant)
        said = self._first.run([stack])
        if careful or _chances(said)[0] < _PLAIN:
            said = np.vstack([said, *(net.run([stack]) for net in self._all[1:])])
            if _chances(said).max() < _SETTLED:
                said = np.vstack([said, *(net.run([stack[::-1]]) for net in self._all)])
        tip = float(np.hypot(*said[:, len(KINDS) :].T).mean())
        return Posture(dict(zip(KINDS, _chances(said).tolist(), strict=True)), tip)

    def flatness(
        self, picture: Picture, empty: Picture, view: View, top: Spot, die_mm: float, shares: Floats
    ) -> Floats:
        """The log odds of flat against cocked, were the die seen at each of these shares of its slant.

        The last net is asked. Of the shipped two, it is the less forgiving of a wrong geometry.
        """
        steps, slant = squared_up(view, (top.x, top.y), die_mm)
        stacks = []
        for tried in (slant * shares).tolist():
            centre = patch_centre((top.x, top.y), steps, tried)
            patch, mat = (cut(whole, centre, steps, CROP_PX) for whole in (picture, empty))
            light = np.median(logarithm(patch) - logarithm(mat), axis=(0, 1))
            stacks.append(posture_input(patch, mat, light, tried))
        said = self._all[-1].run(stacks)
        return np.asarray(said[:, KINDS.index("flat")] - said[:, KINDS.index("cocked")])


def _chances(said: Floats) -> Floats:
    return softmax(said[:, : len(KINDS)].mean(0))
