"""What is printed on mats and game boards and looks like a die: spotted circles, tracks and drawings."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.decoys import Spots, inks
from vision.synth.grounds import Colour, random_colour
from vision.synth.looks import PATTERNS
from vision.view import Floats

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_ANGLES = np.linspace(0, math.tau, 28, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def _shape(picture: Picture, points: Floats, fill: Colour | None, line: Colour, stroke: int) -> None:
    outline = [np.rint(points * 16).astype(np.int32)]
    if fill:
        cv2.fillPoly(picture, outline, fill, cv2.LINE_AA, 4)
    if stroke:
        cv2.polylines(picture, outline, True, line, stroke, cv2.LINE_AA, 4)


def _sites(value: int) -> Floats:
    return np.array([(n % 3 - 1, n // 3 - 1) for n, pip in enumerate(PATTERNS[value]) if pip == "1"], float)


def _spotted_circle(rng: Generator, picture: Picture, at: Floats, side: float) -> Spots:
    """As a board game's home is, with a place for each pawn."""
    (body, ink), radius = inks(rng), side * rng.uniform(0.5, 0.8)
    line, stroke = (20, 20, 20), int(rng.choice((0, 1, 1, 2)))
    if rng.random() < 0.5:
        _shape(picture, at + _SQUARE * radius * rng.uniform(1.6, 3), ink, line, stroke)
    _shape(picture, at + _CIRCLE * radius, body, line, stroke)
    apart, small = rng.uniform(0.28, 0.45), rng.uniform(0.12, 0.25)
    for site in _sites(int(rng.choice((2, 3, 4, 4, 4, 4, 5)))):
        fill = ink if rng.random() < 0.9 else random_colour(rng)
        _shape(picture, at + (site * apart + _CIRCLE * small) * radius, fill, line, stroke // 2)
    return [(at[0], at[1])] * 2


def _track(rng: Generator, picture: Picture, at: Floats, side: float) -> Spots:
    """Rows of ruled cells or rings, some of them marked."""
    (body, ink), cell = inks(rng), _SQUARE if rng.random() < 0.5 else _CIRCLE * 0.9
    pitch = side * rng.choice((0.35, 0.5, 1, 1))
    places = at + (np.indices(rng.integers((1, 4), (5, 9)).tolist()).reshape(2, -1).T - (0, 2)) * pitch
    for place in places:
        _shape(picture, place + cell * pitch / 2, body if rng.random() < 0.7 else ink, (20, 20, 20), 1)
        if rng.random() < 0.25:
            _shape(picture, place + _CIRCLE * pitch * rng.uniform(0.1, 0.35), ink, ink, 0)
    return [(x, y) for x, y in rng.permutation(places)[:2].tolist()]


def _drawn_die(rng: Generator, picture: Picture, at: Floats, side: float) -> Spots:
    """Flat colour inside a line, face on or from a corner."""
    body, ink = inks(rng)
    fill = body if rng.random() < 0.6 else None
    stroke = max(round(side * rng.uniform(0.03, 0.08)), 1)
    faces = [(at, np.eye(2) * side / 2)]
    if rng.random() < 0.6:
        angles = np.radians(rng.normal((30, 150, 270), 10))
        edges = np.column_stack([np.cos(angles), np.sin(angles)]) * side * 0.45
        faces = [(at + pair.sum(0), pair) for pair in (edges[:2], edges[1:], edges[::2])]
    for centre, halves in faces:
        _shape(picture, centre + _SQUARE @ halves, fill, ink, stroke)
        for site in _sites(int(rng.integers(1, 7))):
            _shape(picture, centre + (site * 0.52 + _CIRCLE * 0.18) @ halves, ink, ink, 0)
    return [(centre[0], centre[1]) for centre, _ in faces]


def draw_print(rng: Generator, picture: Picture, die_px: float) -> Spots:
    """Returns the places in it that look most like a die."""
    kind = (_spotted_circle, _spotted_circle, _track, _drawn_die)[rng.integers(4)]
    return kind(rng, picture, rng.uniform(0.2, 0.8, 2) * picture.shape[1::-1], die_px * rng.uniform(0.7, 1.3))
