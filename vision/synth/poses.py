"""How dice lie: flat, touching, stacked or leaning."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.view import Floats


@dataclass(frozen=True)
class Pose:
    """A die's centre over the mat. It rests `rest_mm` up, and leans toward `turn_deg`.

    With `spin_deg` it is turned about its own top first, so that it leans on a corner.
    """

    x_mm: float
    y_mm: float
    face: int
    turn_deg: float = 0.0
    rest_mm: float = 0.0
    lean_deg: float = 0.0
    spin_deg: float = 0.0

    @cached_property
    def axes(self) -> Floats:
        """The die's own axes, as columns. The third points out of the uppermost face."""
        turn = cv2.Rodrigues(np.array([0, 0, math.radians(self.turn_deg)]))[0]
        lean = cv2.Rodrigues(np.array([0, math.radians(self.lean_deg), 0]))[0]
        spin = cv2.Rodrigues(np.array([0, 0, math.radians(self.spin_deg)]))[0]
        return np.asarray(turn @ lean @ spin, float)

    @property
    def spread(self) -> float:
        """The height that the die takes up, in sides."""
        return float(abs(self.axes[2]).sum())

    def centre_mm(self, die_mm: float) -> Floats:
        return np.array([self.x_mm, self.y_mm, self.rest_mm + self.spread * die_mm / 2])

    def top_mm(self, die_mm: float) -> Floats:
        return self.centre_mm(die_mm) + self.axes[:, 2] * die_mm / 2

    def reach(self, heading: float) -> float:
        """How far the footprint extends along a heading in radians, in sides."""
        (a, b, c), (d, e, f), _ = self.axes.tolist()
        x, y = math.cos(heading), math.sin(heading)
        return float(abs(a * x + d * y) + abs(b * x + e * y) + abs(c * x + f * y)) / 2


def touching_mm(one: Pose, other: Pose, heading: float, die_mm: float) -> float:
    """How far `other` lies from `one`, along a heading, when they just touch."""
    normals = [
        math.radians(pose.turn_deg + pose.spin_deg + quarter) for pose in (one, other) for quarter in (0, 90)
    ]
    return die_mm * min(
        (one.reach(normal) + other.reach(normal)) / max(abs(math.cos(normal - heading)), 1e-6)
        for normal in normals
    )


def collide(one: Pose, other: Pose, die_mm: float) -> bool:
    across, down = other.x_mm - one.x_mm, other.y_mm - one.y_mm
    apart = math.hypot(across, down)
    return apart < 2 * die_mm and apart < 0.97 * touching_mm(one, other, math.atan2(down, across), die_mm)


def beside(anchor: Pose, die: Pose, heading: float, gap_mm: float, die_mm: float) -> Pose:
    apart = touching_mm(anchor, die, heading, die_mm) + gap_mm
    return replace(
        die, x_mm=anchor.x_mm + apart * math.cos(heading), y_mm=anchor.y_mm + apart * math.sin(heading)
    )
