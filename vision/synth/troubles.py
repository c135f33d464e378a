"""What goes wrong with one frame of a real camera. None of it is a foul, and none changes a face."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.grounds import mottle
from vision.view import Floats


def _region(rng: Generator, picture: Picture, die_px: float) -> Floats:
    """From 0 to 1, with a hard edge: one side of a line, stripes, or blotches."""
    height, width = picture.shape[:2]
    heading, kind = rng.uniform(0, math.tau), rng.random()
    x, y = (np.arange(length, dtype="f4") - length * rng.uniform(0.25, 0.75) for length in (width, height))
    inside = x * math.cos(heading) + y[:, None] * math.sin(heading)
    if kind < 0.2:
        inside = die_px * rng.uniform(0.3, 2.5) - abs(inside)
    elif kind < 0.5:
        across = die_px * rng.uniform(2, 8)
        inside = (mottle(rng, (width, height), across) - rng.uniform(0, 0.8)) * across
    return np.asarray(np.clip(inside / (die_px * 0.03 * 12 ** rng.random()) + 0.5, 0, 1), "f4")


def _relit(rng: Generator, picture: Picture, die_px: float, gain: float) -> Picture:
    """What light is left in a shadow comes from elsewhere, and has another colour."""
    region, warmth = _region(rng, picture, die_px), rng.normal(0, 0.07)
    gains = [1 + region * (gain * math.exp(warmth * red) - 1) for red in (-1, 0, 1)]
    return np.asarray(cv2.multiply(picture, cv2.merge(gains), dtype=cv2.CV_8U), np.uint8)


def shadow(rng: Generator, picture: Picture, die_px: float) -> Picture:
    return _relit(rng, picture, die_px, rng.uniform(0.35, 0.75))


def sun(rng: Generator, picture: Picture, die_px: float) -> Picture:
    return _relit(rng, picture, die_px, rng.uniform(1.2, 1.8))


def defocus(rng: Generator, picture: Picture, die_px: float) -> Picture:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), die_px * 0.03 * 4.5 ** rng.random() ** 1.5), np.uint8)


def smear(rng: Generator, picture: Picture, die_px: float) -> Picture:
    """A move while the shutter is open, or two frames blended into one."""
    steps = 2 if rng.random() < 0.35 else 7
    move = rng.normal(0, die_px * (0.08 if steps == 2 else 0.17), 2)
    total = np.zeros(picture.shape, "f4")
    for share in np.linspace(-0.5, 0.5, steps):
        shift = np.column_stack([np.eye(2), move * share])
        cv2.accumulate(cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=1), total)
    return np.asarray(cv2.convertScaleAbs(total, alpha=1 / steps), np.uint8)


def dim(rng: Generator, picture: Picture, die_px: float) -> Picture:
    """Less light, and a small sensor's noise."""
    size = picture.shape[1], picture.shape[0]
    grain = mottle(rng, size, rng.uniform(1, 2.2)) * rng.uniform(2, 9)
    blotches = rng.uniform(0, 3)
    noise = cv2.merge([grain + mottle(rng, size, 5) * blotches for _ in range(3)])
    return np.asarray(cv2.addWeighted(picture, rng.uniform(0.4, 1), noise, 1, 0, dtype=cv2.CV_8U), np.uint8)


def burn(rng: Generator, picture: Picture, die_px: float) -> Picture:
    """Too much light, which spills out of whatever is pale."""
    width = int(die_px * rng.uniform(0.1, 0.4)) * 2 + 1
    spill = cv2.blur(cv2.subtract(picture, np.full_like(picture, 120)), (width, width))
    return np.asarray(
        cv2.addWeighted(picture, rng.uniform(1.1, 1.7), spill, rng.uniform(0, 0.6), 0), np.uint8
    )


def blocks(rng: Generator, picture: Picture, die_px: float) -> Picture:
    """A stream that is short of bits."""
    return compressed(picture, int(rng.integers(15, 45)))


def compressed(picture: Picture, quality: int) -> Picture:
    saved = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)


# In the order in which light meets them, each with how often it is chosen.
TROUBLES: dict[Callable[[Generator, Picture, float], Picture], float] = {
    shadow: 0.2, sun: 0.06, burn: 0.06, defocus: 0.09, smear: 0.07, dim: 0.13, blocks: 0.05,
}  # fmt: skip


def troubled(rng: Generator, picture: Picture, die_px: float, often: float = 1) -> Picture:
    for trouble, chance in TROUBLES.items():
        if rng.random() < chance * often:
            picture = trouble(rng, picture, die_px)
    return picture
