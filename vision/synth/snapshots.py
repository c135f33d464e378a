"""Scenes of anybody's dice, from any side, among clutter."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth import grounds, props
from vision.synth.cubes import Cube, draw_cubes
from vision.synth.decoys import Spots
from vision.synth.dominoes import lay_dominoes
from vision.synth.jumble import jumble
from vision.synth.looks import random_light, random_look
from vision.synth.poses import Pose
from vision.synth.prints import draw_print
from vision.synth.scenes import (
    ALONGSIDE,
    DIE_MM,
    MIDDLE,
    SIDE_PX,
    SIZE,
    Label,
    Scene,
    draw_dice,
    littered_ground,
    random_prop,
    random_throw,
)
from vision.view import View


def _draw_blocks(rng: Generator, picture: Picture, view: View, poses: list[Pose]) -> Spots:
    """Blank cubes, which are no dice."""
    cubes = [Cube(pose, replace(random_look(rng), sites=np.zeros((7, 9))), DIE_MM) for pose in poses]
    draw_cubes(picture, view, cubes, random_light(rng))
    return [(x, y) for x, y in view.to_px([pose.top_mm(DIE_MM) for pose in poses]).tolist()]


def _cut_off(rng: Generator, picture: Picture, dice: list[Label]) -> list[Label]:
    """As if the picture ended beside or across a die; beyond that, its last pixels are repeated."""
    die, axis, side = dice[rng.integers(len(dice))], int(rng.integers(2)), int(rng.choice((-1, 1)))
    edge = int(np.clip(die.centre[axis] + side * die.size * rng.uniform(0.25, 0.9), 1, SIDE_PX - 2))
    lines = picture.swapaxes(0, 1) if axis == 0 else picture
    lines[np.s_[edge:] if side > 0 else np.s_[:edge]] = lines[edge]
    room = [(edge - die.centre[axis]) * side / (abs(die.sides[axis]).sum() / 2) for die in dice]
    return [
        die if share > 0.68 else replace(die, seen=min(die.seen, 0.5 if share > -0.3 else 0))
        for die, share in zip(dice, room, strict=True)
    ]


def snapshot(rng: Generator, *, cluttered: bool = False) -> Scene:
    """One that is `cluttered` lies on a jumble, perhaps with a print, and more often has no dice."""
    die_px, upright = 27 * 2.5 ** rng.random(), rng.random() < 0.3
    tilt = math.radians(rng.uniform(25, 60) if upright else abs(rng.normal(0, 19)) % 40)
    roll = rng.normal(0, 0.15) if upright else rng.uniform(0, math.tau)
    reach = DIE_MM * rng.uniform(9, 40) * 45 / die_px
    turn = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([-tilt, 0, 0]))[0]
    eye = 0.0, reach * math.sin(tilt), reach * math.cos(tilt) + DIE_MM
    x, y, z = cv2.Rodrigues(turn)[0].ravel().tolist()
    view = View(die_px / DIE_MM * reach, (MIDDLE, MIDDLE), eye, (x, y, z))
    backdrop = jumble(rng, SIZE, die_px / 1.2) if cluttered else None
    things = int(rng.choice((0, 0, 1, 3) if cluttered else (0, 1, 1, 2, 3, 4, 6, 9)))
    picture, decoys = littered_ground(rng, die_px, things, backdrop)
    if cluttered and rng.random() < 0.5:
        decoys += draw_print(rng, picture, die_px)
    for _ in range(rng.choice((0, 0, 0, 1, 2))):
        at = rng.uniform(0, SIDE_PX, 2)
        props.lay(
            picture, random_prop(rng, str(rng.choice(ALONGSIDE)), at, die_px), tuple(rng.normal(0, 3, 2))
        )
        decoys.append((at[0], at[1]))
    poses = random_throw(rng, view, int(rng.choice((1, 2, 3, 4, 5, 5, 6, 7))), rng.choice((0.2, 0.6, 0.95)))
    if (kind := rng.random()) < 0.02:
        decoys, poses = _draw_blocks(rng, picture, view, poses) + decoys, []
    elif kind < (0.2 if cluttered else 0.14):
        decoys, poses = lay_dominoes(rng, picture, die_px) * 2 + decoys, []
    elif kind < (0.7 if cluttered else 0.26):
        poses = []
    dice, _ = draw_dice(rng, picture, view, poses, rng.random() < 0.5, 22)
    # Nothing here keeps track of what a die has landed on.
    dice = [replace(die, state="ambiguous") for die in dice] if decoys else dice
    if rng.random() < 0.2:
        stretch = np.array([rng.uniform(0.62, 1), 1])[:: rng.choice((-1, 1))]
        squeeze = np.column_stack([np.diag(stretch), MIDDLE * (1 - stretch)])
        picture = np.asarray(
            cv2.warpAffine(picture, squeeze, SIZE, borderValue=grounds.random_colour(rng)), np.uint8
        )
        decoys = [tuple(squeeze @ (*spot, 1)) for spot in decoys]
        dice = [
            replace(
                die,
                centre=squeeze @ (*die.centre, 1),
                sides=die.sides * stretch[:, None],
                rise=None if die.rise is None else die.rise * stretch,
                flanks=tuple(squeeze @ (*flank, 1) for flank in die.flanks),
            )
            for die in dice
        ]
    if dice and rng.random() < 0.12:
        dice = _cut_off(rng, picture, dice)
    return Scene(picture, dice, decoys, die_px, upright)
