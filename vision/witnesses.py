"""Hears both witnesses on each spot, and says how sure their word is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.faces import Face, FaceReader
from vision.finder import Spot
from vision.pips import PipFit, fit_pips
from vision.reading import Die, Picture
from vision.view import Floats

SURE, SURE_ALONE, SURELY_A_DIE = 0.96, 0.99, 0.85
# Less likely than this to be a die, a spot is not worth a doubt.
NEGLIGIBLE = 0.15
_CONVINCED = 0.8
MORE_VIEWS = (-1.0, 1.12, -0.9, 1.0)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@dataclass(frozen=True)
class Testimony:
    """What the finder, the face net and the pip fit say of one spot.

    `rival` is another value that they gave, just as surely, for the same die cut a little to one side.
    """

    found: float
    face: Face
    pips: PipFit | None
    rival: int | None = None

    @property
    def agreed(self) -> bool:
        return self.pips is not None and self.pips.value == self.face.value

    @cached_property
    def presence(self) -> float:
        """The chance that this is a die's top face. A clean pattern counts; one or two dots less so."""
        pattern = self.pips.weight * (2.4 if self.pips.value > 2 else 1.2) if self.pips and self.agreed else 0
        return _chance(_log_odds(self.found) + 1.2 * _log_odds(self.face.score) + pattern - 1.5)

    @property
    def convinced(self) -> bool:
        """Whether the net by itself takes it for that face of a die. A plug's holes fit a two as well."""
        return bool(self.face.score * self.face.chances.max() >= _CONVINCED)

    @property
    def counts(self) -> bool:
        return self.presence >= 0.5

    @cached_property
    def chances(self) -> Floats:
        """Of one to six, on both witnesses' word. The net alone is overconfident, so it is discounted."""
        odds = np.maximum(self.face.chances, 1e-4) ** 0.8
        if self.pips:
            odds[self.pips.value - 1] *= math.exp(self.pips.weight * (3.2 if self.agreed else 4.5))
        return np.asarray(odds / odds.sum())

    def die(self) -> Die:
        face, note, confidence = self.face, "", float(self.chances.max())
        if self.pips and not self.agreed:
            confidence = min(confidence, 1 - self.pips.weight / 5)
        if self.presence < SURELY_A_DIE:
            note = f"it is only {self.presence:.0%} likely to be a die"
        elif self.rival:
            confidence, note = min(confidence, 0.6), f"it also reads as a {self.rival}"
        elif not self.convinced:
            confidence, note = min(confidence, SURE - 0.01), f"it looks only somewhat like a {face.value}"
        elif confidence < (SURE if self.agreed else SURE_ALONE):
            pips = f"the pips fit a {self.pips.value}" if self.pips else "the pips fit no face"
            note = f"it looks {face.chances.max():.0%} like a {face.value}, and {pips}"
        return Die(
            face.x, face.y, int(self.chances.argmax()) + 1, confidence, face.size, sure=not note, note=note
        )


class Witnesses:
    def __init__(self) -> None:
        self._faces = FaceReader()

    def glance(self, picture: Picture, spots: Sequence[Spot]) -> list[Face]:
        return self._faces.read(picture, spots)

    def hear(self, picture: Picture, spots: Sequence[Spot], *, thorough: bool) -> list[Testimony]:
        """One look is enough where all agree, unless `thorough`; otherwise re-centre and take four more.

        Every spot passes the net before any is fitted, so that each stage keeps the processor's cache.
        """
        faces = zip(spots, self.glance(picture, spots), strict=True)
        return [self._settle(picture, spot, face, thorough) for spot, face in faces]

    def _settle(self, picture: Picture, spot: Spot, face: Face, thorough: bool) -> Testimony:
        if face.score < 0.05 and spot.score < 0.5:
            return Testimony(spot.score, face, None)
        if not thorough:
            heard = Testimony(spot.score, face, fit_pips(picture, face))
            if heard.agreed and min(heard.presence, heard.chances.max()) > 0.98 and heard.convinced:
                return heard
        centred = face if face.score > 0.3 else spot
        (face,) = self._faces.read(picture, [centred], MORE_VIEWS)
        if face.score < 0.3:
            face = replace(face, x=centred.x, y=centred.y, size=centred.size)
        return Testimony(spot.score, face, fit_pips(picture, face))


def one_to_a_die(heard: list[Testimony]) -> list[Testimony]:
    """Top faces cannot overlap, so of those that do, the likeliest stands."""
    kept: list[Testimony] = []
    for one in sorted(heard, key=lambda one: -one.presence):
        place = next((n for n, other in enumerate(kept) if _overlap(other.face, one.face)), None)
        if place is None and one.presence >= NEGLIGIBLE:
            kept.append(one)
        elif place is not None and _contradicts(one, kept[place]):
            kept[place] = replace(kept[place], rival=one.face.value)
    return kept


def _contradicts(one: Testimony, likelier: Testimony) -> bool:
    """A cut across a die's edge can take a pip of its side for one of the top's."""
    same_face = one.face.overlaps(likelier.face, 0.45)
    return same_face and one.face.value != likelier.face.value and one.die().sure


def _overlap(face: Face, other: Face) -> bool:
    if not face.overlaps(other, 1.2):
        return False
    apart = np.linalg.solve(face.sides, (other.x - face.x, other.y - face.y))
    return bool(np.abs(apart).max() < 0.68) or face.overlaps(other, 0.4)
