"""What lies round a die's foot, by comparing pixels with the empty mat. No net has a say in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.calibration.measure import Measure
from vision.crops import cut, levels_of, logarithm
from vision.faces.face_net import Face
from vision.foreground import Foreground
from vision.reading import Picture
from vision.rig import Rig
from vision.view import Floats

_SIDE_PX, _DIE_PX = 40, 14.0
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_OUTWARD = (np.indices((_SIDE_PX, _SIDE_PX))[::-1].reshape(2, -1).T - (_SIDE_PX - 1) / 2) / _DIE_PX
_DIRECTIONS = _OUTWARD / np.hypot(*_OUTWARD.T)[:, None]
_DIE, _RIM = np.hypot(*_OUTWARD.T) < 0.5, np.hypot(*_OUTWARD.T) > 1.25
_SHIFT = 4
_CHANGE, _DEEP, _SHADOW = 0.15, 0.6, 0.85  # Logarithms of brightness.
_TINT = 0.08  # In shares of a colour's sum.
# The two rings, as distances from the die. They start clear of its blurred edge.
_CLOSE_PX, _WIDE_PX = (1.0, 3.6), (1.5, 8.0)
_SUM = np.ones(3, "f4")  # Over three colours, a product is several times quicker than numpy's sum.
_NEXT_TO = np.ones((3, 3), np.uint8)

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Surroundings:
    """Shares of a ring round the die. A `thing` is what neither a shadow nor the die's own colour
    explains. `dark` is darker, where this table's shadows do not fall. `shadow` points to the shade.
    """

    thing: float
    dark: float
    near: float  # The share of a wider ring that is either: something to lean on.
    shadow: tuple[float, float]


def _outline(face: Face, die: Measure, die_mm: float) -> Floats:
    """The top, and the foot both where the net sees it and where a flat die's would be.

    A coin makes the die on it look larger than it is.
    """
    top = _SQUARE @ face.sides.T * min(max(die_mm / die.face_mm, 0.88), 1) + (face.x, face.y)
    seen = np.multiply(face.rise, face.size)
    return np.vstack([top, top - seen, top - seen + np.multiply(die.tip, face.size)])


def _things_and_darker(seen: Picture, bare: Picture, *, relit: bool) -> tuple[Flags, Flags]:
    """A shadow dims each of the mat's colours by the same share, and a dark or clear die tints its own.

    A thing is lighter, or of yet another colour. If the patch may be `relit` since it was seen bare, lighter
    means lighter than its own rim.
    """
    now, then = (one.reshape(-1, _SIDE_PX**2, 3) + np.float32(4) for one in (seen, bare))
    now_sum, then_sum = now @ _SUM, then @ _SUM
    lighter, tints = np.log(now_sum / then_sum), now / now_sum[..., None] - then / then_sum[..., None]
    if relit:
        lighter -= np.percentile(lighter[:, _RIM], 80, axis=1, keepdims=True).clip(-_SHADOW, _SHADOW)
    own = np.median(tints[:, _DIE], axis=1, keepdims=True) * (lighter[:, _DIE].mean(1) < 0)[:, None, None]
    from_die = ((tints * own) @ _SUM / ((own * own) @ _SUM + _TINT**2)).clip(0, 1)
    tint = abs(tints - from_die[..., None] * own) @ _SUM
    # What light is left in a deep shadow comes from elsewhere, and may be of any colour.
    thing = (lighter > _CHANGE) | ((tint > _TINT - np.minimum(lighter, 0) * 0.2) & (lighter > -_DEEP))
    return thing, lighter < -_CHANGE


def _distances(face: Face, centre: Floats, outlines: Sequence[tuple[Face, Floats]]) -> Floats:
    """From each pixel of a die's patch to the die, in those pixels; 0 on any die."""
    own, others = np.full((2, _SIDE_PX, _SIDE_PX), 255, np.uint8)
    for die, outline in outlines:
        if die.overlaps(face, 2.6):
            corners = ((outline - centre) * (_DIE_PX / face.size) + (_SIDE_PX - 1) / 2) * 2**_SHIFT
            hull = cv2.convexHull(corners.astype(np.int32))
            cv2.fillConvexPoly(own if die is face else others, hull, (0,), shift=_SHIFT)
    return np.asarray(
        cv2.distanceTransform(own, cv2.DIST_L2, 3) * (cv2.erode(others, _NEXT_TO) > 0), "f4"
    ).ravel()


def surroundings(
    picture: Picture,
    foreground: Foreground,
    rig: Rig,
    dice: Sequence[tuple[Face, Measure]],
    shadows: Floats,
) -> list[Surroundings]:
    """Those of each of the dice in view, given where `shadows` usually fall there.

    The patches are stacked into one picture, since each step costs more to start than to do.
    """
    if not (faces := [face for face, _ in dice]):
        return []
    centres = [(face.x, face.y) - np.multiply(face.rise, face.size / 2) for face in faces]
    places = [(at, np.eye(2) * (face.size / _DIE_PX)) for at, face in zip(centres, faces, strict=True)]
    seen, bare = (
        np.asarray(cv2.blur(np.vstack([cut(whole, *place, _SIDE_PX) for place in places]), (2, 2)), np.uint8)
        for whole in (picture, rig.empty)
    )
    light = np.vstack([foreground.light_at(*place, _SIDE_PX) for place in places])
    thing, darker = _things_and_darker(seen, levels_of(logarithm(bare) + light), relit=rig.from_play)
    outlines = [(face, _outline(face, die, rig.die_mm)) for face, die in dice]
    away = np.array([_distances(face, at, outlines) for face, at in zip(faces, centres, strict=True)])
    close, wide = ((away > low) & (away < high) for low, high in (_CLOSE_PX, _WIDE_PX))
    lit = (shadows @ _DIRECTIONS.T < 0.02) | (np.hypot(*shadows.T)[:, None] < 0.05)
    # Where this table's shadows fall, what is darker is one, though another lamp may tint it.
    thing &= lit | ~darker
    shade = darker & ~thing

    def share(of: Flags, ring: Flags) -> list[float]:
        return list(((of & ring).sum(1) / (ring.sum(1) + 8)).tolist())

    toward_shade = ((shade & close) @ _DIRECTIONS / (close.sum(1, keepdims=True) + 8)).tolist()
    shares = share(thing, close), share(shade, close & lit), share(thing | (shade & lit), wide)
    return [Surroundings(*one) for one in zip(*shares, map(tuple, toward_shade), strict=True)]
