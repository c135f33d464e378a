"""The camera's geometry: between pixels and millimetres on the mat.

On the mat, x runs right and y down from its centre, and z is the height above it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]

_PIXEL = (0, 0), (1, 0), (0, 1)


@dataclass(frozen=True)
class View:
    """A pinhole at `eye_mm`, turned from straight down by the rotation vector `turn`, with barrel."""

    focal_px: float
    centre_px: tuple[float, float]
    eye_mm: tuple[float, float, float]
    turn: tuple[float, float, float] = (0.0, 0.0, 0.0)
    barrel: float = 0.0

    @cached_property
    def _rotation(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array(self.turn))[0] * (1, 1, -1), float)

    def to_px(self, points_mm: ArrayLike) -> Floats:
        seen = (np.asarray(points_mm, float) - self.eye_mm) @ self._rotation.T
        ideal = bent = seen[..., :2] / seen[..., 2:]
        if self.barrel:
            for _ in range(6):
                bent = ideal / (1 + self.barrel * (bent * bent).sum(-1, keepdims=True))
        return np.asarray(bent * self.focal_px + self.centre_px)

    def rays(self, x_px: Floats, y_px: Floats) -> Floats:
        """Directions from the eye, as x, y and z along the first axis. Not of unit length."""
        return np.array(self._rays(x_px, y_px))

    def _rays(self, x_px: Any, y_px: Any) -> list[Any]:
        x, y = (x_px - self.centre_px[0]) / self.focal_px, (y_px - self.centre_px[1]) / self.focal_px
        if self.barrel:
            straighten = 1 + self.barrel * (x * x + y * y)
            x, y = x * straighten, y * straighten
        return [x * a + y * b + c for a, b, c in self._rotation.T.tolist()]

    def to_mm(self, points_px: ArrayLike, height_mm: float = 0.0) -> Floats:
        """Where these pixels lie on the level `height_mm` above the mat."""
        points = np.asarray(points_px, float)
        return np.stack(self._on_level(points[..., 0], points[..., 1], height_mm), -1)

    def level_with(self, point_px: ArrayLike, height_mm: float) -> tuple[Floats, Floats]:
        """Where a pixel lies at that height, and the matrix from a small level step there to pixels."""
        across, down = np.asarray(point_px, float).tolist()
        (x, y), right, below = (self._on_level(across + i, down + j, height_mm) for i, j in _PIXEL)
        a, b, c, d = right[0] - x, below[0] - x, right[1] - y, below[1] - y
        area = a * d - b * c
        return np.array((x, y)), np.array(((d / area, -b / area), (-c / area, a / area)))

    def _on_level(self, x_px: Any, y_px: Any, height_mm: float) -> tuple[Any, Any]:
        """For arrays or, at a tenth of the cost, for plain numbers."""
        x, y, z = self._rays(x_px, y_px)
        reach = (height_mm - self.eye_mm[2]) / z
        return self.eye_mm[0] + x * reach, self.eye_mm[1] + y * reach

    def slant(self, at_mm: ArrayLike, height_mm: float) -> Floats:
        """How far a point there seems to move over the mat for each millimetre that it rises."""
        return np.asarray(np.subtract(at_mm, self.eye_mm[:2]) / (self.eye_mm[2] - height_mm))

    def px_per_mm(self, x_mm: float, y_mm: float, height_mm: float = 0.0) -> float:
        _, steps = self.level_with(self.to_px((x_mm, y_mm, height_mm)), height_mm)
        return float(abs(np.linalg.det(steps)) ** 0.5)
