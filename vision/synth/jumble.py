"""Clutter of no particular kind: lumps of every size, shape and finish, on a grained ground."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth import props
from vision.synth.decoys import inks
from vision.synth.grounds import mottle, random_colour, random_ground, tinted, write
from vision.view import Floats


def _grain(rng: Generator, size: tuple[int, int]) -> Floats:
    """A gain near 1. Real surfaces are as rough close up as from afar."""
    stretch, slope = 8 ** rng.random() if rng.random() < 0.5 else 1, rng.uniform(-0.3, 0.5)
    scales = np.array([1.5, 4, 11, 30]) * rng.uniform(1, 2)
    grain = sum(mottle(rng, size, scale * stretch ** rng.random(), scale) * scale**slope for scale in scales)
    grain = np.asarray(grain / np.linalg.norm(scales**slope), "f4")
    if rng.random() < 0.4:
        grain = np.maximum(grain - rng.uniform(0, 1.5), 0) * rng.choice((-2.5, 2.5))
    return np.asarray(np.exp(grain * 0.03 * 10 ** rng.random()), "f4")


def _outline(rng: Generator, size: tuple[int, int]) -> Picture:
    """A ball, a block, a shard, or limbs."""
    mask, kind, (width, height) = np.zeros(size[::-1], np.uint8), rng.random(), size
    corners = (rng.uniform(0.15, 0.85, (rng.integers(3, 9), 2)) * size).astype(np.int32)
    if kind < 0.25:
        cv2.ellipse(mask, ((width / 2, height / 2), (width - 4, height - 4), 0), (255,), -1, cv2.LINE_AA)
    elif kind < 0.45:
        inset = int(min(size) * rng.uniform(0.02, 0.25)) + 2
        for stroke in (-1, 2 * inset - 3):
            cv2.rectangle(mask, (inset, inset), (width - inset, height - inset), (255,), stroke, cv2.LINE_AA)
    elif kind < 0.7:
        cv2.fillPoly(mask, [cv2.convexHull(corners) if kind < 0.6 else corners], (255,), cv2.LINE_AA)
    else:
        cv2.polylines(
            mask, [corners], False, (255,), int(min(size) * rng.uniform(0.03, 0.3)) + 1, cv2.LINE_AA
        )
    return mask


def _lump(rng: Generator, side: float, toward_light: Floats) -> Picture:
    """A sprite with a bevel, glints and markings."""
    width, height = (side * np.exp(rng.normal(0, 0.4, 2))).clip(8, 260).astype(int).tolist()
    size, (body, ink) = (width, height), inks(rng)
    mask, paint = _outline(rng, size), np.full((height, width, 3), body, np.uint8)
    for _ in range(rng.choice((0, 0, 1, 2, 5))):
        x, y = (rng.random(2) * size).tolist()
        if (kind := rng.random()) < 0.4:
            tall = min(side * rng.uniform(0.1, 0.6), 50)
            write(rng, paint, x - width / 2, y, tall, ink, int(rng.integers(2, 9)))
        elif kind < 0.7:
            mark = (x, y), tuple((side * rng.uniform(0.04, 0.5, 2)).tolist()), rng.uniform(0, 180)
            cv2.ellipse(paint, mark, ink, int(rng.choice((-1, 1, 3))), cv2.LINE_AA)
        else:
            cv2.line(paint, (0, int(y)), (width, int(y + rng.normal(0, 5))), ink, int(rng.integers(1, 6)))
    bevel = min(size) * rng.uniform(0.03, 0.5) + 1
    rounded = np.sin(np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / bevel, 1) * math.pi / 2)
    relief = cv2.blur(
        rounded * bevel + mottle(rng, size, side / 4 + 2) * side * 0.06 * rng.random() ** 3, (3, 3)
    )
    down, across = np.gradient(relief)
    facing = across * toward_light[0] + down * toward_light[1]
    shade = (1 + facing * rng.uniform(0, 0.7)).clip(0.15) * (_grain(rng, size) if rng.random() < 0.4 else 1)
    glint = np.exp(-((across - toward_light[0] * 0.6) ** 2 + (down - toward_light[1] * 0.6) ** 2) * 25)
    lit = paint * shade[..., None] + (glint * 250 * rng.random() ** 2)[..., None]
    return np.dstack([lit.clip(0, 255).astype(np.uint8), mask])


def jumble(rng: Generator, size: tuple[int, int], die_px: float) -> Picture:
    grain = _grain(rng, size)
    picture = tinted(grain, random_colour(rng))
    if rng.random() < 0.5:
        picture = np.asarray(
            cv2.multiply(random_ground(rng, size), cv2.merge([grain] * 3), dtype=0), np.uint8
        )
    heading, count = rng.uniform(0, math.tau), rng.choice((0, 3, 8, 15, 25))
    toward_light = np.array([math.cos(heading), math.sin(heading)], "f4")
    for side in np.sort(die_px * 0.35 * 12 ** rng.random(count) ** 1.3)[::-1].tolist():
        sprite = _lump(rng, side, toward_light)
        reach = int(math.hypot(*sprite.shape[:2]) / 2 + die_px / 4)
        x, y = (rng.random(2) * size).astype(int).tolist()
        left, top = max(x - reach, 0), max(y - reach, 0)
        part = picture[top : y + reach, left : x + reach]
        layer = props.warp(sprite, (part.shape[1], part.shape[0]), x - left, y - top, 1, rng.uniform(0, 360))
        props.lay(part, layer, tuple(toward_light * die_px * rng.uniform(0, 0.25)))
    return picture
