"""Random sets of dice and random lights. Colours are blue, green and red, in linear light."""

import colorsys
import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.view import Floats

# Which of a face's nine sites hold a pip, row by row.
PATTERNS = ("", "000010000", "100000001", "100010001", "101000101", "101010101", "101101101")
_UPRIGHT_TWO = "010000010"
_RED = np.array([0.02, 0.02, 0.6])


@dataclass(frozen=True)
class Look:
    """A make of dice. Lengths are in half sides, and the tables are indexed by face."""

    body: Floats
    pip_colours: Floats
    pip_radii: Floats
    pip_spacings: Floats
    sites: Floats
    edge_radius: float
    ball_radius: float  # Many dice are a cube cut by a ball, which rounds the corners off.
    pip_depth: float
    gloss: float
    shine: float
    clarity: float
    marbling: float
    wear: float
    pip_rim: float = 0.0  # How dark the wall of a sunken pip is.
    fire: float = 0.0  # How unevenly light that is mirrored inside a clear die makes it glow.
    logos: dict[int, Picture] = field(default_factory=dict)  # In place of these faces' pips.

    @cached_property
    def reaches(self) -> Floats:
        """Across and down, by face: how far the outer sites claim the middle, lest close pips be cut off."""
        grid = self.sites.reshape(7, 3, 3)
        lines = np.stack([grid.any(1), grid.any(2)])
        return np.where(lines[..., 1], lines[..., 0], 1000).astype("f4")


@dataclass(frozen=True)
class Light:
    toward: Floats
    key: float
    ambient: float
    fill_toward: Floats
    fill: Floats
    softness: float
    glare: float
    mirrored: float = 0.0  # How brightly the flat of a top shows the lamp itself.


def _hue(rng: Generator, saturation: float, value: float) -> Floats:
    common = (0.0, 0.0, 0.98, 0.14, 0.36, 0.6, rng.random(), rng.random())
    hue = (common[rng.integers(len(common))] + rng.normal(0, 0.015)) % 1
    return np.array([part**2 for part in colorsys.hsv_to_rgb(hue, saturation, value)[::-1]])


def _colours(rng: Generator) -> tuple[Floats, Floats, float]:
    """Body, pips and clarity."""
    dark, white = np.full(3, rng.uniform(0.004, 0.07)), np.full(3, rng.uniform(0.6, 0.95))
    kind = rng.random()
    if kind < 0.42:
        ivory = rng.uniform(0, 0.4) * rng.integers(2)
        body = rng.uniform(0.6, 0.95) * np.array([1 - ivory, 1 - ivory / 3, 1])
        return body, dark if rng.random() < 0.85 else _hue(rng, 0.9, rng.uniform(0.3, 0.7)), 0.0
    gold = np.array([0.12, 0.5, 0.7])
    if kind < 0.53:
        pips = (white, white, white, gold, _hue(rng, 0.7, 0.95))[rng.integers(5)]
        return dark * rng.uniform(0.7, 1.3, 3), pips, 0.0
    if kind < 0.72:
        return _hue(rng, rng.uniform(0.6, 0.97), rng.uniform(0.45, 0.9)), white, rng.uniform(0.4, 1)
    body = _hue(rng, rng.uniform(0.35, 0.97), rng.uniform(0.35, 0.97))
    brightness = float(body @ (0.11, 0.59, 0.3))
    if brightness > rng.uniform(0.18, 0.55):
        return body, dark, 0.0
    return body, gold if brightness < 0.15 and rng.random() < 0.2 else white, 0.0


def random_look(rng: Generator) -> Look:
    body, pip, clarity = _colours(rng)
    rounded = rng.random() < 0.45
    ball = rng.uniform(1.33, 1.58) if rounded else 2.0
    edge = rng.uniform(0.03, 0.14 if rounded else 0.36)
    radius = rng.uniform(0.135, 0.245)
    room = min(1 - edge * 0.6 - radius, ((ball**2 - 1) ** 0.5 - radius * 0.7) / 2**0.5, 0.62)
    spacing = rng.uniform(min(0.42, room), room)
    radius = min(radius, spacing * 0.5)
    # Makers space each face differently: sixes are often narrow, and twos close.
    spacings = np.full((7, 2), spacing) * np.clip(rng.normal(1, 0.06, (7, 1)), 0.85, 1.06)
    spacings[4] *= rng.uniform(0.78, 1) if rng.random() < 0.3 else 1
    spacings[2] *= rng.uniform(0.52, 0.95) if rng.random() < 0.55 else 1
    spacings[3] *= rng.uniform(0.8, 1) if rng.random() < 0.3 else 1
    spacings[6] = spacing * (rng.uniform(0.68, 1) if rng.random() < 0.5 else 1), max(spacing, radius * 2.2)
    radii, colours, patterns = np.full(7, radius), np.tile(pip, (7, 1)), list(PATTERNS)
    if rng.random() < 0.38:
        radii[1] = rng.uniform(radius, 0.46)
        if body[1] > 0.4 and rng.random() < 0.7:
            colours[1] = _RED
            colours[4] = _RED if rng.random() < 0.5 else pip
    if rng.random() < (0.65 if radii[1] > radius else 0.15):
        # Dice with a big ace often have the two's pips side by side, not corner to corner.
        patterns[2], radii[2] = _UPRIGHT_TWO, max(radius, 0.19) * rng.uniform(1, 1.15)
        spacings[2] = rng.uniform(radii[2] * 1.5, 0.5)
    spacings[1] = 2
    spacings[3:6:2] = np.maximum(spacings[3:6:2], radius * 2)
    sites = np.array([[int(site) for site in pattern.zfill(9)] for pattern in patterns])
    return Look(
        body=body,
        pip_colours=colours,
        pip_radii=radii,
        pip_spacings=spacings,
        sites=sites.astype(float),
        edge_radius=edge,
        ball_radius=ball,
        pip_depth=rng.uniform(0.2, 0.95) if rng.random() < 0.8 else 0.0,
        gloss=rng.uniform(0, 1.3) ** 2 * (1 + 2 * clarity),
        shine=math.exp(rng.uniform(2.5, 5.3)),
        clarity=clarity,
        marbling=rng.uniform(0.1, 0.6) if rng.random() < 0.12 else 0.02,
        wear=rng.uniform(0.2, 0.7) if rng.random() < 0.15 else 0.0,
    )


def _skyward(rng: Generator, lowest_deg: float) -> Floats:
    round_, up = rng.uniform(0, math.tau), math.radians(rng.uniform(lowest_deg, 88))
    return np.array([math.cos(round_) * math.cos(up), math.sin(round_) * math.cos(up), math.sin(up)])


def random_light(rng: Generator, lowest_deg: float = 22) -> Light:
    toward, ambient = _skyward(rng, lowest_deg), rng.uniform(0.12, 0.8)
    return Light(
        toward=toward,
        key=(1 - ambient) / max(toward[2], 0.6),
        ambient=ambient,
        fill_toward=_skyward(rng, 10),
        fill=rng.uniform(0, 0.3) * (_hue(rng, 0.8, 1) if rng.random() < 0.4 else np.ones(3)),
        softness=math.exp(rng.uniform(-3.8, -1.2)),
        glare=rng.uniform(0, 0.55) ** 2 if rng.random() < 0.35 else 0.005,
    )
