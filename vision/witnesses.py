"""Hears both witnesses on each spot, and says how sure their word is."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.faces import Face, FaceReader
from vision.finder import Spot
from vision.pips import PipFit, fit_pips
from vision.reading import Die, Picture

SURE = 0.97
# Less likely than this to be a die, a spot is not worth a doubt.
NEGLIGIBLE = 0.12
MORE_VIEWS = (-1.0, 1.12, -0.9, 1.0)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@dataclass(frozen=True)
class Testimony:
    """What the finder, the face net and the pip fit say of one spot."""

    found: float
    face: Face
    pips: PipFit | None

    @property
    def agreed(self) -> bool:
        return self.pips is not None and self.pips.value == self.face.value

    @property
    def presence(self) -> float:
        """The chance that this is a die's top face."""
        return _chance(
            _log_odds(self.found) + 0.6 * _log_odds(self.face.score) + (0.5 if self.agreed else -1)
        )

    @property
    def confidence(self) -> float:
        """The chance that the value is right. The net alone is overconfident, so its odds are discounted."""
        odds = 0.8 * _log_odds(float(self.face.chances.max()))
        if self.pips is None:
            return _chance(odds - 2)
        weight = min(max(self.pips.margin * 2, 0), 1)
        return _chance(odds + 2 * weight if self.agreed else min(odds - 2, 5) - 6 * weight)

    def die(self) -> Die:
        face, note = self.face, ""
        if self.presence < 0.85:
            note = f"only {self.presence:.0%} likely to be a die"
        elif self.confidence < SURE:
            pips = f"the pips fit a {self.pips.value}" if self.pips else "the pips fit no face"
            note = f"it looks {face.chances.max():.0%} like a {face.value}, and {pips}"
        return Die(face.x, face.y, face.value, self.confidence, face.size, sure=not note, note=note)


class Witnesses:
    def __init__(self) -> None:
        self._faces = FaceReader()

    def glance(self, picture: Picture, spot: Spot) -> Face:
        return self._faces.read(picture, spot)

    def hear(self, picture: Picture, spot: Spot, *, thorough: bool) -> Testimony:
        """One look is enough where all agree, unless `thorough`; otherwise re-centre and take four more."""
        face = self.glance(picture, spot)
        if face.score < 0.01 and spot.score < 0.5:
            return Testimony(spot.score, face, None)
        if not thorough:
            heard = Testimony(spot.score, face, fit_pips(picture, face))
            if heard.agreed and min(heard.presence, heard.confidence) > 0.995:
                return heard
        centred = face if face.score > 0.3 else spot
        face = self._faces.read(picture, centred, MORE_VIEWS)
        if face.score < 0.3:
            face = replace(face, x=centred.x, y=centred.y, size=centred.size)
        return Testimony(spot.score, face, fit_pips(picture, face))


def one_to_a_die(heard: list[Testimony]) -> list[Testimony]:
    """Top faces cannot overlap, so of those that do, the likeliest stands."""
    kept: list[Testimony] = []
    for one in sorted(heard, key=lambda one: -one.presence):
        if one.presence >= NEGLIGIBLE and not any(_overlap(other.face, one.face) for other in kept):
            kept.append(one)
    return kept


def _overlap(face: Face, other: Face) -> bool:
    apart = np.linalg.solve(face.sides, (other.x - face.x, other.y - face.y))
    return bool(np.abs(apart).max() < 0.68) or face.overlaps(other, 0.4)
