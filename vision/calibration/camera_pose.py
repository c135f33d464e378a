"""Works out where the camera is, and how its lens bends, from the mat's outline."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vision.crops import logarithm
from vision.reading import Picture
from vision.view import Floats, View

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_STATIONS = 14
_OUTWARD = np.repeat([(0, -1), (1, 0), (0, 1), (-1, 0)], _STATIONS, 0)
_SIDEWAYS = _OUTWARD[:, ::-1] * (-1, 1)
_STEP_MM = 0.4


def corners_px(view: View, mat_mm: tuple[float, float]) -> Floats:
    return view.to_px(np.column_stack([_CORNERS * mat_mm, np.zeros(4)]))


class Rim:
    """Short lines across the mat's edge, at stations along each of its four sides."""

    def __init__(self, view: View, mat_mm: tuple[float, float], reach_mm: float = 7.0) -> None:
        along = np.tile(np.linspace(-0.42, 0.42, _STATIONS), 4)[:, None]
        self.stations_mm = (_OUTWARD / 2 + _SIDEWAYS * along) * mat_mm
        self._across_mm = np.arange(-reach_mm, reach_mm + _STEP_MM / 2, _STEP_MM)
        beside = np.linspace(-3, 3, 4)[:, None, None, None] * _SIDEWAYS[:, None]
        points = self.stations_mm[:, None] + self._across_mm[:, None] * _OUTWARD[:, None] + beside
        pixels = view.to_px(np.concatenate([points, np.zeros_like(points[..., :1])], -1))
        self._pixels = pixels.reshape(-1, len(self._across_mm), 2).astype("f4")

    def offsets_mm(self, picture: Picture) -> Floats:
        """How far outside its expected place the edge is at each station; NaN where none shows."""
        samples = cv2.remap(picture, self._pixels, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        profiles = logarithm(samples).reshape(4, len(_OUTWARD), -1, 3).mean(0)
        smooth = cv2.blur(profiles, (4, 1))
        steps = np.linalg.norm(smooth[:, 4:] - smooth[:, :-4], axis=2)
        peak = steps.max(1, keepdims=True)
        near = (abs(np.arange(steps.shape[1]) - steps.argmax(1)[:, None]) <= 3) * steps**4
        offsets = near @ (self._across_mm[2:-2] - _STEP_MM / 2) / (near.sum(1) + 1e-12)
        return np.where(peak[:, 0] > np.maximum(2.5 * np.median(steps, axis=1), 0.06), offsets, np.nan)


def view_from_corners(corners: Floats, mat_mm: tuple[float, float], start: View, *, lens_known: bool) -> View:
    """`start` gives the camera's height and, if that is known, its lens; then the height may change."""
    sides = np.roll(corners, -1, 0) - corners
    lengths = np.hypot(*sides.T)
    looks_wide = lengths[0] + lengths[2] > lengths[1] + lengths[3]
    if mat_mm[0] != mat_mm[1] and looks_wide != (mat_mm[0] > mat_mm[1]):
        corners, sides = np.roll(corners, -1, 0), np.roll(sides, -1, 0)
    focal = start.focal_px if lens_known else lengths.sum() / (2 * sum(mat_mm)) * start.eye_mm[2]
    level = replace(
        start,
        focal_px=focal,
        eye_mm=(0, 0, start.eye_mm[2]),
        turn=(0, 0, math.atan2(sides[0, 1], sides[0, 0])),
    )
    return _fit(level, lambda view: (view.to_mm(corners) - _CORNERS * mat_mm).ravel(), lens_known, 1000)


def snap_to_edges(picture: Picture, view: View, mat_mm: tuple[float, float], *, lens_known: bool) -> View:
    """Refines a view on the mat's edges, whose bow gives the lens's barrel. Unchanged if too few show."""
    for reach_mm in (9.0, 5.0):
        rim = Rim(view, mat_mm, reach_mm)
        offsets = rim.offsets_mm(picture)
        shown = ~np.isnan(offsets)
        if shown.reshape(4, -1).sum(1).min() < _STATIONS // 3:
            break
        stations, outward = rim.stations_mm[shown], _OUTWARD[shown]
        edge = view.to_px(
            np.column_stack([stations + outward * offsets[shown, None], np.zeros(len(stations))])
        )

        def misses(view: View, edge: Floats = edge, at: Floats = stations, out: Floats = outward) -> Floats:
            return np.asarray(((view.to_mm(edge) - at) * out).sum(1))

        view = _fit(view, misses, lens_known, 0.6)
    return view


def edges_show(picture: Picture, view: View, mat_mm: tuple[float, float]) -> bool:
    """Whether all four edges are there, and straight."""
    on_line = abs(Rim(view, mat_mm, 5.0).offsets_mm(picture)) < 1.2
    return bool(on_line.reshape(4, -1).sum(1).min() >= _STATIONS // 3 and on_line.mean() > 0.55)


def _fit(start: View, misses: Callable[[View], Floats], lens_known: bool, outlier_mm: float) -> View:
    """Gauss-Newton, with misses beyond `outlier_mm` counting for less and less."""

    def moved(by: Floats) -> View:
        x, y, z = start.eye_mm
        tip, roll, spin = (np.array(start.turn) + by[:3] / 300).tolist()
        across, down, zoom, barrel = by[3:].tolist()
        view = replace(start, eye_mm=(x + across, y + down, z + zoom * lens_known), turn=(tip, roll, spin))
        if lens_known:
            return view
        return replace(view, focal_px=start.focal_px * (1 + zoom / 300), barrel=start.barrel + barrel / 50)

    by = np.zeros(7)
    # Four corners alone cannot tell barrel from zoom, so barrel is held back a little.
    restraint = np.diag([1e-4] * 6 + [0.05])
    for _ in range(10):
        miss = misses(moved(by))
        slope = np.column_stack([(misses(moved(by + nudge * 0.01)) - miss) / 0.01 for nudge in np.eye(7)])
        weighted = slope.T / (1 + (miss / max(outlier_mm, float(np.median(abs(miss))) * 2)) ** 2)
        by -= np.linalg.solve(weighted @ slope + restraint, weighted @ miss + restraint @ by)
    return moved(by)
