"""What a room's light and a cheap camera do to a scene."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.grounds import mottle
from vision.view import Floats

_GRAIN = np.random.default_rng(0).normal(0, 1, (512, 512, 3)).astype("f4")


def room_light(rng: Generator, size: tuple[int, int]) -> Floats:
    """A gain for each pixel and colour: dim or bright, warm or neon, uneven."""
    warmth = rng.normal(0.08, 0.16)
    cast = np.array([-warmth * 1.5, 0, warmth * 0.6]) + rng.normal(0, 0.14 if rng.random() < 0.2 else 0.03, 3)
    level = rng.uniform(-1.3, 0) if rng.random() < 0.4 else rng.uniform(-0.25, 0.25)
    gain = np.exp(level + cast + rng.normal(0, 0.1, (3, 3, 1)) + rng.normal(0, 0.025, (3, 3, 3)))
    return np.asarray(cv2.resize(gain.astype("f4"), size, interpolation=cv2.INTER_CUBIC), "f4")


def passing_shadow(rng: Generator, size: tuple[int, int], darkest: float) -> Floats:
    edge = mottle(rng, size, rng.uniform(50, 220)) * math.exp(rng.uniform(0, 3.5))
    shade = 1 - np.clip(edge, 0, 1) * rng.uniform(0.1, 1 - darkest)
    return np.asarray(cv2.merge([shade] * 3), "f4")


def band(rng: Generator, size: tuple[int, int]) -> Floats:
    """A stripe of another colour, such as a camera's module now and then lays across a frame."""
    rows = np.ones((size[1] * 2, size[0] * 2, 3), "f4")
    first = int(rng.integers(size[1] * 3 // 2))
    rows[first : first + int(rng.integers(4, size[1]))] = np.exp(rng.normal(0, 0.2, 3))
    turn = np.asarray(cv2.getRotationMatrix2D(size, rng.uniform(0, 360), 1), float)
    turn[:, 2] -= np.array(size) / 2
    return np.asarray(cv2.warpAffine(rows, turn, size), "f4")


def tone_curve(rng: Generator) -> Picture:
    """A camera's contrast curve, which crushes shadows to black, or a haze that lifts them."""
    levels = np.linspace(0, 1, 256)
    levels += (levels * levels * (3 - 2 * levels) - levels) * rng.uniform(0, 0.9) * (rng.random() < 0.4)
    floor = rng.uniform(-0.06, 0.12) * (rng.random() < 0.3)
    return (np.clip(floor + levels * (1 - floor), 0, 1) * 255).astype(np.uint8)


def glare(rng: Generator, picture: Picture) -> None:
    """A lamp mirrored in a shiny surface."""
    size = picture.shape[1], picture.shape[0]
    patch = np.clip(mottle(rng, size, rng.uniform(40, 160)), 0, 2) * rng.uniform(20, 90)
    patch *= 1 + mottle(rng, size, rng.uniform(1.5, 5)) * rng.uniform(0, 0.35)
    cv2.add(picture, cv2.cvtColor(cv2.convertScaleAbs(patch), cv2.COLOR_GRAY2BGR), picture)


def expose(rng: Generator, scene: Picture, gain: Floats, die_px: float, rough: float) -> Picture:
    """Blur, noise and the camera's own processing, the worse as `rough` goes from 0 to 1."""
    height, width = scene.shape[:2]
    light = cv2.multiply(scene, gain, dtype=cv2.CV_32F)
    light = cv2.GaussianBlur(light, (0, 0), 0.5 + die_px * 0.04 * rough * rng.random() ** 2)
    if rng.random() < 0.18 * rough:
        streak = np.zeros((9, 9), "f4")
        across, down = np.clip(rng.normal(0, die_px * 0.045, 2), -4, 4).astype(int).tolist()
        cv2.line(streak, (4 - across, 4 - down), (4 + across, 4 + down), (1,))
        light = cv2.filter2D(light, -1, streak / streak.sum())
    shrink = min(1, 12.5 * 2.9 ** rng.random() / die_px) if rng.random() < 0.4 * rough else 1
    small = cv2.resize(light, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    rows, columns = (np.arange(length) + rng.integers(len(_GRAIN)) for length in small.shape[:2])
    grain = _GRAIN.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap")
    small = cv2.scaleAdd(grain, math.exp(rng.uniform(0, 2.2)) * min(1, float(gain[0, 0, 1]) + 0.3), small)
    if rng.random() < 0.3:
        strength = rng.uniform(0.3, 1.6)
        small = cv2.addWeighted(
            small, 1 + strength, cv2.GaussianBlur(small, (0, 0), rng.uniform(1, 2.5)), -strength, 0
        )
    if shrink < 1 and rng.random() < 0.7:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 95))]
        small = cv2.imdecode(
            cv2.imencode(".jpg", small.clip(0, 255).astype(np.uint8), quality)[1], cv2.IMREAD_COLOR
        )
    smooth = cv2.INTER_NEAREST_EXACT if rng.random() < 0.15 else cv2.INTER_CUBIC
    return np.clip(cv2.resize(small, (width, height), interpolation=smooth), 0, 255).astype(np.uint8)
