"""Scenes of a patch of a rig's mat, with its fouls."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth import film, grounds, props
from vision.synth.decoys import Spots
from vision.synth.poses import Pose
from vision.synth.scenes import (
    ALONGSIDE,
    DIE_MM,
    MIDDLE,
    SIZE,
    UNDERFOOT,
    Label,
    Scene,
    State,
    draw_dice,
    littered_ground,
    random_prop,
    random_throw,
)
from vision.view import Floats, View


def _share_under(layer: Picture, corners: Floats) -> float:
    """How much of a quadrilateral a prop's layer fills."""
    inside = np.zeros(SIZE, np.uint8)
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
        pose, under = poses[rng.integers(len(poses))], rng.random() < 0.28
        kind = str(rng.choice((*UNDERFOOT, "coin", "coin") if under else ALONGSIDE))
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
        layer = random_prop(rng, kind, at, die_px)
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
    layer = random_prop(
        rng, kind, MIDDLE + np.array([math.cos(heading), math.sin(heading)]) * away * die_px, die_px * 1.15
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
    die_px, height = rng.uniform(32, 54), DIE_MM * rng.uniform(12, 40)
    slant = rng.uniform(0, 0.5) if rng.random() < 0.82 else rng.uniform(0.5, 1.1)
    heading = rng.uniform(0, math.tau)
    x, y = slant * height * math.cos(heading), slant * height * math.sin(heading)
    scale = die_px / DIE_MM
    view = View(scale * height, (MIDDLE + x * scale, MIDDLE + y * scale), (x, y, height + DIE_MM))
    felt = grounds.felt(rng, SIZE, grounds.random_colour(rng)) if rng.random() < 0.35 else None
    empty, _ = littered_ground(rng, die_px, 0, felt)
    if rng.random() < 0.2:
        bar = np.dstack([grounds.wood(rng, (600, 600)), np.full((600, 600), 255, np.uint8)])
        props.lay(
            empty, props.warp(bar, SIZE, MIDDLE + rng.uniform(300, 450), MIDDLE, 1, rng.uniform(0, 360))
        )
    picture = empty.copy()
    for side in (picture, empty):
        if rng.random() < 0.12:
            grounds.stain(rng, side, die_px)
    if rng.random() < 0.06:
        # What lay there when the table was last seen empty may have been taken away since.
        props.lay(empty, random_prop(rng, str(rng.choice(ALONGSIDE)), rng.uniform(60, 196, 2), die_px))
    if rng.random() < 0.08:
        film.glare(rng, picture)
    unlittered = picture.copy()
    leaning, stacking = ((0.6, 0.0), (0.35, 0.0), (0.0, 0.3), (0.05, 0.05))[rng.integers(4)]
    poses = random_throw(rng, view, int(rng.integers(4, 7)), rng.choice((0.4, 0.7, 1, 1)), leaning)
    if len(poses) > 1 and not poses[0].lean_deg and rng.random() < 0.08:
        # What a die leans on may be a rim or a thing, so the lean must show without another die.
        poses = poses[1:]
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
    laid = cv2.cvtColor(cv2.absdiff(picture, unlittered), cv2.COLOR_BGR2GRAY) > 22
    dice, bare = draw_dice(rng, picture, view, poses, rng.random() < 0.1, 35)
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
    if rng.random() < 0.13:
        dice = _cover(rng, picture, view, dice, die_px)
    return Scene(picture, dice, things, die_px, empty=empty, view=view)
