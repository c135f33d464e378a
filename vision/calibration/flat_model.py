"""How flat dice measure at each place on one table, where that differs from what its geometry gives.

It takes up whatever the nets misjudge steadily here: round corners, a black shadow, a lens.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.calibration.measure import Measure, usual_spans_mm
from vision.view import Floats

# Of the tip (two), the log of the size, and the shadow (two): the usual miss of one die; how far the
# table is likely to be from its geometry; and how far play may move it from its calibration.
_MISS = np.array([0.04, 0.04, 0.02, 0.1, 0.1])
_LIKELY = np.array([0.08, 0.08, 0.015, 0.5, 0.5])
_BOUND = np.array([0.07, 0.07, 0.02, 0.3, 0.3])
_SPAN_BOUND, _SPREAD_BOUND = 0.015, 1.6
_UNPROVEN_SPREAD, _LEAST_SPREAD = 0.1, 0.025
_ENOUGH_DICE = 5


@dataclass(frozen=True)
class Expected:
    tip: Floats
    growth: float
    shadow: Floats


@dataclass(frozen=True)
class FlatModel:
    """Each measure is a plane over the picture. `tip_spread` is the median miss of a flat die's tip."""

    size: tuple[int, int]
    planes: Floats
    tip_spread: float
    spans_mm: dict[int, float]

    def at(self, x: float, y: float) -> Expected:
        values = _terms(self.size, x, y) @ self.planes
        return Expected(values[:2], float(values[2]), values[3:])


def _terms(size: tuple[int, int], x: float, y: float) -> list[float]:
    return [1, (2 * x - size[0]) / max(size), (2 * y - size[1]) / max(size)]


def _fit(size: tuple[int, int], face_mm: float, dice: Sequence[Measure]) -> tuple[Floats, float]:
    """Ridge regression, in which a die that misses by far counts for little."""
    terms = np.array([_terms(size, die.x, die.y) for die in dice])
    values = np.array([(*die.tip, math.log(die.face_mm / face_mm), *(die.shadow or (0, 0))) for die in dice])
    known = np.ones_like(values)
    known[:, 3:] = [[die.shadow is not None] for die in dice]
    misses = values - np.median(values, axis=0)
    restraint = (_MISS / _LIKELY)[:, None, None] ** 2 * np.diag([0.2, 1, 1])
    for _ in range(4):
        weights = known / (1 + (misses / np.maximum(2 * _MISS, 2 * np.median(abs(misses), axis=0))) ** 2) ** 2
        weighted = terms.T * weights.T[:, None]
        planes = np.linalg.solve(weighted @ terms + restraint, weighted @ values.T[..., None])[..., 0].T
        misses = values - terms @ planes
    # A fit flatters the few dice that it was made from.
    spread = float(np.median(np.hypot(*misses[:, :2].T))) * (1 + 3 / len(dice))
    return planes, max(spread, _LEAST_SPREAD)


def flat_model(
    size: tuple[int, int],
    face_mm: float,
    spans_mm: dict[int, float],
    calibrated: Sequence[Measure],
    played: Sequence[Measure],
) -> FlatModel:
    """Dice from play refine the calibration's, within bounds. An old calibration has none, and no bounds."""
    model = FlatModel(size, np.zeros((3, len(_MISS))), _UNPROVEN_SPREAD, spans_mm)
    if calibrated:
        model = FlatModel(size, *_fit(size, face_mm, calibrated), spans_mm)
    if len(played) < _ENOUGH_DICE:
        return model
    planes, spread = _fit(size, face_mm, [*calibrated, *played])
    spans = usual_spans_mm([*calibrated, *played])
    if not calibrated:
        return FlatModel(size, planes, spread, spans_mm | spans)
    moved = planes - model.planes
    # The sum of a plane's terms is the most that it moves anywhere in the picture.
    moved *= np.minimum(1, _BOUND / (abs(moved).sum(0) + 1e-9))
    for value, usual in spans_mm.items():
        spans[value] = usual * float(
            np.clip(spans.get(value, usual) / usual, 1 - _SPAN_BOUND, 1 + _SPAN_BOUND)
        )
    spread = float(np.clip(spread, model.tip_spread / _SPREAD_BOUND, model.tip_spread * _SPREAD_BOUND))
    return replace(model, planes=model.planes + moved, tip_spread=spread, spans_mm=spans)
