"""Small labelled scenes to train on: snapshots of any dice anywhere, and patches of a rig with its fouls."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.reading import Picture
from vision.synth import film, grounds, props
from vision.synth.cubes import GROUND, Cube, draw_cubes
from vision.synth.decoys import Spots, draw_decoy, inks, legend
from vision.synth.looks import random_light, random_look
from vision.synth.poses import Pose, beside, collide
from vision.view import Floats, View

SIDE_PX = 256
_SIZE = SIDE_PX, SIDE_PX
_MIDDLE = (SIDE_PX - 1) / 2
DIE_MM = 16.0
_UNDERFOOT = ("napkin", "slip", "coaster", "coin", "coin", "coin", "chip")
_ALONGSIDE = (*_UNDERFOOT, "cap", "glass", "ring", "ring", "cup", "hand")

State = Literal["flat", "stacked", "under", "cocked", "on_object", "covered", "ambiguous"]


@dataclass(frozen=True)
class Label:
    """A die's uppermost face: its centre, its two sides as columns, and the share of it in view."""

    centre: Floats
    sides: Floats
    face: int
    seen: float = 1.0
    state: State = "flat"
    pose: Pose | None = None
    flanks: tuple[Floats, ...] = ()  # The centres of its other faces that the camera sees well.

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


def _prop(rng: Generator, kind: str, at: Floats, die_px: float) -> Picture:
    sprite = _sprite(kind, int(rng.integers(16 if kind == "hand" else 120)))
    scale = die_px / rng.uniform(13, 20) / props.PX_PER_MM
    return props.warp(sprite, _SIZE, at[0], at[1], scale, rng.uniform(0, 360))


def _throw(rng: Generator, view: View, count: int, crowding: float, leaning: float = 0.0) -> list[Pose]:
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
                die = replace(die, turn_deg=square_on + rng.normal(0, 12), lean_deg=lean)
                heading, gap = square_on + rng.normal(0, 12), -rng.uniform(0, 0.45)
            elif rng.random() < 0.45:
                die = replace(die, turn_deg=square_on + rng.normal(0, 4))
                heading = square_on + rng.normal(0, 12)
            die = beside(anchor, die, math.radians(heading), gap, DIE_MM)
        if len(poses) < count and not any(collide(pose, die, DIE_MM) for pose in poses):
            poses.append(die)
    return poses


def _ground(rng: Generator, die_px: float, decoys: int, backdrop: Picture | None) -> tuple[Picture, Spots]:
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
    turned = np.asarray(cv2.warpAffine(ground, turn, _SIZE, borderMode=cv2.BORDER_REFLECT), np.uint8)
    if rng.random() < 0.15:
        film.glare(rng, turned)
    return turned, [tuple(turn @ (x, y, 1)) for x, y in spots]


def _draw_dice(
    rng: Generator, picture: Picture, view: View, poses: list[Pose], mixed: bool, lowest_light_deg: float
) -> tuple[list[Label], NDArray[np.bool_]]:
    """Also returns where the ground still shows."""
    look = random_look(rng)
    cubes = [
        Cube(pose, random_look(rng) if mixed else look, DIE_MM, int(rng.integers(4096))) for pose in poses
    ]
    tops = draw_cubes(picture, view, cubes, random_light(rng, lowest_light_deg))
    shown = np.bincount(tops[tops >= 0], minlength=len(poses))
    labels = []
    for pose, area in zip(poses, shown, strict=True):
        top, (across, down, _) = pose.top_mm(DIE_MM), pose.axes.T
        centre, right, below = view.to_px([top, top + across, top + down])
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
        labels.append(
            Label(centre, sides, pose.face, seen, "cocked" if pose.lean_deg else "flat", pose, flanks)
        )
    return labels, tops == GROUND


def _draw_blocks(rng: Generator, picture: Picture, view: View, poses: list[Pose]) -> Spots:
    """Cubes with no pips, so that only pips make a die."""
    cubes = [Cube(pose, replace(random_look(rng), sites=np.zeros((7, 9))), DIE_MM) for pose in poses]
    draw_cubes(picture, view, cubes, random_light(rng))
    spots = [(x, y) for x, y in view.to_px([pose.top_mm(DIE_MM) for pose in poses]).tolist()]
    for x, y in spots:
        legend(rng, picture, x, y, DIE_MM * view.px_per_mm(0, 0), inks(rng)[0])
    return spots


def snapshot(rng: Generator, backdrop: Picture | None = None) -> Scene:
    """Anybody's dice, from any side, among clutter."""
    die_px, upright = 27 * 2.5 ** rng.random(), rng.random() < 0.3
    tilt = math.radians(rng.uniform(25, 60) if upright else abs(rng.normal(0, 19)) % 40)
    roll = rng.normal(0, 0.15) if upright else rng.uniform(0, math.tau)
    reach = DIE_MM * rng.uniform(9, 40) * 45 / die_px
    turn = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([-tilt, 0, 0]))[0]
    eye = 0.0, reach * math.sin(tilt), reach * math.cos(tilt) + DIE_MM
    x, y, z = cv2.Rodrigues(turn)[0].ravel().tolist()
    view = View(die_px / DIE_MM * reach, (_MIDDLE, _MIDDLE), eye, (x, y, z))
    picture, decoys = _ground(rng, die_px, int(rng.choice((0, 0, 1, 1, 2, 3, 4, 6))), backdrop)
    for _ in range(rng.choice((0, 0, 0, 1, 2))):
        at = rng.uniform(0, SIDE_PX, 2)
        props.lay(picture, _prop(rng, str(rng.choice(_ALONGSIDE)), at, die_px), tuple(rng.normal(0, 3, 2)))
        decoys.append((at[0], at[1]))
    poses = _throw(rng, view, int(rng.choice((1, 2, 3, 4, 5, 5, 6, 7))), rng.choice((0.2, 0.6, 0.95)))
    if rng.random() < 0.16:
        decoys = _draw_blocks(rng, picture, view, poses) + decoys
        poses = []
    dice, _ = _draw_dice(rng, picture, view, poses, rng.random() < 0.5, 22)
    if rng.random() < 0.2:
        stretch = np.array([rng.uniform(0.62, 1), 1])[:: rng.choice((-1, 1))]
        squeeze = np.column_stack([np.diag(stretch), _MIDDLE * (1 - stretch)])
        picture = np.asarray(
            cv2.warpAffine(picture, squeeze, _SIZE, borderValue=grounds.random_colour(rng)), np.uint8
        )
        decoys = [tuple(squeeze @ (*spot, 1)) for spot in decoys]
        dice = [
            replace(
                die,
                centre=squeeze @ (*die.centre, 1),
                sides=die.sides * stretch[:, None],
                flanks=tuple(squeeze @ (*flank, 1) for flank in die.flanks),
            )
            for die in dice
        ]
    gain = film.room_light(rng, _SIZE)
    if rng.random() < 0.25:
        gain *= film.passing_shadow(rng, _SIZE, 0.35)
    return Scene(film.expose(rng, picture, gain, die_px, 1), dice, decoys, die_px, upright)


def _share_under(layer: Picture, corners: Floats) -> float:
    """How much of a quadrilateral a prop's layer fills."""
    inside = np.zeros(_SIZE, np.uint8)
    cv2.fillConvexPoly(inside, np.rint(corners).astype(np.int32), (1,))
    return float(cv2.mean(cv2.extractChannel(layer, 3), inside)[0]) / 255


def _square(view: View, pose: Pose, height_mm: float) -> Floats:
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * DIE_MM / 2 @ pose.axes.T
    return view.to_px(corners * (1, 1, 0) + (pose.x_mm, pose.y_mm, height_mm))


def _litter(
    rng: Generator, picture: Picture, view: View, poses: list[Pose], die_px: float
) -> tuple[dict[int, State], Spots]:
    """Lays things under and beside the dice. Says which dice rest on one, and where the things are."""
    states: dict[int, State] = {}
    things: Spots = []
    for _ in range(rng.choice((0, 0, 1, 1, 2, 3))):
        pose, under = poses[rng.integers(len(poses))], rng.random() < 0.22
        kind = str(rng.choice(_UNDERFOOT if under else _ALONGSIDE))
        small = kind in ("coin", "chip", "cap")
        heading = rng.uniform(0, math.tau)
        away = (
            (rng.uniform(0, 0.3) if under else rng.uniform(1.2, 2.2))
            if small
            else rng.uniform(0, 3) + 3 * (not under)
        )
        at = (
            view.to_px((pose.x_mm, pose.y_mm, 0))
            + np.array([math.cos(heading), math.sin(heading)]) * away * die_px
        )
        layer = _prop(rng, kind, at, die_px)
        shares = [0.0 if kind == "ring" else _share_under(layer, _square(view, die, 0)) for die in poses]
        if max(shares) > 0.05 and not under:
            continue
        props.lay(picture, layer, None if kind == "ring" else tuple(rng.normal(0, 2, 2)))
        things.append((at[0], at[1]))
        for index, share in enumerate(shares):
            if share > 0.05 and states.get(index) != "on_object":
                states[index] = "on_object" if share > 0.55 else "ambiguous"
    return states, things


def _cover(rng: Generator, picture: Picture, view: View, dice: list[Label], die_px: float) -> list[Label]:
    """A hand or the cup, over the dice or only near them."""
    kind, heading = "hand" if rng.random() < 0.75 else "cup", rng.uniform(0, math.tau)
    away = rng.uniform(3, 7.5) if kind == "hand" else rng.uniform(3, 4.5)
    layer = _prop(
        rng, kind, _MIDDLE + np.array([math.cos(heading), math.sin(heading)]) * away * die_px, die_px * 1.15
    )
    props.lay(picture, layer, tuple(rng.normal(0, 18, 2)))
    covered = []
    for die in dice:
        share = _share_under(layer, _square(view, die.pose, DIE_MM)) if die.pose else 0
        state = "covered" if share > 0.16 else "ambiguous" if share > 0.04 else die.state
        covered.append(replace(die, seen=die.seen * (1 - share), state=state))
    return covered


def rig_patch(rng: Generator) -> Scene:
    """A patch of mat as the calibration squares it up, with the same patch empty. Fouls are common."""
    die_px, height = rng.uniform(36, 54), DIE_MM * rng.uniform(14, 40)
    slant = rng.uniform(0, 0.5) if rng.random() < 0.88 else rng.uniform(0.5, 0.9)
    heading = rng.uniform(0, math.tau)
    x, y = slant * height * math.cos(heading), slant * height * math.sin(heading)
    scale = die_px / DIE_MM
    view = View(scale * height, (_MIDDLE + x * scale, _MIDDLE + y * scale), (x, y, height + DIE_MM))
    felt = grounds.felt(rng, _SIZE, grounds.random_colour(rng)) if rng.random() < 0.45 else None
    empty, _ = _ground(rng, die_px, 0, felt)
    if rng.random() < 0.2:
        bar = np.dstack([grounds.wood(rng, (600, 600)), np.full((600, 600), 255, np.uint8)])
        props.lay(
            empty, props.warp(bar, _SIZE, _MIDDLE + rng.uniform(300, 450), _MIDDLE, 1, rng.uniform(0, 360))
        )
    picture = empty.copy()
    for side in (picture, empty):
        if rng.random() < 0.12:
            grounds.stain(rng, side, die_px)
    leaning, stacking = ((0.6, 0.0), (0.4, 0.0), (0.0, 0.3), (0.05, 0.05))[rng.integers(4)]
    poses = _throw(rng, view, int(rng.integers(4, 7)), rng.choice((0.7, 1, 1)), leaning)
    states, things = _litter(rng, picture, view, poses, die_px)
    poses = [replace(pose, rest_mm=1.0) if index in states else pose for index, pose in enumerate(poses)]
    for index, pose in enumerate(list(poses)):
        if not pose.lean_deg and rng.random() < stacking:
            across, down = rng.normal(0, rng.choice((0.7, 2.5, 3.5)), 2).clip(-6.5, 6.5)
            turn = pose.turn_deg + (rng.normal(0, 3) if rng.random() < 0.3 else rng.uniform(0, 90))
            states |= {index: "under", len(poses): "stacked"}
            poses.append(
                Pose(
                    pose.x_mm + across,
                    pose.y_mm + down,
                    int(rng.integers(1, 7)),
                    turn,
                    pose.rest_mm + DIE_MM,
                )
            )
    laid = cv2.cvtColor(cv2.absdiff(picture, empty), cv2.COLOR_BGR2GRAY) > 22
    dice, bare = _draw_dice(rng, picture, view, poses, rng.random() < 0.1, 35)
    for index in [index for index, state in states.items() if state == "on_object"]:
        x, y = view.to_px((poses[index].x_mm, poses[index].y_mm, 0))
        near = np.s_[
            max(int(y - die_px), 0) : max(int(y + die_px), 0),
            max(int(x - die_px), 0) : max(int(x + die_px), 0),
        ]
        # A foul that leaves nothing to see would only teach the net to doubt fair dice.
        if (laid[near] & bare[near]).sum() < 0.25 * die_px**2:
            states[index] = "ambiguous"
    dice = [
        die if die.state == "cocked" else replace(die, state=states.get(i, "flat"))
        for i, die in enumerate(dice)
    ]
    if rng.random() < 0.16:
        dice = _cover(rng, picture, view, dice, die_px)
    gain = film.room_light(rng, _SIZE)
    empty = film.expose(rng, empty, gain, die_px, 0.2)
    if rng.random() < 0.3:
        gain *= film.passing_shadow(rng, _SIZE, 0.5)
    return Scene(film.expose(rng, picture, gain, die_px, 0.35), dice, things, die_px, empty=empty, view=view)
