"""Measures a die as if it lay flat on the mat."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from vision.faces.detection import Detection
from vision.faces.face_net import LOGO
from vision.view import View

_Positive = Annotated[float, Meta(gt=0)]


class Measure(Struct, frozen=True, array_like=True):
    """A die at `x`, `y` in the picture. The pairs are steps in the picture, in the die's own size.

    `span_mm` is how far the pips lie from their centre. It is good to about 0.5%, the face only to 2%.
    `tip` is how far the die's rise is from what the view gives for a flat one, to within about `tip_error`.
    `shadow` is where its shadow falls, if that was measured.
    """

    x: float
    y: float
    value: int
    face_mm: _Positive
    span_mm: _Positive | None
    tip: tuple[float, float]
    tip_error: float
    shadow: tuple[float, float] | None = None

    def span_ratio(self, spans_mm: dict[int, float]) -> float | None:
        """The log of how much wider apart than usual the pips are: a raised die is nearer the camera."""
        usual = spans_mm.get(self.value)
        return math.log(self.span_mm / usual) if self.span_mm and usual else None


def measure(view: View, die_mm: float, found: Detection) -> Measure:
    face, span_mm = found.face, None
    at_mm, steps = view.level_with((face.x, face.y), die_mm)
    if found.pips and found.agreed and face.value > 1 and not found.pips.by_rims:
        pips_mm = np.linalg.solve(steps, face.sides @ found.pips.pips.T / 2)
        span_mm = float(np.sqrt(pips_mm.var(1).sum()))
    a, b, c, d = steps.ravel().tolist()
    px_per_mm = (math.hypot(a + d, c - b) + math.hypot(a - d, c + b)) / 2
    across, down = (face.rise - steps @ view.slant(at_mm, die_mm) / px_per_mm).tolist()
    return Measure(
        face.x,
        face.y,
        LOGO if found.has_logo else face.value,
        face.size / px_per_mm,
        span_mm,
        (across, down),
        face.rise_error,
    )


def usual_face_mm(dice: Sequence[Measure]) -> float:
    return median(die.face_mm for die in dice)


def usual_spans_mm(dice: Sequence[Measure]) -> dict[int, float]:
    spans = defaultdict(list)
    for die in dice:
        if die.span_mm:
            spans[die.value].append(die.span_mm)
    return {value: median(found) for value, found in sorted(spans.items())}
