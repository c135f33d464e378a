"""A small labelled scene to train on, and the parts that `snapshots` and `patches` both make one from."""

import math
from collections.abc import Callable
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
from vision.synth.looks import Light
from vision.synth.poses import Pose, beside, collide
from vision.synth.troubles import compressed, troubled
from vision.synth.variety import any_light, any_look, wilder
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
    """It is evenly lit and sharp until it is `photographed`.

    `upright` scenes are so oblique that only knowing which way is up tells the top face.
    """

    picture: Picture
    dice: list[Label]
    decoys: Spots
    die_px: float
    upright: bool = False
    empty: Picture | None = None
    view: View | None = None

    def with_pictures(self, change: Callable[[Picture], Picture]) -> "Scene":
        empty = None if self.empty is None else change(self.empty)
        return replace(self, picture=change(self.picture), empty=empty)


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


def _raise(rng: Generator, picture: Picture, bare: Picture, die_px: float) -> None:
    """Gives what was drawn on the bare ground a shadow and some shading, lest only dice should have them."""
    drawn = cv2.threshold(cv2.cvtColor(cv2.absdiff(picture, bare), cv2.COLOR_BGR2GRAY), 2, 255, 0)[1]
    shading = 1 + grounds.mottle(rng, picture.shape[1::-1], die_px * rng.uniform(0.2, 1.5)) * 0.09
    shaded = cv2.multiply(picture, grounds.tinted(shading, (180, 180, 180)), scale=1 / 180)
    picture[:] = bare
    props.lay(picture, np.asarray(cv2.merge([shaded, drawn]), np.uint8), tuple(rng.normal(0, die_px / 6, 2)))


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
    spots: Spots = []
    if rng.random() < 0.15:
        grounds.wall(rng, ground, die_px)
    for _ in range(decoys):
        bare = ground.copy()
        spots += draw_decoy(rng, ground, die_px)
        if rng.random() < 0.5:
            _raise(rng, ground, bare, die_px)
    turn = np.asarray(cv2.getRotationMatrix2D((span / 2, span / 2), rng.uniform(0, 360), 1), float)
    turn[:, 2] -= (span - SIDE_PX) / 2
    turned = np.asarray(cv2.warpAffine(ground, turn, SIZE, borderMode=cv2.BORDER_REFLECT), np.uint8)
    if rng.random() < 0.15:
        film.glare(rng, turned)
    return turned, [tuple(turn @ (x, y, 1)) for x, y in spots]


def _spill(rng: Generator, picture: Picture, view: View, cubes: list[Cube], light: Light) -> None:
    """A clear die throws its colour into its own shadow, and any die throws a little all round it."""
    glow, die_px = np.zeros_like(picture), DIE_MM * view.px_per_mm(0, 0)
    for cube in cubes:
        clear, body = cube.look.clarity > 0, cube.look.body
        fall = -light.toward[:2] / light.toward[2] * DIE_MM * rng.uniform(0.5, 1.1) * clear
        at = view.to_px((cube.pose.x_mm + fall[0], cube.pose.y_mm + fall[1], 0)).astype(int).tolist()
        colour = body / body.max() * rng.uniform(30, 170) if clear else np.sqrt(body) * rng.uniform(15, 60)
        cv2.circle(glow, at, int(die_px * (rng.uniform(0.3, 0.65) if clear else 0.75)), colour.tolist(), -1)
    width = int(die_px * rng.uniform(0.15, 0.5)) * 2 + 1
    reflected = cv2.convertScaleAbs(picture, alpha=0.8, beta=50)
    cv2.add(picture, cv2.multiply(cv2.stackBlur(glow, (width, width)), reflected, scale=1 / 255), picture)


def _mirror(rng: Generator, picture: Picture, view: View, cubes: list[Cube], light: Light) -> None:
    """On a varnished bar each die stands on its own reflection."""
    under = [replace(one, pose=replace(one.pose, rest_mm=-DIE_MM)) for one in cubes if not one.pose.rest_mm]
    mirrored = np.zeros_like(picture)
    shown = draw_cubes(mirrored, view, under, light) != GROUND
    share = rng.uniform(0.08, 0.3)
    picture[shown] = cv2.addWeighted(picture, 1 - share, cv2.blur(mirrored, (3, 3)), share, 0)[shown]


def _dazzle(rng: Generator, picture: Picture, top: NDArray[np.bool_], die: Label) -> None:
    """A lamp mirrored in some or all of a top, so brightly that it hides the pips there."""
    rows, columns = np.nonzero(top)
    x, y = die.centre + rng.normal(0, die.size * 0.2, 2)
    away = np.hypot(columns - x, rows - y) / (die.size * rng.uniform(0.15, 1))
    share = np.clip((1 - away) * rng.uniform(2, 6), 0, rng.uniform(0.85, 1.15)).clip(0, 1)[:, None]
    picture[top] = picture[top] * (1 - share) + 255 * share


def draw_dice(
    rng: Generator, picture: Picture, view: View, poses: list[Pose], mixed: bool, lowest_light_deg: float
) -> tuple[list[Label], NDArray[np.bool_]]:
    """Also returns where the ground still shows."""
    look = wilder(rng, any_look(rng))
    if rng.random() < 0.14:
        # Dice of the ground's own colour, which only their pips and shadows give away.
        body = (np.array(cv2.mean(picture)[:3]) / 255) ** 2 * rng.uniform(0.4, 1.3)
        if abs(np.sqrt(body).mean() - np.sqrt(look.pip_colours[2]).mean()) > 0.25:
            look = replace(look, body=body)
    looks = [
        wilder(rng, any_look(rng)) if mixed else replace(look, body=look.body * rng.uniform(0.85, 1.1))
        for _ in poses
    ]
    # A logo is on one face in six, which is too seldom to learn it from.
    poses = [
        replace(pose, face=min(look.logos)) if look.logos and rng.random() < 0.3 else pose
        for pose, look in zip(poses, looks, strict=True)
    ]
    cubes = [
        Cube(pose, look, DIE_MM, int(rng.integers(4096))) for pose, look in zip(poses, looks, strict=True)
    ]
    light = any_light(rng, np.array(view.eye_mm), lowest_light_deg)
    if rng.random() < (0.7 if look.clarity else 0.2):
        _spill(rng, picture, view, cubes, light)
    if rng.random() < 0.06:
        _mirror(rng, picture, view, cubes, light)
    tops = draw_cubes(picture, view, cubes, light)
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
        if rng.random() < 0.015:
            _dazzle(rng, picture, tops == len(labels) - 1, labels[-1])
    return labels, tops == GROUND


def photographed(rng: Generator, scene: Scene, often: float = 1) -> Scene:
    """The scene in some room's light, by some camera. `often` scales how often that has its troubles."""
    gain, curve, die_px = film.room_light(rng, SIZE), film.tone_curve(rng), scene.die_px
    quality, empty = int(rng.integers(55, 98)), scene.empty
    if empty is not None:
        empty = troubled(rng, curve[film.expose(rng, empty, gain, die_px, 0.2)], die_px, often * 0.2)
        empty = compressed(empty, quality)
    if rng.random() < 0.06:
        gain *= film.band(rng, SIZE)
    if rng.random() < 0.15:
        gain *= film.passing_shadow(rng, SIZE, 0.4)
    picture = curve[film.expose(rng, scene.picture, gain, die_px, often * rng.choice((0.2, 0.5, 1)))]
    return replace(scene, picture=compressed(troubled(rng, picture, die_px, often), quality), empty=empty)
