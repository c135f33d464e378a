"""Dominoes, whose halves are the likeliest things of all to be taken for dice."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth import props
from vision.synth.cubes import GROUND, Cube, draw_cubes
from vision.synth.decoys import Spots
from vision.synth.looks import random_light
from vision.synth.poses import Pose
from vision.synth.variety import any_look
from vision.view import Floats, View

_HALF_PX, _SEAM_PX = 56, 7
_OTHER_PATTERNS = ("000000000", "101111101", "111010111", "111101111", "111111111")


def _tile(rng: Generator) -> Picture:
    """Two dice seen from straight above and joined, so that only the tile's shape tells it from them."""
    look = replace(any_look(rng, logos=0), clarity=0, ball_radius=2, edge_radius=rng.uniform(0.05, 0.22))
    spacings = np.full((7, 2), rng.uniform(0.45, 0.6))
    look = replace(look, pip_spacings=spacings, pip_radii=np.full(7, rng.uniform(0.12, 0.2)))
    if rng.random() < 0.4:
        look = replace(look, body=np.full(3, rng.uniform(0.5, 0.9)), marbling=0.02)
        look = replace(look, pip_colours=np.full((7, 3), rng.uniform(0.004, 0.25)))
    middle, light, halves = (_HALF_PX - 1) / 2, random_light(rng, 45), []
    view = View(_HALF_PX * 100, (middle, middle), (0, 0, 101))
    for _ in range(2):
        face, sites, colours = int(rng.integers(1, 7)), look.sites.copy(), look.pip_colours.copy()
        if rng.random() < 0.25:
            sites[face] = [int(site) for site in rng.choice(_OTHER_PATTERNS)]
        if look.body.mean() > 0.5 and rng.random() < 0.5:
            colours[face] = rng.random(3) ** 2 * 0.7
        half = np.zeros((_HALF_PX, _HALF_PX, 3), np.uint8)
        pose = Pose(0, 0, face, 90 * int(rng.integers(2)))
        shown = draw_cubes(
            half, view, [Cube(pose, replace(look, sites=sites, pip_colours=colours), 1)], light
        )
        halves.append(np.dstack([half, (shown != GROUND).astype(np.uint8) * 255]))
    left, right = halves[0][:, :-_SEAM_PX], halves[1][:, _SEAM_PX:]
    # The seam is made of the plain part of each row, which the pips do not reach.
    seam = np.repeat(np.median(halves[0][:, [5, 6, -6, -7]], axis=1, keepdims=True), _SEAM_PX * 2, 1)
    tile = np.hstack([left, seam.astype(np.uint8), right])
    inset, stroke = int(rng.integers(1, 9)), int(rng.integers(1, 7))
    ink = (np.sqrt(look.pip_colours[2]) * 255 * rng.choice((1, 0.4))).tolist()
    cv2.line(tile, (_HALF_PX, inset), (_HALF_PX, _HALF_PX - inset), (*ink, 255), stroke, cv2.LINE_AA)
    return tile


def _crop_to(picture: Picture, centre: Floats, reach: Floats) -> None:
    """As if the picture ended there; beyond it, the last pixels are repeated."""
    rows, columns = (
        np.arange(length).clip(int(at - far), int(at + far)).clip(0, length - 1)
        for length, at, far in zip(picture.shape[:2], centre[::-1], reach[::-1], strict=True)
    )
    picture[:] = picture[rows][:, columns]


def lay_dominoes(rng: Generator, picture: Picture, side_px: float) -> Spots:
    """Returns the middles of their halves."""
    size, spots = picture.shape[1::-1], []
    at, turn = rng.uniform(0.25, 0.75, 2) * size, rng.uniform(0, 360) * (rng.random() < 0.7)
    for _ in range(rng.choice((1, 1, 2, 3))):
        along = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))]) * side_px
        layer = props.warp(_tile(rng), (size[0], size[1]), at[0], at[1], side_px / _HALF_PX, turn)
        props.lay(picture, layer, tuple(rng.normal(0, 3, 2)))
        spots += [tuple(at - along / 2), tuple(at + along / 2)]
        if rng.random() < 0.2:
            _crop_to(picture, at, (abs(along) + abs(along[::-1]) / 2) * rng.uniform(0.95, 1.2))
            return spots[-2:]
        at = at + along[::-1] * (1, -1) * rng.uniform(1.02, 1.6) + along * rng.normal(0, 0.4)
        turn += rng.normal(0, 6)
    return spots
