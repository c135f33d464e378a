"""Finds the dice in any photo, at whatever scale they are."""

import math

import cv2
import numpy as np

from vision.finder import BEST_PX, SMALLEST_PX, Finder, Spot, distinct
from vision.reading import Picture
from vision.witnesses import Testimony, Witnesses, one_to_a_die

_COARSEST_PX, _USUALLY_FINEST_PX, _SCALE_STEP = 56, 1000, 1.65
_SMALLEST_DIE_PX = 20
_MOST_SPOTS = 60


def find_dice(picture: Picture, finder: Finder, witnesses: Witnesses) -> list[Testimony]:
    size = _common_size(picture, finder, witnesses)
    if size is None:
        return []
    spots = [spot for wanted in (0.8, 1.0, 1.3) for spot in _find(picture, finder, BEST_PX * wanted / size)]
    # Where the scales differ over a die's centre, each of their places is heard.
    places = distinct(spots, 0.45)
    places += [spot for spot in distinct(spots, 0.2) if spot.score > 0.25 and spot not in places]
    seconded = [_seconded(spot, spots) for spot in places[:_MOST_SPOTS]]
    heard = witnesses.hear(picture, seconded, thorough=True)
    # Dice in one throw are much of a size; an odd one must be beyond doubt.
    return one_to_a_die(
        [
            one
            for one in heard
            if abs(math.log(one.face.size / size)) < (0.85 if one.agreed and one.presence > 0.97 else 0.45)
        ]
    )


def _find(picture: Picture, finder: Finder, scale: float) -> list[Spot]:
    # A margin lets the finder see dice at the very edge, and in a picture that one die fills.
    margin = round(8 / scale)
    framed = np.asarray(
        cv2.copyMakeBorder(picture, margin, margin, margin, margin, cv2.BORDER_REPLICATE), np.uint8
    )
    return [Spot(s.x - margin, s.y - margin, s.size, s.score) for s in finder.find(framed, min(scale, 2))]


def _seconded(spot: Spot, spots: list[Spot]) -> Spot:
    """A true die shows at more than one scale, so the two best scores are averaged."""
    scores = sorted((other.score for other in spots if spot.overlaps(other, 0.3)), reverse=True)
    return Spot(spot.x, spot.y, spot.size, sum([*scores, 0.1][:2]) / 2)


def _common_size(picture: Picture, finder: Finder, witnesses: Witnesses) -> float | None:
    """Searches from coarse to fine, going finer than usual only while no die has been found."""
    longest = max(picture.shape[:2])
    finest = min(max(SMALLEST_PX / _SMALLEST_DIE_PX, 400 / longest), 1.5) * 1.3
    likely: list[Spot] = []
    scale = min(_COARSEST_PX / longest, finest)
    while scale <= finest and not (
        scale * longest > _USUALLY_FINEST_PX and any(s.score > 0.7 for s in likely)
    ):
        spots = _find(picture, finder, scale)[:15]
        for spot, face in zip(spots, witnesses.glance(picture, spots), strict=True):
            # A lone dot is the easiest thing to take for a die.
            likely.append(
                Spot(face.x, face.y, face.size, spot.score * face.score * (0.8 if face.value == 1 else 1))
            )
        scale *= _SCALE_STEP
    likely = [spot for spot in distinct(likely) if spot.score > 0.05]
    if not likely:
        return None
    sizes, weights = np.log([spot.size for spot in likely]), np.array([spot.score for spot in likely]) ** 3
    alike = (abs(sizes - sizes[:, None]) < 0.3) * weights
    return float(np.exp(np.average(sizes, weights=alike[alike.sum(1).argmax()])))
