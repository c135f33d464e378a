"""Finds the dice in a rig's picture, looking only where it differs from the empty mat."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.calibration.measure import Measure, measure
from vision.faces.detection import SURELY_A_DIE, Detection, Detector, without_overlaps
from vision.faces.finder import BEST_PX, Finder, Spot, distinct
from vision.foreground import Box, Foreground
from vision.reading import Die, Picture
from vision.rig import Rig
from vision.view import Floats

_MOST_SPOTS, _MOST_STRAYS = 24, 4
# With every die accounted for, a spot less likely than this is clutter.
_BESIDE_A_FULL_COUNT = 0.35


class Search:
    """A glass stands in view all night. Once every die has been found elsewhere, it is known for clutter,
    and is not searched again until something about it changes.
    """

    def __init__(self, finder: Finder, detector: Detector) -> None:
        self._finder, self._detector = finder, detector
        self.forget()

    def forget(self) -> None:
        self._clutter: list[Box] = []
        self._clutter_seen: Foreground | None = None

    def find_dice(
        self, picture: Picture, rig: Rig, foreground: Foreground, expect: int | None
    ) -> list[tuple[Detection, Measure]]:
        """Likeliest first."""
        boxes = foreground.boxes()
        spots = self._spots(picture, rig, foreground, boxes)
        found = self._detector.examine(picture, spots, thorough=False, logos=rig.logos)
        found = [one for one in found if one.presence > 0.01 and _of_a_size(one, rig)]
        measures = {id(one.face): measure(rig.view, rig.die_mm, one) for one in found}
        found = without_overlaps([_recognised(one, measures[id(one.face)], rig) for one in found])
        tops = [one.face for one in found if one.presence > SURELY_A_DIE]
        if len(tops) == expect:
            faces = [one.face for one in found]
            self._clutter = [box for box in boxes if not any(box.holds(at.x, at.y) for at in faces)]
            self._clutter_seen = foreground
        found = [one for one in found if not any(_side_of(top, one.face, rig) for top in tops)]
        if expect and sum(one.counts and not one.strange_logo for one in found) >= expect:
            found = [
                one for one in found if one.presence >= (0.99 if one.strange_logo else _BESIDE_A_FULL_COUNT)
            ]
        if len(found) == expect:
            found = [replace(one, expected=True) for one in found]
        return [(one, measures[id(one.face)]) for one in found]

    def _spots(self, picture: Picture, rig: Rig, foreground: Foreground, boxes: list[Box]) -> list[Spot]:
        clutter = self._unchanged_clutter(foreground, boxes)
        spots = [
            replace(spot, x=spot.x + box.left, y=spot.y + box.top)
            for box in boxes
            if box not in clutter
            for spot in self._finder.find(box.cut_from(picture), BEST_PX / rig.die_px)
        ]
        spots = [spot for spot in spots if foreground.changed_at(spot.x, spot.y)]
        spots = distinct(spots, 0.45)[:_MOST_SPOTS]
        # Both witnesses share the finder, so whatever is the size of a die is examined as well.
        strays = [at for at in foreground.strays(places(spots)) if not any(b.holds(*at) for b in clutter)]
        return spots + [Spot(x, y, rig.die_px, 0.3) for x, y in strays[:_MOST_STRAYS]]

    def _unchanged_clutter(self, foreground: Foreground, boxes: list[Box]) -> list[Box]:
        earlier = self._clutter_seen
        known = [box for box in boxes if any(box.is_much_like(old) for old in self._clutter)]
        if not known or earlier is None or earlier.backdrop is not foreground.backdrop:
            return []
        news = foreground.since(earlier)
        return [box for box in known if not news.changed_in(box)]


def places(things: Sequence[Die | Spot]) -> Floats:
    return np.array([(thing.x, thing.y) for thing in things]).reshape(-1, 2)


def _of_a_size(one: Detection, rig: Rig) -> bool:
    """Other dice may be thrown at any time, but a lettered thing of another size is a bottle's cap."""
    return abs(math.log(one.face.size / rig.die_px)) < (0.28 if one.strange_logo else 0.6)


def _recognised(one: Detection, die: Measure, rig: Rig) -> Detection:
    """Pips with just the span of the bar's own dice are a third witness."""
    wider = die.span_ratio(rig.flat_model.spans_mm)
    return replace(one, familiar=True) if wider is not None and abs(wider) < 0.03 else one


def _side_of(top: Spot, other: Spot, rig: Rig) -> bool:
    """Far from the camera a die's side looks much like a top: it is toward the camera, and too near."""
    if other is top or not top.overlaps(other, 1):
        return False
    here, there = rig.view.to_mm(places([top, other]), rig.die_mm)
    slant = (rig.view.eye_mm[:2] - here) / rig.view.eye_mm[2]
    step = (there - here) / (top.size / rig.view.px_per_mm(here[0], here[1], rig.die_mm))
    return bool(step @ slant > 0.25 and np.hypot(*step) < 0.9)
