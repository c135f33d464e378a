"""Surfaces to throw on: felt, wood, cloth, carpet, stone and printed mats."""

import colorsys
import math
import string

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.view import Floats

Colour = tuple[float, float, float]

_LETTERS = list(string.ascii_letters + string.digits + "ABCDEGHMNOQRSoO08%*+#@ ")


def random_colour(rng: Generator) -> Colour:
    saturation = rng.uniform(0, 0.15) if rng.random() < 0.45 else rng.uniform(0.2, 0.95)
    red, green, blue = colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.06, 0.97))
    return blue * 255, green * 255, red * 255


def mottle(rng: Generator, size: tuple[int, int], across_px: float, down_px: float = 0) -> Floats:
    """Smooth noise of about unit strength, with blotches of the given size."""
    shape = int(size[1] / (down_px or across_px)) + 2, int(size[0] / across_px) + 2
    return np.asarray(cv2.resize(rng.standard_normal(shape, "f4"), size, interpolation=cv2.INTER_CUBIC), "f4")


def tinted(shade: Floats, colour: Colour) -> Picture:
    return np.asarray(cv2.merge([cv2.convertScaleAbs(shade, alpha=part) for part in colour]), np.uint8)


def felt(rng: Generator, size: tuple[int, int], colour: Colour, rough: float = 0.04) -> Picture:
    nap = mottle(rng, size, rng.uniform(1.2, 5)) * rough + mottle(rng, size, rng.uniform(20, 90)) * 0.025
    return tinted(1 + nap, colour)


def wood(rng: Generator, size: tuple[int, int]) -> Picture:
    grain = mottle(rng, size, rng.uniform(30, 200), rng.uniform(1.5, 5)) * rng.uniform(0.02, 0.12)
    rings = np.sin(mottle(rng, size, 300, rng.uniform(25, 80)) * rng.uniform(2, 9)) * rng.uniform(0, 0.12)
    red, green, blue = colorsys.hsv_to_rgb(
        rng.uniform(0.02, 0.12), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.9)
    )
    return tinted(1 + grain + rings, (blue * 255, green * 255, red * 255))


def _timber(rng: Generator, size: tuple[int, int]) -> Picture:
    """Bolder wood, with pores, knots and the joints of its boards."""
    lines = np.sin(mottle(rng, size, rng.uniform(150, 500), rng.uniform(30, 90)) * rng.uniform(6, 25)) ** 4
    pores = np.clip(mottle(rng, size, rng.uniform(4, 25), rng.uniform(1.2, 3)) - 0.8, 0, 1)
    shade = 1 - lines * rng.uniform(0.05, 0.35) - pores * rng.uniform(0, 0.4)
    for _ in range(rng.integers(4)):
        at, axes = (rng.random(2) * size).astype(int).tolist(), rng.integers(2, 12, 2).tolist()
        cv2.ellipse(shade, at, axes, 0, 0, 360, (rng.uniform(0.3, 0.7),), -1)
    shade[rng.integers(size[1]) :: int(rng.integers(60, 400))] *= rng.uniform(0, 0.7)
    grain = tinted(np.asarray(cv2.blur(shade, (2, 2)), "f4"), (255, 255, 255))
    return np.asarray(cv2.multiply(wood(rng, size), grain, scale=1 / 230), np.uint8)


def _weave(rng: Generator, size: tuple[int, int]) -> Picture:
    pitch = math.tau / math.exp(rng.uniform(1.2, 3.6))
    across, down = (np.sin(np.arange(length, dtype="f4") * pitch) for length in size)
    threads = across * down[:, None] if rng.random() < 0.6 else across + down[:, None]
    if rng.random() < 0.3:
        threads = np.clip(threads * 6, -1, 1)
    shade = 1 + threads * rng.uniform(0.04, 0.3) + mottle(rng, size, rng.uniform(2, 8)) * 0.06
    return tinted(shade, random_colour(rng))


def _stone(rng: Generator, size: tuple[int, int]) -> Picture:
    grain = rng.uniform(2, 14)
    flecks = np.clip(mottle(rng, size, grain) * 3 - rng.uniform(1, 5), 0, 1) * rng.uniform(-0.8, 0.8)
    return tinted(1 + flecks + mottle(rng, size, grain * 3) * 0.1, random_colour(rng))


def _patchwork(rng: Generator, size: tuple[int, int]) -> Picture:
    ground = felt(rng, size, random_colour(rng))
    grain = rng.uniform(15, 70)
    for _ in range(rng.integers(1, 4)):
        ground[mottle(rng, size, grain) > rng.uniform(0.2, 1.2)] = random_colour(rng)
    return ground


def random_ground(rng: Generator, size: tuple[int, int]) -> Picture:
    kind = rng.random()
    if kind < 0.12:
        grey = rng.uniform(150, 250)
        return felt(rng, size, (grey * rng.uniform(0.85, 1), grey * 0.98, grey), 0.01)
    if kind < 0.5:
        return felt(rng, size, random_colour(rng), math.exp(rng.uniform(-4.5, -1.5)))
    return (wood, wood, _timber, _timber, _weave, _weave, _stone, _patchwork)[rng.integers(8)](rng, size)


def write(
    rng: Generator, picture: Picture, x: float, y: float, height_px: float, colour: Colour, letters: int
) -> None:
    text = "".join(rng.choice(_LETTERS, letters))
    stroke = max(1, round(height_px * rng.uniform(0.05, 0.24)))
    font = int(rng.choice((0, 2, 3, 4, 6)))
    cv2.putText(picture, text, (int(x), int(y)), font, height_px / 22, colour, stroke, cv2.LINE_AA)


def print_logo(rng: Generator, picture: Picture, die_px: float) -> None:
    """A brewery's lettering, ovals, rules and stars."""
    height, width = picture.shape[:2]
    ink = random_colour(rng)
    for _ in range(rng.integers(2, 7)):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        stroke = max(1, int(die_px * rng.uniform(0.03, 0.2)))
        kind = rng.random()
        if kind < 0.5:
            write(
                rng, picture, x - 2 * die_px, y, die_px * rng.uniform(0.3, 1.8), ink, int(rng.integers(3, 10))
            )
        elif kind < 0.75:
            axes = (die_px * rng.uniform(0.4, 6, 2)).astype(int).tolist()
            cv2.ellipse(picture, (x, y), axes, 0, 0, 360, ink, stroke, cv2.LINE_AA)
        elif kind < 0.85:
            cv2.line(picture, (0, y), (width, y + int(rng.normal(0, 20))), ink, stroke, cv2.LINE_AA)
        else:
            for star in range(5):
                at = int(x + star * die_px * 0.8), y
                cv2.drawMarker(picture, at, ink, cv2.MARKER_STAR, int(die_px / 3), stroke, cv2.LINE_AA)


def wall(rng: Generator, picture: Picture, die_px: float) -> None:
    """A tray's or a tub's, straight or round, with the shade at its foot and whatever lies beyond it."""
    height, width = picture.shape[:2]
    heading, radius = rng.uniform(0, math.tau), die_px * (300 if rng.random() < 0.6 else rng.uniform(1, 6))
    away = radius - min(die_px * rng.uniform(0.7, 2.5), radius)
    x = np.arange(width, dtype="f4") - width / 2 - away * math.cos(heading)
    y = np.arange(height, dtype="f4") - height / 2 - away * math.sin(heading)
    beyond, thickness = (np.hypot(x, y[:, None]) - radius) / die_px, rng.uniform(0.3, 2)
    if rng.random() < 0.6:
        picture[beyond > 0] = random_colour(rng)
    outer = beyond > thickness
    picture[outer] = random_ground(rng, (width, height))[outer]
    places = [-rng.uniform(0.1, 1.2), 0, 0.05, thickness * 0.8, thickness, thickness + 0.1]
    levels = [1, rng.uniform(0.4, 0.95), *rng.uniform(0.5, 1.3, 3), 1]
    shade = tinted(np.interp(beyond, places, levels).astype("f4"), (180, 180, 180))
    cv2.multiply(picture, shade, picture, scale=1 / 180)


def stain(rng: Generator, picture: Picture, die_px: float) -> None:
    size = picture.shape[1], picture.shape[0]
    wet = np.clip(mottle(rng, size, die_px * rng.uniform(0.5, 2.5)) * 8 - rng.uniform(5, 13), 0, 1)
    dark = tinted(1 - wet * rng.uniform(0.08, 0.35), (255, 255, 255))
    cv2.multiply(picture, dark, picture, scale=1 / 255)
