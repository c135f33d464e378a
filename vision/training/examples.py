"""Turns a scene into inputs for each net, with the right answers."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from vision.crops import cut, logarithm, turned
from vision.faces import face_net, finder
from vision.fouls import posture
from vision.reading import Picture
from vision.synth.poses import Pose
from vision.synth.scenes import DIE_MM, SIDE_PX, Label, Scene
from vision.view import Floats

Example = tuple[Floats, Floats]

TILE_PX = 112
UNKNOWN = -99.0
_CELLS = np.stack(np.meshgrid(*[np.arange(TILE_PX // finder.STRIDE_PX) * finder.STRIDE_PX] * 2), -1)


def _recolour(rng: Generator, *pictures: Picture) -> list[Picture]:
    """The same change to each: swapped or washed-out colours, another gamma."""
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.25 else np.eye(3)
    grey = 1 if rng.random() < 0.08 else rng.uniform(-0.25, 0.35)
    mix = (mix * (1 - grey) + grey / 3) * rng.uniform(0.85, 1.2)
    curve = (np.linspace(0, 1, 256) ** math.exp(rng.normal(0, 0.18)) * 255).astype(np.uint8)
    return [np.asarray(cv2.LUT(cv2.transform(picture, mix), curve), np.uint8) for picture in pictures]


def _any_way_round(rng: Generator, scene: Scene, stretch: float) -> Floats:
    angle = rng.normal(0, 0.1) if scene.upright else rng.uniform(0, math.tau)
    return turned(angle) * np.exp(rng.normal(0, stretch, 2)) * (rng.choice((-1, 1)), 1)


def _plain(die: Label) -> bool:
    return die.seen > 0.75 and die.state not in ("covered", "under")


def finder_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers by cell: is it a top face, does that count, the step to the centre, the log size, the value."""
    too_close = rng.random() < 0.07
    die_px = rng.uniform(52, 110) if too_close else 12 * 3 ** rng.random()
    step = min(scene.die_px / die_px, SIDE_PX / TILE_PX * 1.1)
    steps = (np.eye(2) if scene.upright else np.eye(2)[:: rng.choice((-1, 1))]) * step
    steps *= rng.choice((-1, 1)), 1 if scene.upright else rng.choice((-1, 1))
    slack = max(SIDE_PX - TILE_PX * step, 4) / 2
    centre = SIDE_PX / 2 + rng.uniform(-slack, slack, 2)
    (tile,) = _recolour(rng, cut(scene.picture, centre, steps, TILE_PX))
    answers = np.zeros((*_CELLS.shape[:2], 6), "f4")
    counts = np.ones(_CELLS.shape[:2], bool)
    inward = np.linalg.inv(steps)
    for die in scene.dice:
        at, size = inward @ (die.centre - centre) + (TILE_PX - 1) / 2, die.size / step
        if die.seen < 0.3 or size > 50:
            continue
        away = np.hypot(*(at - _CELLS).transpose(2, 0, 1))
        counts &= away > max(size * 0.45, 7)
        for flank in die.flanks if die.state == "cocked" else ():
            counts &= (
                np.hypot(*(inward @ (flank - centre) + (TILE_PX - 1) / 2 - _CELLS).transpose(2, 0, 1))
                > size * 0.4
            )
        if _plain(die) and 10 < size < 40 and min(*at, *(TILE_PX - at)) > size * 0.3:
            near = away <= max(size * 0.26, away.min())
            answers[near] = 1, 1, 0, 0, math.log(size / finder.BEST_PX), die.face - 1
            answers[near, 2:4] = (at - _CELLS[near]) / finder.STRIDE_PX
    answers[..., 1] = np.maximum(answers[..., 0], counts)
    yield logarithm(tile), answers


def _not_dice(rng: Generator, scene: Scene) -> Iterator[tuple[Floats, float]]:
    """Places and sizes that are no top face, however like one."""
    places = [np.array(spot) for spot in scene.decoys[:8]] + [rng.uniform(20, SIDE_PX - 20, 2)]
    for die in scene.dice:
        other = scene.dice[rng.integers(len(scene.dice))]
        places += die.flanks * (die.state != "cocked")
        places += [(die.centre + other.centre) / 2] * (rng.random() < 0.4)
        if rng.random() < 0.08:
            scale = rng.uniform(0.25, 0.5) if rng.random() < 0.6 else rng.uniform(2, 3)
            yield die.centre + rng.normal(0, die.size * 0.2, 2), die.size * scale
    for index in rng.permutation(len(places))[:3]:
        place = places[index] + rng.normal(0, scene.die_px * 0.04, 2)
        clear = all(np.hypot(*(place - die.centre)) > die.size * 0.47 or die.seen < 0.2 for die in scene.dice)
        if clear and place.min() > 0 and place.max() < SIDE_PX:
            yield place, scene.die_px * math.exp(rng.normal(0.08, 0.28))


def face_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers: the value or 0 for no die, then the net's other outputs."""
    (picture,) = _recolour(rng, scene.picture)
    for die in scene.dice:
        if not _plain(die) or (die.state == "cocked" and die.flanks[1:] and rng.random() < 0.5):
            continue
        steps = _any_way_round(rng, scene, 0.04) * die.size / face_net.FACE_PX * math.exp(rng.normal(0, 0.12))
        off = rng.normal(0, rng.choice((0.04, 0.1)), 2).clip(-0.22, 0.22)
        sides = np.linalg.solve(steps, die.sides) / face_net.FACE_PX
        shape = face_net.shape_of(sides) if die.pose else [UNKNOWN] * 5
        size = float(np.linalg.norm(sides, 2))
        rise = (
            [UNKNOWN] * 2 if die.rise is None else np.linalg.solve(steps, die.rise) / face_net.FACE_PX / size
        )
        answers = [die.face, *off, math.log(size), *shape, *rise]
        yield (
            face_net.face_input(picture, die.centre - steps @ off * face_net.FACE_PX, steps),
            np.array(answers, "f4"),
        )
    for place, size in _not_dice(rng, scene):
        steps = _any_way_round(rng, scene, 0.04) * size / face_net.FACE_PX
        yield face_net.face_input(picture, place, steps), np.array([0, *[UNKNOWN] * 10], "f4")


def _posture_cases(rng: Generator, scene: Scene) -> Iterator[tuple[Floats, str, Pose | None]]:
    """Places, how the die there lies, and its pose where that can be measured."""
    for die in scene.dice:
        if die.state == "ambiguous" or die.seen < (0.25 if die.state == "covered" else 0.45):
            continue
        if die.state == "cocked" and die.flanks and rng.random() < 0.1:
            # The finder may take a leaning die's side for its top.
            yield die.flanks[0], "cocked", None
        else:
            yield die.centre, "stacked" if die.state == "under" else die.state, die.pose
    for spot in np.array([rng.uniform(40, SIDE_PX - 40, 2), *scene.decoys]):
        place = spot + rng.normal(0, scene.die_px * rng.choice((0.05, 0.8)), 2)
        clear = all(np.hypot(*(place - die.centre)) > die.size * 0.85 for die in scene.dice)
        if clear and rng.random() < 0.3:
            yield place, "nothing", None


def _measures(pose: Pose, steps: Floats) -> list[float]:
    across, _, up = (steps.T @ pose.axes[:2] / np.hypot(*steps[0])).T
    turn = 4 * math.atan2(across[1], across[0])
    return [*up, pose.rest_mm / DIE_MM, math.cos(turn), math.sin(turn)]


def posture_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers: the kind, then the net's other outputs. The calibration is a little off, as any is."""
    assert scene.empty is not None and scene.view is not None
    picture, empty = _recolour(rng, scene.picture, scene.empty)
    light = (rng.normal(0, 0.09) + rng.normal(0, 0.045, 3)).astype("f4")
    for top, kind, pose in _posture_cases(rng, scene):
        if top.min() < scene.die_px * 0.7 or top.max() > SIDE_PX - scene.die_px * 0.7:
            continue
        steps, slant = posture.squared_up(scene.view, top, DIE_MM)
        across, down = rng.normal((slant, 0), rng.choice((0.015, 0.03, 0.055)))
        steps = (
            steps
            @ turned(math.atan2(down, across))
            * math.exp(rng.normal(0, 0.022))
            * (1, rng.choice((-1, 1)))
        )
        slant = math.hypot(across, down)
        centre = posture.patch_centre(top + rng.normal(0, scene.die_px * 0.035, 2), steps, slant)
        patch = cut(picture, centre, steps, posture.CROP_PX)
        mat = cut(empty, centre + rng.normal(0, 0.8, 2), steps, posture.CROP_PX)
        yield (
            posture.posture_input(patch, mat, light, slant),
            np.array([posture.KINDS.index(kind), *(_measures(pose, steps) if pose else [UNKNOWN] * 5)], "f4"),
        )
