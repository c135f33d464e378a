"""Measures dice in millimetres, as if they lay flat, and compares them with the bar's own."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from vision.view import View
from vision.witnesses import Testimony


@dataclass(frozen=True)
class Gauged:
    """`span_mm` is how far the pips lie from their centre. It is good to about 0.5%, the face only to 3%."""

    value: int
    face_mm: float
    span_mm: float | None

    def swell(self, spans_mm: dict[int, float]) -> float | None:
        """By what share the pips are wider apart than usual: a raised die is nearer the camera."""
        usual = spans_mm.get(self.value)
        return math.log(self.span_mm / usual) if self.span_mm and usual else None


def gauge(view: View, die_mm: float, heard: Testimony) -> Gauged:
    face, span_mm = heard.face, None
    _, steps = view.level_with((face.x, face.y), die_mm)
    if heard.pips and heard.agreed and face.value > 1:
        pips_mm = np.linalg.solve(steps, face.sides @ heard.pips.pips.T / 2)
        span_mm = float(np.sqrt(pips_mm.var(1).sum()))
    return Gauged(face.value, face.size / float(np.linalg.norm(steps, 2)), span_mm)


def usual_face_mm(dice: Sequence[Gauged]) -> float:
    return median(die.face_mm for die in dice)


def usual_spans_mm(dice: Sequence[Gauged]) -> dict[int, float]:
    spans = defaultdict(list)
    for die in dice:
        if die.span_mm:
            spans[die.value].append(die.span_mm)
    return {value: median(found) for value, found in sorted(spans.items())}
