"""A picture in, a `Reading` out: finder, two witnesses and, on a rig, the fouls."""

from dataclasses import replace
from functools import cached_property

from vision.finder import Finder
from vision.foreground import Foreground
from vision.fouls import beyond_edge_mm, given_count, given_swells, placed, plainly_foul, verdict
from vision.gauge import gauge
from vision.lies import LieReader, Posture
from vision.photo import find_dice
from vision.reading import Die, Picture, Reading
from vision.rig import Rig
from vision.search import Search, places
from vision.upkeep import Upkeep
from vision.witnesses import SURELY_A_DIE, Testimony, Witnesses

_COVER_DICE = 4.0
# With every die accounted for, a spot less likely than this is clutter.
_BESIDE_A_FULL_COUNT = 0.35
_HIDDEN = "it is partly hidden"


class Reader:
    """Reads any photo of dice or, given a rig, that rig's pictures. One reader serves one thread.

    With a rig it has a memory: it follows a mat that was moved, and learns new dice.
    """

    def __init__(self, rig: Rig | None = None) -> None:
        self._finder, self._witnesses = Finder(), Witnesses()
        self._search = Search(self._finder, self._witnesses)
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
        dice: list[Die] = []
        suspects: list[Die] = []
        for one in find_dice(picture, self._finder, self._witnesses):
            # With no rig to know the dice's size by, pips alone do not outvote the net.
            (dice if one.counts and one.face.score >= 0.5 else suspects).append(one.die())
        return verdict(dice, suspects, expect)

    def _read_rig(
        self, upkeep: Upkeep, picture: Picture, expect: int | None, off_mat_counts: bool
    ) -> Reading:
        upkeep.follow_mat(picture)
        rig, foreground = upkeep.rig, upkeep.backdrop.compare(picture)
        heard = self._search.find_dice(picture, rig, foreground, expect)
        counted = sum(one.counts for one in heard)
        if expect and counted >= expect:
            heard = [one for one in heard if one.presence >= _BESIDE_A_FULL_COUNT]
        gauged = [gauge(rig.view, rig.die_mm, one) for one in heard]
        die_mm = upkeep.follow_dice(gauged[: sum(one.presence > SURELY_A_DIE for one in heard)])

        seen = self._lies.read(picture, rig, foreground, [one.face for one in heard], die_mm)
        swells = [die.swell(rig.spans_mm) for die in gauged]
        weighed = given_swells([given_count(posture, counted, expect) for posture in seen], swells, rig)
        lying = [
            (one, posture)
            for one, alone, posture in zip(heard, seen, weighed, strict=True)
            if alone.chances["nothing"] <= max(one.presence, 0.5)
        ]
        dice, suspects = _placed(lying, rig, die_mm, counted < (expect or 0), off_mat_counts)
        return _blocked(dice, rig, foreground, expect) or verdict(dice, suspects, expect, upkeep.doubt)


def _placed(
    lying: list[tuple[Testimony, Posture]], rig: Rig, die_mm: float, short: bool, off_mat_counts: bool
) -> tuple[list[Die], list[Die]]:
    """The dice, each with its lie, and the suspects that are not counted."""
    dice, suspects = [], []
    for one, posture in lying:
        die = one.die()
        laid = placed(die, posture, beyond_edge_mm(rig, die, die_mm), die_mm, off_mat_counts=off_mat_counts)
        if not one.counts and not (short and plainly_foul(laid, posture)):
            suspects.append(die)
        else:
            dice.append(replace(die, sure=False, note=_HIDDEN) if posture.chances["covered"] > 0.6 else laid)
    return dice, suspects


def _blocked(dice: list[Die], rig: Rig, foreground: Foreground, expect: int | None) -> Reading | None:
    """A stack explains a short count; otherwise something large may."""
    short = len(dice) < (expect or 0) and all(die.lie != "stacked" for die in dice)
    if not short and all(die.note != _HIDDEN for die in dice):
        return None
    cover = foreground.cover(places(dice))
    reason = f"Something of about {cover * rig.die_mm**2 / 100:.0f} square cm covers dice."
    return Reading(tuple(dice), "blocked", reason) if cover > _COVER_DICE else None
