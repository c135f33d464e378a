"""A small labelled scene to train on, and the parts that `snapshots` and `patches` both make one from."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.faces.face_net import LOGO
from vision.reading import Picture
from vision.synth import film, grounds, props
from vision.synth.cubes import GROUND, Cube, draw_cubes
from vision.synth.decoys import Spots, draw_decoy
from vision.synth.poses import Pose, beside, collide
from vision.synth.variety import any_light, any_look
from vision.view import Floats, View

SIDE_PX = 256
SIZE = SIDE_PX, SIDE_PX
MIDDLE = (SIDE_PX - 1) / 2
DIE_MM = 16.0
UNDERFOOT = ("napkin", "slip", "coaster", "coin", "coin", "coin", "chip")
ALONGSIDE = (*UNDERFOOT, "cap", "cap", "glass", "ring", "ring", "cup", "hand")

State = Literal["flat", "stacked", "under", "cocked", "on_object", "covered", "ambiguous"]


@dataclass(frozen=True)
class Label:
    """A die's uppermost face: its centre, its two sides as columns, and the share of it in view.

    `rise` is the step in the picture from the middle of the die's bottom to the middle of that face.
    """

    centre: Floats
    sides: Floats
    face: int
    seen: float = 1.0
    state: State = "flat"
    pose: Pose | None = None
    flanks: tuple[Floats, ...] = ()  # The centres of its other faces that the camera sees well.
    rise: Floats | None = None

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.sides, 2))


@dataclass(frozen=True)
class Scene:
    """`upright` scenes are so oblique that only knowing which way is up tells the top face."""

    picture: Picture
    dice: list[Label]
    decoys: Spots
    die_px: float
    upright: bool = False
    empty: Picture | None = None
    view: View | None = None


@lru_cache(maxsize=1200)
def _sprite(kind: str, serial: int) -> Picture:
    return props.PROPS[kind](np.random.default_rng([serial, len(kind)]))


def random_prop(rng: Generator, kind: str, at: Floats, die_px: float) -> Picture:
    sprite = _sprite(kind, int(rng.integers(16 if kind == "hand" else 120)))
    scale = die_px / rng.uniform(13, 20) / props.PX_PER_MM
    return props.warp(sprite, SIZE, at[0], at[1], scale, rng.uniform(0, 360))


def random_throw(rng: Generator, view: View, count: int, crowding: float, leaning: float = 0.0) -> list[Pose]:
    poses: list[Pose] = []
    huddled = rng.random() < 0.45
    for _ in range(count * 6):
        x, y = view.to_mm(rng.uniform(20, SIDE_PX - 20, 2) if poses else rng.uniform(95, 161, 2), DIE_MM)
        die = Pose(x, y, int(rng.integers(1, 7)), rng.uniform(0, 360))
        flat = [pose for pose in poses if not pose.lean_deg]
        if flat and rng.random() < crowding:
            anchor = flat[0 if huddled else rng.integers(len(flat))]
            if len(flat) < len(poses) and rng.random() < 0.6:
                # Others crowd a leaning die too, and hide the side that gives it away.
                anchor = next(pose for pose in poses if pose.lean_deg)
            square_on = anchor.turn_deg + 90 * rng.integers(4)
            heading, gap = rng.uniform(0, 360), rng.exponential(2) * (rng.random() < 0.6)
            if not anchor.lean_deg and rng.random() < leaning:
                lean = (13 + 32 * rng.random() ** 1.4) * rng.choice((-1, 1))
                square_on += rng.uniform(-45, 45) * (rng.random() < 0.3)
                spin = rng.uniform(0, 90) * (rng.random() < 0.35 and abs(lean) < 33)
                die = replace(die, turn_deg=square_on + rng.normal(0, 12), lean_deg=lean, spin_deg=spin)
                heading, gap = (
                    square_on + rng.normal(0, 12),
                    -rng.uniform(0, 5 if spin else 2.5) * rng.random(),
                )
            elif rng.random() < 0.45:
                die = replace(die, turn_deg=square_on + rng.normal(0, 4))
                heading = square_on + rng.normal(0, 12)
            die = beside(anchor, die, math.radians(heading), gap, DIE_MM)
        if len(poses) < count and not any(
            collide(pose, die, DIE_MM * (0.72 if die.lean_deg else 1)) for pose in poses
        ):
            poses.append(die)
    return poses


def littered_ground(
    rng: Generator, die_px: float, decoys: int, backdrop: Picture | None
) -> tuple[Picture, Spots]:
    span = int(SIDE_PX * 1.2)
    ground = (
        grounds.random_ground(rng, (span, span)) if backdrop is None else cv2.resize(backdrop, (span, span))
    )
    ground = np.asarray(ground, np.uint8)
    if rng.random() < 0.25:
        grounds.print_logo(rng, ground, die_px)
    spots = [spot for _ in range(decoys) for spot in draw_decoy(rng, ground, die_px)]
    turn = np.asarray(cv2.getRotationMatrix2D((span / 2, span / 2), rng.uniform(0, 360), 1), float)
    turn[:, 2] -= (span - SIDE_PX) / 2
    turned = np.asarray(cv2.warpAffine(ground, turn, SIZE, borderMode=cv2.BORDER_REFLECT), np.uint8)
    if rng.random() < 0.15:
        film.glare(rng, turned)
    return turned, [tuple(turn @ (x, y, 1)) for x, y in spots]


def draw_dice(
    rng: Generator, picture: Picture, view: View, poses: list[Pose], mixed: bool, lowest_light_deg: float
) -> tuple[list[Label], NDArray[np.bool_]]:
    """Also returns where the ground still shows."""
    look = any_look(rng)
    if rng.random() < 0.1:
        # Dice of the ground's own colour, which only their pips and shadows give away.
        body = (np.array(cv2.mean(picture)[:3]) / 255) ** 2 * rng.uniform(0.4, 1.3)
        if abs(np.sqrt(body).mean() - np.sqrt(look.pip_colours[2]).mean()) > 0.25:
            look = replace(look, body=body)
    looks = [
        any_look(rng) if mixed else replace(look, body=look.body * rng.uniform(0.85, 1.1)) for _ in poses
    ]
    # A logo is on one face in six, which is too seldom to learn it from.
    poses = [
        replace(pose, face=min(look.logos)) if look.logos and rng.random() < 0.3 else pose
        for pose, look in zip(poses, looks, strict=True)
    ]
    cubes = [
        Cube(pose, look, DIE_MM, int(rng.integers(4096))) for pose, look in zip(poses, looks, strict=True)
    ]
    tops = draw_cubes(picture, view, cubes, any_light(rng, np.array(view.eye_mm), lowest_light_deg))
    shown = np.bincount(tops[tops >= 0], minlength=len(poses))
    labels = []
    for pose, look, area in zip(poses, looks, shown, strict=True):
        top, (across, down, up) = pose.top_mm(DIE_MM), pose.axes.T
        centre, right, below, under = view.to_px([top, top + across, top + down, top - up])
        sides = np.column_stack([right - centre, below - centre]) * DIE_MM
        # Rounded edges leave about this much of a whole face's square facing up.
        seen = min(1.0, area / (abs(np.linalg.det(sides)) * 0.85 + 1))
        middle = pose.centre_mm(DIE_MM)
        toward = (view.eye_mm - middle) / np.linalg.norm(view.eye_mm - middle)
        flanks = tuple(
            view.to_px(middle + out * DIE_MM / 2)
            for out in (across, -across, down, -down)
            if out @ toward > 0.4
        )
        face, rise = LOGO if pose.face in look.logos else pose.face, (centre - under) * DIE_MM
        labels.append(
            Label(centre, sides, face, seen, "cocked" if pose.lean_deg else "flat", pose, flanks, rise)
        )
    return labels, tops == GROUND
