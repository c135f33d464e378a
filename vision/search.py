"""Finds the dice in a rig's picture, looking only where it differs from the empty mat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.finder import BEST_PX, Finder, Spot, distinct
from vision.foreground import Box, Foreground
from vision.gauge import gauge
from vision.reading import Die, Picture
from vision.rig import Rig
from vision.view import Floats
from vision.witnesses import SURELY_A_DIE, Testimony, Witnesses, one_to_a_die

_MOST_SPOTS, _MOST_STRAYS = 16, 4


class Search:
    """A glass stands in view all night. Once every die has been found elsewhere, it is known for clutter,
    and is not searched again until something about it changes.
    """

    def __init__(self, finder: Finder, witnesses: Witnesses) -> None:
        self._finder, self._witnesses = finder, witnesses
        self._clutter: list[Box] = []
        self._clutter_seen: Foreground | None = None

    def find_dice(
        self, picture: Picture, rig: Rig, foreground: Foreground, expect: int | None
    ) -> list[Testimony]:
        """Likeliest first."""
        boxes = foreground.boxes()
        spots = self._spots(picture, rig, foreground, boxes)
        heard = [_recognised(one, rig) for one in self._witnesses.hear(picture, spots, thorough=False)]
        heard = one_to_a_die([one for one in heard if 0.55 < one.face.size / rig.die_px < 1.8])
        tops = [one.face for one in heard if one.presence > SURELY_A_DIE]
        if len(tops) == expect:
            faces = [one.face for one in heard]
            self._clutter = [box for box in boxes if not any(box.holds(at.x, at.y) for at in faces)]
            self._clutter_seen = foreground
        return [one for one in heard if not any(_side_of(top, one.face, rig) for top in tops)]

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
        # Both witnesses share the finder, so whatever is the size of a die is heard as well.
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


def _recognised(one: Testimony, rig: Rig) -> Testimony:
    """Pips with just the span of the bar's own dice settle the finder's doubts, and the net's lesser ones."""
    if (one.presence > 0.98 and one.convinced) or not one.agreed:
        return one
    swell = gauge(rig.view, rig.die_mm, one).swell(rig.spans_mm)
    if swell is None or abs(swell) >= 0.03:
        return one
    score = max(one.face.score, 0.97) if one.face.score > 0.5 else one.face.score
    return replace(one, found=max(one.found, 0.97), face=replace(one.face, score=score))


def _side_of(top: Spot, other: Spot, rig: Rig) -> bool:
    """Far from the camera a die's side looks much like a top: it is toward the camera, and too near."""
    if other is top or not top.overlaps(other, 1):
        return False
    here, there = rig.view.to_mm(places([top, other]), rig.die_mm)
    slant = (rig.view.eye_mm[:2] - here) / rig.view.eye_mm[2]
    step = (there - here) / (top.size / rig.view.px_per_mm(here[0], here[1], rig.die_mm))
    return bool(step @ slant > 0.25 and np.hypot(*step) < 0.9)
