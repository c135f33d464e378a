"""Finds the cup in the small stream by its shape alone: from above, nothing about a hand is so round."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from firmware.watch.tracking.motion import Grid, SmallFrame, around

# The radius of a cup's base as it appears against the mat, which it stands about 90 mm above.
RADIUS_MM = (28, 66)
ROUND = 0.5  # Cups in a hand score about 0.75, and fists up to 0.4.
CANDIDATES = 4
CENTRED_PX = 0.2
FAINT_EDGE = 12  # The slope, in Sobel units of tone, below which an edge's direction is mostly noise.

_ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False, dtype=np.float32)
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)
# Every shift of a circle's x, y and radius by up to a pixel or two.
_NUDGES = np.stack(np.meshgrid([-1.2, 0, 1.2], [-1.2, 0, 1.2], [-1, 0, 1]), axis=-1).reshape(-1, 3)


@dataclass(frozen=True)
class Cup:
    """A rim, in pixels of the small stream, and the frame that shows it."""

    x: float
    y: float
    radius: float
    seen: SmallFrame

    def hides(self, x: float, y: float) -> bool:
        return math.hypot(x - self.x, y - self.y) < self.radius

    def covers(self, x: float, y: float) -> bool:
        # The lip is wider than the base and, off the camera's axis, not straight under it.
        return math.hypot(x - self.x, y - self.y) < 1.3 * self.radius

    def stands_in(self, frame: SmallFrame) -> bool:
        reach = self.radius + 5
        left, top = max(0, int(self.x - reach)), max(0, int(self.y - reach))
        slopes = _slopes(around(frame.tone, self.x, self.y, reach))
        return _best_fit(slopes, np.array([self.x - left, self.y - top, self.radius]))[0] > 0.8 * ROUND


def find_cups(frame: SmallFrame, box: tuple[float, float, float, float], px_per_mm: float) -> Iterator[Cup]:
    """The rims whose centres may lie in a box (left, top, right, bottom), likeliest first."""
    least, most = (round(mm * px_per_mm) for mm in RADIUS_MM)
    left, top = (max(0, int(v) - most) for v in box[:2])
    part = frame.tone[top : int(box[3]) + most, left : int(box[2]) + most]
    circles = cv2.HoughCircles(
        cv2.GaussianBlur(part, (3, 3), 0), cv2.HOUGH_GRADIENT, 1.5, least / 2,
        param1=2 * FAINT_EDGE, param2=least, minRadius=least, maxRadius=most,
    )  # fmt: skip
    if circles is None:
        return
    slopes, radii = _slopes(part), np.arange(least, most + 1)
    for roughly_x, roughly_y, _ in circles[0, :CANDIDATES]:
        roundness, (x, y, radius) = _fit(slopes, roughly_x, roughly_y, radii)
        if roundness > ROUND:
            yield Cup(x + left, y + top, radius, frame)


def _slopes(tone: Grid) -> Grid:
    """Across and down, as two channels."""
    return cv2.merge(cv2.spatialGradient(tone))


def _fit(slopes: Grid, x: float, y: float, radii: Grid) -> tuple[float, Grid]:
    """Hough's centre is some pixels out, but the edges of seam, base and lip all face the true one."""
    for _ in range(3):
        xs, ys, across, down, following = _sample(slopes, _rings(x, y, radii))
        weight = np.maximum(following, 0) / (across**2 + down**2 + 1)
        lines = np.stack([down.ravel(), -across.ravel()])
        weighted = lines * weight.ravel()
        miss = (down * (xs - x) - across * (ys - y)).ravel()
        step = np.linalg.solve(weighted @ lines.T + np.eye(2), weighted @ miss)
        x, y = x + step[0], y + step[1]
        if math.hypot(*step) < CENTRED_PX:
            break
    rings = _rings(x, y, radii)
    return _best_fit(slopes, rings[_sample(slopes, rings)[-1].mean(axis=1).argmax()])


def _rings(x: float, y: float, radii: Grid) -> Grid:
    return np.column_stack([np.full(len(radii), x), np.full(len(radii), y), radii])


def _best_fit(slopes: Grid, circle: Grid) -> tuple[float, Grid]:
    """Roundness is 1 if edges follow the circle all the way round, and about 0 if they lie anyhow."""
    circles = circle + _NUDGES
    roundness = _sample(slopes, circles)[-1].mean(axis=1)
    return float(roundness.max()), circles[roundness.argmax()]


def _sample(slopes: Grid, circles: Grid) -> tuple[Grid, Grid, Grid, Grid, Grid]:
    """Points round each circle: x, y, the slope across and down, and how well the edge there follows it."""
    x, y, radius = circles.astype(np.float32).T[..., None]
    xs, ys = np.rint(x + radius * _COS), np.rint(y + radius * _SIN)
    sampled = cv2.remap(slopes, xs, ys, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    across, down = cv2.split(sampled.astype(np.float32))
    outward, sideways = across * _COS + down * _SIN, down * _COS - across * _SIN
    following = (outward**2 - 3 * sideways**2) / (across**2 + down**2 + FAINT_EDGE**2)
    return xs, ys, across, down, np.maximum(following, -0.5)
