"""A picture in, a `Reading` out: finder, two witnesses and, on a rig, the fouls."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from vision.finder import BEST_PX, Finder, Spot, distinct
from vision.foreground import Foreground
from vision.fouls import beyond_edge_mm, placed, verdict
from vision.lies import LieReader, Posture
from vision.photo import find_dice
from vision.reading import Die, Picture, Reading
from vision.rig import Rig
from vision.upkeep import Upkeep
from vision.witnesses import Testimony, Witnesses, one_to_a_die

_MOST_SPOTS = 16
_COVER_DICE = 4.0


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
        die_mm = upkeep.follow_dice([one.die() for one in heard if one.presence > 0.9])
        counted = sum(one.presence >= 0.5 for one in heard)
        short = counted < (expect or 0)
        dice: list[Die] = []
        suspects: list[Die] = []
        hidden = False
        for one in heard:
            die = one.die()
            at = die.x, die.y
            posture = self._lies.read(picture, rig.empty, foreground.gain(*at), rig.view, at, die_mm)
            if posture.chances["nothing"] > max(one.presence, 0.5):
                continue
            posture = posture.given_count(counted, expect)
            die = placed(
                die, posture, beyond_edge_mm(rig, die, die_mm), die_mm, off_mat_counts=off_mat_counts
            )
            if one.presence < 0.5 and not (short and _plainly_foul(die, posture)):
                suspects.append(replace(die, lie="flat", sure=False, note=one.die().note))
                continue
            if posture.chances["covered"] > 0.6:
                hidden = True
                die = replace(die, lie="flat", sure=False, note="it is partly hidden")
            dice.append(die)
        if hidden or len(dice) < (expect or 0):
            cover = foreground.cover(np.array([(die.x, die.y) for die in dice]).reshape(-1, 2))
            if cover > _COVER_DICE:
                area = cover * rig.die_mm**2 / 100
                return Reading(
                    tuple(dice), "blocked", f"Something of about {area:.0f} square cm covers dice."
                )
        return verdict(dice, suspects, expect, upkeep.doubt)

    def _hear(self, picture: Picture, rig: Rig, foreground: Foreground) -> list[Testimony]:
        spots = [
            replace(spot, x=spot.x + left, y=spot.y + top)
            for left, top, right, bottom in foreground.boxes()
            for spot in self._finder.find(picture[top:bottom, left:right], BEST_PX / rig.die_px)
        ]
        spots = distinct([spot for spot in spots if foreground.changed_at(spot.x, spot.y)], 0.45)[
            :_MOST_SPOTS
        ]
        # Both witnesses share the finder, so whatever is the size of a die is heard as well.
        strays = foreground.strays(np.array([(spot.x, spot.y) for spot in spots]).reshape(-1, 2))
        spots += [Spot(x, y, rig.die_px, 0.1) for x, y in strays[:4]]
        heard = [self._witnesses.hear(picture, spot, thorough=False) for spot in spots]
        return one_to_a_die([one for one in heard if 0.55 < one.face.size / rig.die_px < 1.8])


def _plainly_foul(die: Die, posture: Posture) -> bool:
    """A die that leans or sits on another looks little like a top face, and is a die all the same."""
    return die.lie in ("stacked", "cocked") and posture.chances[die.lie] > 0.9
