"""A picture in, a `Reading` out: finder, two witnesses and, on a rig, the fouls."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from vision.finder import BEST_PX, Finder, Spot, distinct
from vision.foreground import Foreground
from vision.fouls import beyond_edge_mm, given_count, given_swell, placed, verdict
from vision.gauge import gauge
from vision.lies import LieReader, Posture
from vision.photo import find_dice
from vision.reading import Die, Picture, Reading
from vision.rig import Rig
from vision.upkeep import Upkeep
from vision.view import Floats
from vision.witnesses import SURELY_A_DIE, Testimony, Witnesses, one_to_a_die

_MOST_SPOTS = 16
_COVER_DICE = 4.0
# With every die accounted for, a spot less likely than this is clutter.
_BESIDE_A_FULL_COUNT = 0.35


class Reader:
    """Reads any photo of dice or, given a rig, that rig's pictures. One reader serves one thread.

    With a rig it has a memory: it follows a mat that was moved, and learns new dice.
    """

    def __init__(self, rig: Rig | None = None) -> None:
        self._finder, self._witnesses = Finder(), Witnesses()
        self._upkeep = Upkeep(rig) if rig else None

    @cached_property
    def _lies(self) -> LieReader:
        return LieReader()

    @property
    def rig(self) -> Rig | None:
        return self._upkeep.rig if self._upkeep else None

    @property
    def settled(self) -> bool:
        """False from a move of the mat until it is seen empty, and while dice are being learned."""
        return not (self._upkeep and self._upkeep.doubt)

    def learn_dice(self) -> None:
        if self._upkeep:
            self._upkeep.learn_dice()

    def see_empty(self, picture: Picture) -> None:
        """Shows the reader the mat at rest with no dice on it."""
        if self._upkeep:
            self._upkeep.see_empty(picture)

    def read(self, picture: Picture, expect: int | None = None, off_mat_counts: bool = False) -> Reading:
        """Without `expect`, any number of dice is fair."""
        if self._upkeep:
            return self._read_rig(self._upkeep, picture, expect, off_mat_counts)
        heard = find_dice(picture, self._finder, self._witnesses)
        dice, suspects = (
            [one.die() for one in heard if (one.presence >= 0.5) == counts] for counts in (True, False)
        )
        return verdict(dice, suspects, expect)

    def _read_rig(
        self, upkeep: Upkeep, picture: Picture, expect: int | None, off_mat_counts: bool
    ) -> Reading:
        upkeep.follow_mat(picture)
        rig, foreground = upkeep.rig, upkeep.backdrop.compare(picture)
        heard = self._hear(picture, rig, foreground)
        gauged = [gauge(rig.view, rig.die_mm, one) for one in heard]
        die_mm = upkeep.follow_dice(gauged[: sum(one.presence > SURELY_A_DIE for one in heard)])
        swells = [die.swell(rig.spans_mm) for die in gauged]
        counted = sum(one.presence >= 0.5 for one in heard)
        short = counted < (expect or 0)
        dice: list[Die] = []
        suspects: list[Die] = []
        hidden = False
        for index, one in enumerate(heard):
            die = one.die()
            at = die.x, die.y
            if expect and not short and one.presence < _BESIDE_A_FULL_COUNT:
                continue
            posture = self._lies.read(picture, rig.empty, foreground.gain(*at), rig.view, at, die_mm)
            if posture.chances["nothing"] > max(one.presence, 0.5):
                continue
            others = [swell for swell in swells[:index] + swells[index + 1 :] if swell is not None]
            posture = given_swell(given_count(posture, counted, expect), swells[index], others, rig)
            beyond_mm = beyond_edge_mm(rig, die, die_mm)
            lying = placed(die, posture, beyond_mm, die_mm, off_mat_counts=off_mat_counts)
            if one.presence < 0.5 and not (short and _plainly_foul(lying, posture)):
                suspects.append(die)
            elif posture.chances["covered"] > 0.6:
                hidden = True
                dice.append(replace(die, sure=False, note="it is partly hidden"))
            else:
                dice.append(lying)
        if hidden or len(dice) < (expect or 0):
            cover = foreground.cover(_places(dice))
            if cover > _COVER_DICE and (hidden or all(die.lie != "stacked" for die in dice)):
                area = cover * rig.die_mm**2 / 100
                return Reading(
                    tuple(dice), "blocked", f"Something of about {area:.0f} square cm covers dice."
                )
        return verdict(dice, suspects, expect, upkeep.doubt)

    def _hear(self, picture: Picture, rig: Rig, foreground: Foreground) -> list[Testimony]:
        """Likeliest first."""
        spots = [
            replace(spot, x=spot.x + left, y=spot.y + top)
            for left, top, right, bottom in foreground.boxes()
            for spot in self._finder.find(picture[top:bottom, left:right], BEST_PX / rig.die_px)
        ]
        spots = [spot for spot in spots if foreground.changed_at(spot.x, spot.y)]
        spots = distinct(spots, 0.45)[:_MOST_SPOTS]
        # Both witnesses share the finder, so whatever is the size of a die is heard as well.
        spots += [Spot(x, y, rig.die_px, 0.3) for x, y in foreground.strays(_places(spots))[:4]]
        heard = [_recognised(self._witnesses.hear(picture, spot, thorough=False), rig) for spot in spots]
        heard = one_to_a_die([one for one in heard if 0.55 < one.face.size / rig.die_px < 1.8])
        tops = [one.face for one in heard if one.presence > SURELY_A_DIE]
        return [one for one in heard if not any(_side_of(top, one.face, rig) for top in tops)]


def _recognised(one: Testimony, rig: Rig) -> Testimony:
    """Pips with just the span of the bar's own dice settle any doubt that the finder had."""
    if one.presence > 0.98 or (swell := gauge(rig.view, rig.die_mm, one).swell(rig.spans_mm)) is None:
        return one
    return replace(one, found=max(one.found, 0.97)) if abs(swell) < 0.03 else one


def _places(things: Sequence[Die | Spot]) -> Floats:
    return np.array([(thing.x, thing.y) for thing in things]).reshape(-1, 2)


def _side_of(top: Spot, other: Spot, rig: Rig) -> bool:
    """Far from the camera a die's side looks much like a top: it is toward the camera, and too near."""
    if other is top or not top.overlaps(other, 1):
        return False
    here, there = rig.view.to_mm(_places([top, other]), rig.die_mm)
    slant = (rig.view.eye_mm[:2] - here) / rig.view.eye_mm[2]
    step = (there - here) / (top.size / rig.view.px_per_mm(here[0], here[1], rig.die_mm))
    return bool(step @ slant > 0.25 and np.hypot(*step) < 0.9)


def _plainly_foul(die: Die, posture: Posture) -> bool:
    """A die that leans or sits on another looks little like a top face, and is a die all the same."""
    return die.lie in ("stacked", "cocked") and posture.chances[die.lie] > 0.9
