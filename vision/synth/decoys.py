"""Things that a careless reader would take for dice: keys, plugs, buttons, dots and print."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.grounds import Colour, random_colour, write

Spots = list[tuple[float, float]]


def inks(rng: Generator) -> tuple[Colour, Colour]:
    if rng.random() < 0.4:
        return random_colour(rng), random_colour(rng)
    dark, pale = rng.uniform(10, 70), rng.uniform(140, 250)
    one, other = (dark, pale) if rng.random() < 0.5 else (pale, dark)
    return (one, one, one), (other, other, other)


def _slab(picture: Picture, x: float, y: float, width: float, height: float, colour: Colour) -> None:
    corner = int(min(width, height) * 0.1) + 1
    low = int(x - width / 2) + corner, int(y - height / 2) + corner
    high = int(x + width / 2) - corner, int(y + height / 2) - corner
    for stroke in (-1, corner * 2):
        cv2.rectangle(picture, low, high, colour, stroke, cv2.LINE_AA)


def _dot(picture: Picture, x: float, y: float, radius: float, colour: Colour, stroke: int = -1) -> None:
    cv2.circle(picture, (int(x), int(y)), max(1, int(radius)), colour, stroke, cv2.LINE_AA)


def _legend(rng: Generator, picture: Picture, x: float, y: float, side: float, ink: Colour) -> None:
    """What a key bears: a letter or two, square holes, or nothing."""
    kind = rng.random()
    if kind < 0.8:
        letters = int(rng.choice((1, 1, 1, 2, 3)))
        height = side * rng.uniform(0.18, 0.5 / letters**0.5)
        across, down = rng.normal(0, side * 0.08, 2)
        write(rng, picture, x + across - height * letters * 0.45, y + down + height / 2, height, ink, letters)
    elif kind < 0.9:
        width, height = side * rng.uniform(0.04, 0.13, 2)
        for across in (x - side * 0.22, x + side * 0.22):
            cv2.rectangle(
                picture,
                (int(across - width), int(y - height)),
                (int(across + width), int(y + height)),
                ink,
                -1,
            )


def _keys(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    body, ink = inks(rng)
    if rng.random() < 0.55:
        body, ink = (
            (rng.uniform(20, 70),) * 3,
            (rng.uniform(60, 255), rng.uniform(60, 255), rng.uniform(150, 255)),
        )
    columns, rows = rng.integers(1, 7, 2).tolist()
    pitch, squash = side * rng.uniform(1.08, 1.35), rng.uniform(0.7, 1.1)
    gaps = random_colour(rng) if rng.random() < 0.5 else (8, 8, 8)
    _slab(picture, x, y, pitch * columns + 6, pitch * rows * squash + 6, gaps)
    spots = [
        (x + (column - columns / 2 + 0.4 + row % 2 / 4) * pitch, y + (row - rows / 2 + 0.5) * pitch * squash)
        for column in range(columns)
        for row in range(rows)
    ]
    shade, slope = rng.uniform(0.5, 1.3), rng.normal(0, side * 0.07)
    for across, down in spots:
        _slab(
            picture,
            across,
            down + slope,
            side * 1.06,
            side * squash * 1.1,
            (body[0] * shade, body[1] * shade, body[2] * shade),
        )
        _slab(picture, across, down, side * 0.88, side * squash * 0.88, body)
        _legend(rng, picture, across, down, side, ink)
    return [spots[index] for index in rng.permutation(len(spots))[:4]]


def _dust(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    """Lint, scratches and small patches of sun or shade."""
    marks = np.zeros_like(picture)
    spots = [(x, y), *(rng.random((rng.integers(8), 2)) * picture.shape[1::-1]).tolist()]
    largest = rng.choice((0.1, 0.1, 0.5))
    for across, down in spots:
        axes = np.ceil(side * rng.uniform(0.01, largest) * rng.uniform(0.6, 1.3, 2)).astype(int).tolist()
        cv2.ellipse(
            marks,
            (int(across), int(down)),
            axes,
            rng.uniform(0, 180),
            0,
            360,
            (rng.uniform(20, 170),) * 3,
            -1,
        )
    width = int(side * largest * rng.uniform(0, 0.3)) * 2 + 3
    (cv2.add if rng.random() < 0.7 else cv2.subtract)(picture, cv2.stackBlur(marks, (width, width)), picture)
    return spots[:3]


def _plug(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    """Bright metal with two square holes, on the end of a stick or a lead."""
    grey, length = rng.uniform(110, 255), side * rng.uniform(0.85, 1.25)
    _slab(picture, x + length / 2 + side * 1.3, y, side * 2.6, side * rng.uniform(1.1, 1.6), inks(rng)[0])
    low, high = (int(x - length / 2), int(y - side / 2)), (int(x + length / 2), int(y + side / 2))
    cv2.rectangle(picture, low, high, (grey * rng.uniform(0.85, 1), grey, grey * rng.uniform(0.85, 1)), -1)
    (long, wide), apart = side * rng.uniform(0.05, 0.11, 2), side * rng.uniform(0.18, 0.26)
    across, dark, tongue = x + side * rng.uniform(-0.15, 0.1), rng.uniform(10, grey * 0.6), rng.random() < 0.5
    for down in (y - apart, y + apart):
        corner = int(across - long), int(down - wide)
        cv2.rectangle(picture, corner, (int(across + long), int(down + wide)), (dark,) * 3, -1)
        if tongue:
            _slab(picture, across - long * 0.6, down, long, wide * 1.2, (grey * 0.9,) * 3)
            _dot(picture, across + side * 0.3, down, side * 0.03, (grey * 0.6,) * 3)
    return [(x, y)] * 2


def _dot_grid(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    body, ink = inks(rng)
    columns, rows, pitch = int(rng.integers(4, 12)), int(rng.integers(1, 9)), side * rng.uniform(0.2, 0.9)
    if rng.random() < 0.5:
        _slab(picture, x, y, pitch * (columns + 1), pitch * (rows + 1), body)
    radius, stagger = pitch * rng.uniform(0.12, 0.38), rng.integers(2) / 2
    for column in range(columns):
        for row in range(rows):
            across = x + (column - columns / 2 + 0.5 + stagger * (row % 2)) * pitch
            _dot(picture, across, y + (row - rows / 2 + 0.5) * pitch, radius, ink)
    return [(x, y)]


def _spots(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    """Holes, crumbs and screws: pips with no die round them."""
    ink = inks(rng)[0]
    spots = [(x + across, y + down) for across, down in rng.normal(0, side * 0.6, (rng.integers(1, 6), 2))]
    for spot in spots:
        _dot(picture, *spot, side * rng.uniform(0.05, 0.3), ink)
    return spots[:1]


def _dimple(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    """A bead, or one pip seen from close by. With its glint it looks like a dark die's ace."""
    ground, ink = inks(rng)
    _slab(picture, x, y, side * rng.uniform(2, 4), side * rng.uniform(2, 4), ground)
    (across, down), radius = rng.normal(0, side * 0.12, 2), side * rng.uniform(0.45, 0.7)
    for step in np.linspace(0, 1, 8):
        shade = np.array(ink) * (1 + step * rng.uniform(0.3, 1))
        _dot(picture, x + across * step, y + down * step, radius * (1 - step * 0.8), tuple(shade.tolist()))
    _dot(picture, x + across, y + down, side * rng.uniform(0.04, 0.13), (255, 255, 255))
    return [(x, y)]


def _button(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    body, ink = inks(rng)
    _dot(picture, x, y, side * 0.6, body)
    kind = rng.random()
    if kind < 0.3:
        for angle in np.linspace(0, math.tau, rng.choice((2, 4)), endpoint=False):
            _dot(
                picture,
                x + side * 0.14 * math.cos(angle),
                y + side * 0.14 * math.sin(angle),
                side * 0.05,
                ink,
            )
    elif kind < 0.65:
        _dot(picture, x, y, side * rng.uniform(0.3, 0.5), ink, int(rng.choice((-1, 2, 4))))
    else:
        write(rng, picture, x - side * 0.35, y + side * 0.2, side * 0.4, ink, 2)
    return [(x, y)]


def _checkers(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    """A row of discs on a board of long triangles. The gaps between them look like pips."""
    radius, (body, ink) = side * rng.uniform(0.5, 1.6), inks(rng)
    spots = []
    for column in range(-2, 3):
        across = x + column * radius * 2.1
        point = np.array(
            [(across - radius, y - radius), (across + radius, y - radius), (across, y + radius * 9)]
        )
        cv2.fillConvexPoly(picture, point.astype(np.int32), ink if column % 2 else inks(rng)[0], cv2.LINE_AA)
        for row in range(rng.integers(4)):
            _dot(picture, across, y + row * radius * 2, radius, body)
            _dot(picture, across, y + row * radius * 2, radius * rng.choice((0.5, 0.92)), inks(rng)[0], 1)
            spots += [(across, y + row * radius * 2), (across + radius, y + row * radius * 2 + radius)]
    return [(x, y), *(spots[index] for index in rng.permutation(len(spots))[:2])]


def _cable(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    heading = rng.uniform(0, math.tau) + np.cumsum(rng.normal(rng.normal(0, 0.2), 0.12, 50))
    path = np.cumsum(np.stack([np.cos(heading), np.sin(heading)], 1) * side / 4, 0)
    line = (path - path[25] + (x, y)).astype(np.int32)
    cv2.polylines(
        picture, [line], False, inks(rng)[0], max(1, int(side * rng.uniform(0.02, 0.3))), cv2.LINE_AA
    )
    return [(x, y)]


def _print(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    body, ink = inks(rng)
    height = side * math.exp(rng.uniform(-1.8, 0.4))
    if rng.random() < 0.6:
        _slab(picture, x, y, side * rng.uniform(1.5, 6), side * rng.uniform(1, 4), body)
    for line in range(rng.integers(1, 5)):
        write(
            rng, picture, x - 2 * side, y + height * (line * 1.5 - 1), height, ink, int(rng.integers(3, 16))
        )
    return [(x, y)]


def _shards(rng: Generator, picture: Picture, x: float, y: float, side: float) -> Spots:
    for _ in range(rng.integers(2, 14)):
        corners = rng.normal(0, side * rng.uniform(0.1, 0.9), (rng.integers(3, 9), 2)) + rng.normal(
            (x, y), side * 0.7
        )
        cv2.fillConvexPoly(picture, cv2.convexHull(corners.astype(np.int32)), inks(rng)[0], cv2.LINE_AA)
    return [(x, y)]


def draw_decoy(rng: Generator, picture: Picture, die_px: float) -> Spots:
    """Draws one upright, and returns the places in it that look most like a die."""
    kinds = (
        *[_keys] * 3, *[_dust] * 3, *[_plug] * 3, _dot_grid, *[_spots] * 2, _dimple, *[_button] * 2, _cable,
        *[_checkers] * 2, *[_print] * 2, *[_shards] * 2,
    )  # fmt: skip
    x, y = (rng.random(2) * picture.shape[1::-1]).tolist()
    return kinds[rng.integers(len(kinds))](rng, picture, x, y, die_px * rng.uniform(0.6, 1.4))
