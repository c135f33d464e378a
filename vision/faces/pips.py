"""The second witness: finds a face's pips with OpenCV alone, and fits each value's pattern to them."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.crops import cut
from vision.faces.face_net import Face
from vision.reading import Picture
from vision.view import Floats

# Lengths below are in half sides, from the face's centre.
_PATCH_PX, _HALF_SIDE_PX = 45, 15.0
_MIDDLE = _PATCH_PX // 2
_ACROSS, _DOWN = (np.indices((_PATCH_PX, _PATCH_PX))[::-1] - _MIDDLE) / _HALF_SIDE_PX
_PLACES, _NEXT = np.column_stack([_ACROSS.ravel(), _DOWN.ravel()]), np.array([1, _PATCH_PX])
_FACE = (np.maximum(abs(_ACROSS), abs(_DOWN)) < 0.78) & (np.hypot(_ACROSS, _DOWN) < 1.02)
_BODY = np.flatnonzero(np.hypot(_ACROSS, _DOWN) < 0.85)[::3]
_WIDER_THAN_A_PIP = cv2.getStructuringElement(cv2.MORPH_RECT, (13, 13))
_NEARER_THAN_PIPS = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_WORST_MISFIT, _LEAST_MARGIN, _FAINTEST = 0.14, 0.15, 6.0
_GREY = np.full((1, 3), 1 / 3)
_CLEAN, _WASHED_OUT, _BOLDEST_RIM = 0.8, 140, 80
_WIDER_THAN_A_RIM, _CLEAR_OF_EDGES = np.ones((3, 3), np.uint8), np.maximum(abs(_ACROSS), abs(_DOWN)) < 0.8
_RING = np.exp(-((np.hypot(*np.indices((9, 9)) - 4) - 2.2) ** 2))
_RING /= _RING.sum()


@dataclass(frozen=True)
class PipFit:
    """`gap` is how many grey levels the faintest pip stands above any mark left over, and `margin` is that
    as a share of the boldest. `pips` and `misfit` are in half sides.

    The underside's pips show faintly through a clear die, and turn a two, three or four into a five.
    `boldest_alone` is the value without them, if a five's pips differ so.
    """

    pips: Floats
    gap: float
    margin: float
    misfit: float
    by_rims: bool = False  # Such a fit is too rough to measure by, or to overrule the nets.
    boldest_alone: int | None = None

    @property
    def value(self) -> int:
        return len(self.pips)

    @property
    def weight(self) -> float:
        """From 0 to 1: how clean the fit is."""
        weight = min(self.margin / 0.65, 1) * min(1.3 - self.misfit / _WORST_MISFIT * 0.8, 1)
        return min(weight, 0.6) if self.by_rims else weight


def fit_pips(picture: Picture, face: Face) -> PipFit | None:
    """The pattern that best explains the marks on the face, if any does."""
    sharp = cut(picture, (face.x, face.y), face.sides / (2 * _HALF_SIDE_PX), _PATCH_PX).astype("f4")
    patch = np.asarray(cv2.GaussianBlur(sharp, (5, 5), 0.9), "f4")
    body = patch.reshape(-1, 3)[_BODY]
    unlike = patch - np.partition(body, len(body) // 2, axis=0)[len(body) // 2]
    # Glints are bright and shadows dark, so the pips are looked for as one or the other.
    fits: list[PipFit] = []
    contrasts = [cv2.transform(np.maximum(side, 0), _GREY) for side in (unlike, -unlike)]
    for contrast in sorted(contrasts, key=lambda contrast: -contrast.take(_BODY).sum()):
        fits += _patterns(*_marks(np.asarray(contrast, "f4")))
        if any(fit.value > 1 and fit.weight > _CLEAN for fit in fits):
            break
    best = max(fits, key=lambda fit: fit.gap * fit.value**0.5, default=None)
    if (best and best.weight > _CLEAN) or body.mean() < _WASHED_OUT:
        return best
    ringed = max(_patterns(*_marks(_rings(sharp))), key=_cleanness, default=None)
    if ringed and not (best and (best.value == ringed.value or _cleanness(best) > _cleanness(ringed))):
        return replace(ringed, by_rims=True, boldest_alone=None)
    return best


def _cleanness(fit: PipFit) -> float:
    return fit.weight * math.sqrt(fit.value)


def _rings(patch: Floats) -> Floats:
    """Glare can turn a face as white as its pips. Then only their rims show, as thin dark rings."""
    lines = cv2.morphologyEx(cv2.transform(patch, _GREY), cv2.MORPH_BLACKHAT, _WIDER_THAN_A_RIM)
    faint = np.sqrt(lines * _CLEAR_OF_EDGES * (lines < _BOLDEST_RIM))
    return np.asarray(np.maximum(cv2.filter2D(faint, -1, _RING), 0) * 12, "f4")


def _marks(contrast: Floats) -> tuple[Floats, Floats]:
    """Where the small round marks are, to a fraction of a pixel, and how bold; boldest first."""
    small = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, _WIDER_THAN_A_PIP)
    smooth = np.asarray(cv2.GaussianBlur(small, (9, 9), 1.5), "f4")
    peaks = np.flatnonzero((smooth >= cv2.dilate(smooth, _NEARER_THAN_PIPS)) & _FACE & (smooth > 1))
    peaks = peaks[np.argsort(-smooth.take(peaks))[:9]]
    peak, before, after = (smooth.take(peaks[:, None] + step) for step in (0, -_NEXT, _NEXT))
    nudge = (after - before) / (2 * (2 * peak - before - after) + 1e-3)
    marks, peak = _PLACES[peaks] + nudge / _HALF_SIDE_PX, peak[:, 0]
    if len(marks) and np.hypot(*marks[0]) < 0.4:
        # A big ace is a plateau or a ring, with several peaks on it.
        blobs = cv2.connectedComponents((smooth > peak[0] * 0.7).astype(np.uint8))[1]
        blob = blobs == blobs.take(peaks[0])
        if np.hypot(_ACROSS[blob], _DOWN[blob]).max() < 0.55:
            marks[0] = _ACROSS[blob].mean(), _DOWN[blob].mean()
            apart = ~blob.take(peaks)
            apart[0] = True
            return marks[apart], peak[apart]
    return marks, peak


def _patterns(marks: Floats, bold: Floats) -> Iterator[PipFit]:
    """Each number of the boldest marks that stand clear of the rest and lie as that many pips do."""
    levels, fewer = [*bold.tolist(), 0.0], None
    for value in range(1, min(len(marks), 6) + 1):
        gap = levels[value - 1] - levels[value]
        clear = levels[value - 1] > _FAINTEST and gap > _LEAST_MARGIN * levels[0]
        if clear and (misfit := _misfit(marks[:value])) < _WORST_MISFIT:
            yield PipFit(
                marks[:value], gap, gap / levels[0], misfit, boldest_alone=fewer if value == 5 else None
            )
            fewer = value if value > 1 else None


def _misfit(pips: Floats) -> float:
    """The largest distance of the pips from the pattern of their number, however it is turned."""
    points = [complex(x, y) for x, y in pips.tolist()]
    centre = sum(points) / len(points)
    points = sorted((point - centre for point in points), key=abs)
    misfits = [abs(centre) * 0.4]
    if len(points) % 2:
        misfits.append(abs(points.pop(0)))
    ring, half = sorted(points, key=cmath.phase), len(points) // 2
    spokes = [(ring[index] - ring[index + half]) / 2 for index in range(half)]
    for pip, spoke in zip(ring, spokes, strict=False):
        misfits += abs(pip - spoke), 0.34 - abs(spoke)
    if half == 2:
        misfits.append(abs(spokes[1] - spokes[0] * 1j) * 0.4)
    if half == 3:
        # Each row's middle pip lies halfway between its ends.
        around = [-spokes[2], *spokes, -spokes[0]]
        misfits.append(min(abs((around[at] + around[at + 2]) / 2 - around[at + 1]) for at in range(3)))
    return max(misfits)
