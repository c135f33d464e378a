"""Turns a scene into inputs for each net, with the right answers."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from vision.crops import cut, logarithm, turned
from vision.faces import face_net, finder
from vision.fouls import posture
from vision.fouls.posture import KINDS, LIES
from vision.reading import Picture
from vision.synth.scenes import DIE_MM, SIDE_PX, Label, Scene
from vision.view import Floats

Example = tuple[Floats, Floats]

TILE_PX = 96
UNKNOWN = -99.0
_CELLS = np.stack(np.meshgrid(*[np.arange(TILE_PX // finder.STRIDE_PX) * finder.STRIDE_PX] * 2), -1)
# Shares of a top that is in view: all that matters, and enough to know it for a die.
_WHOLE, _ENOUGH = 0.75, 0.45
# From further aside than this, as a tangent, only knowing which way is up tells the top from a side.
_STEEP = 0.75


def _recolour(rng: Generator, *pictures: Picture) -> list[Picture]:
    """The same change to each: swapped or washed-out colours, another gamma."""
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.25 else np.eye(3)
    grey = 1 if rng.random() < 0.08 else rng.uniform(-0.25, 0.35)
    mix = (mix * (1 - grey) + grey / 3) * rng.uniform(0.85, 1.2)
    curve = (np.linspace(0, 1, 256) ** math.exp(rng.normal(0, 0.18)) * 255).astype(np.uint8)
    return [np.asarray(cv2.LUT(cv2.transform(picture, mix), curve), np.uint8) for picture in pictures]


def _any_way_round(rng: Generator, scene: Scene) -> Floats:
    """Steps to cut by. A rig's patch is drawn squared up, so it is foreshortened here as by a tilt."""
    steps: Floats = np.eye(2)
    upright = scene.upright
    if scene.view:
        across, down = scene.view.slant((0, 0), DIE_MM).tolist()
        slant = math.hypot(across, down)
        tilt = slant * rng.uniform(0.7, 1) if slant > 0.55 or rng.random() < 0.4 else 0
        steps, upright = turned(math.atan2(across, -down)) * (1, math.hypot(1, tilt)), slant > _STEEP
    angle = rng.normal(0, 0.2) if upright else rng.uniform(0, math.tau)
    return steps @ turned(angle) * np.exp(rng.normal(0, 0.03, 2)) * (rng.choice((-1, 1)), 1)


def _lie(die: Label) -> float:
    if die.state in ("flat", "ambiguous") and die.seen < _WHOLE:
        return LIES.index("covered")
    return (
        UNKNOWN if die.state == "ambiguous" else LIES.index("stacked" if die.state == "under" else die.state)
    )


def finder_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers by cell: is it a top face, does that count, the step to the centre, the log size, the value."""
    too_close = rng.random() < 0.08
    die_px = rng.uniform(50, 130) if too_close else 12.5 * 2.7 ** rng.random()
    step = min(scene.die_px / die_px, SIDE_PX / TILE_PX * 1.15)
    steps = _any_way_round(rng, scene) * step
    slack = max(SIDE_PX - TILE_PX * step, 4) / 2
    centre = SIDE_PX / 2 + rng.uniform(-slack, slack, 2) * rng.uniform(0.3, 1)
    (tile,) = _recolour(rng, cut(scene.picture, centre, steps, TILE_PX))
    answers = np.zeros((*_CELLS.shape[:2], 6), "f4")
    counts = np.ones(_CELLS.shape[:2], bool)
    inward = np.linalg.inv(steps)

    def offsets(place: Floats) -> Floats:
        return np.asarray(inward @ (place - centre) + (TILE_PX - 1) / 2 - _CELLS)

    for die in scene.dice:
        size, to_centre = float(np.linalg.norm(inward @ die.sides, 2)), offsets(die.centre)
        if die.seen < 0.3 or size > 48:
            continue
        away, at = np.linalg.norm(to_centre, axis=2), to_centre[0, 0]
        counts &= away > max(size * 0.45, 7)
        for flank in die.flanks if die.state == "cocked" else ():
            counts &= np.linalg.norm(offsets(flank), axis=2) > size * 0.4
        if die.seen > 0.6 and 10 < size < 38 and min(*at, *(TILE_PX - at)) > size * 0.3:
            near = away <= max(size * 0.26, away.min())
            answers[near] = 1, 1, 0, 0, math.log(size / finder.BEST_PX), die.face - 1
            answers[near, 2:4] = to_centre[near] / finder.STRIDE_PX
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
            scale = rng.uniform(0.2, 0.5) if rng.random() < 0.6 else rng.uniform(2, 3.5)
            yield die.centre + rng.normal(0, die.size * 0.2, 2), die.size * scale
    for index in rng.permutation(len(places))[: 4 if scene.view is None else 2]:
        place = places[index] + rng.normal(0, scene.die_px * 0.04, 2)
        clear = all(np.hypot(*(place - die.centre)) > die.size * 0.47 or die.seen < 0.2 for die in scene.dice)
        if clear and place.min() > 0 and place.max() < SIDE_PX:
            yield place, scene.die_px * math.exp(rng.normal(0.05, 0.25))


def face_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers: the value or 0 for no die, the lie, then the measures, which a photo's label lacks."""
    (picture,) = _recolour(rng, scene.picture)
    for die in scene.dice:
        if die.seen < _ENOUGH or (die.seen < _WHOLE and rng.random() < 0.4):
            continue
        steps = _any_way_round(rng, scene)
        steps *= np.linalg.norm(np.linalg.solve(steps, die.sides), 2) / face_net.FACE_PX
        steps *= math.exp(rng.normal(0, rng.choice((0.06, 0.15))))
        off = rng.normal(0, rng.choice((0.03, 0.09)), 2).clip(-0.22, 0.22)
        measures = [UNKNOWN] * 10
        if die.rise is not None and die.seen > _WHOLE:
            sides = np.linalg.solve(steps, die.sides) / face_net.FACE_PX
            size = float(np.linalg.norm(sides, 2))
            rise = np.linalg.solve(steps, die.rise) / face_net.FACE_PX / size
            measures = [*off, math.log(size), *face_net.shape_of(sides), *rise]
        yield (
            face_net.face_input(picture, die.centre - steps @ off * face_net.FACE_PX, steps),
            np.array([die.face, _lie(die), *measures], "f4"),
        )
    for place, size in _not_dice(rng, scene):
        steps = _any_way_round(rng, scene) * size / face_net.FACE_PX
        yield face_net.face_input(picture, place, steps), np.array([0, *[UNKNOWN] * 11], "f4")


def _posture_cases(rng: Generator, scene: Scene) -> Iterator[tuple[Floats, float, Floats | None]]:
    """Places, the kind of thing there, and which way its top points if that can be measured."""
    for die in scene.dice:
        if not die.pose or (lie := _lie(die)) == UNKNOWN or die.seen < 0.3:
            continue
        if die.state == "cocked" and die.flanks and rng.random() < 0.06:
            # The finder may take a leaning die's side for its top.
            yield die.flanks[0], lie, None
        else:
            yield die.centre, lie, die.pose.axes[:2, 2]
    for spot in np.array([rng.uniform(40, SIDE_PX - 40, 2), *scene.decoys]):
        place = spot + rng.normal(0, scene.die_px * rng.choice((0.05, 0.8)), 2)
        if rng.random() < 0.3 and all(math.dist(place, die.centre) > die.size * 0.85 for die in scene.dice):
            yield place, KINDS.index("nothing"), None


def posture_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """Answers: the kind, and which way the top tips. The geometry is off, as any table's is."""
    assert scene.empty is not None and scene.view is not None
    picture, empty = _recolour(rng, scene.picture, scene.empty)
    light = (rng.normal(0, 0.1) + rng.normal(0, 0.045, 3)).astype("f4")
    for top, kind, up in _posture_cases(rng, scene):
        if top.min() < scene.die_px * 0.7 or top.max() > SIDE_PX - scene.die_px * 0.7:
            continue
        error = rng.normal(0, rough := rng.choice((0.015, 0.03, 0.055)), 2)
        if kind == KINDS.index("flat") and rng.random() < 0.06:
            # A flat die seen from the wrong place looks just like one that leans, but for its shadow.
            error, kind = turned(rng.uniform(0, math.tau))[0] * rng.uniform(0.3, 0.6), KINDS.index("cocked")
        steps, slant = posture.squared_up(scene.view, top, DIE_MM, -error)
        steps = steps * math.exp(rng.normal(0, 0.012 + rough / 2)) * (1, rng.choice((-1, 1)))
        centre = posture.patch_centre(top + rng.normal(0, scene.die_px * 0.03, 2), steps, slant)
        patch = cut(picture, centre, steps, posture.CROP_PX)
        mat = cut(empty, centre + rng.normal(0, rough * 30, 2), steps, posture.CROP_PX)
        if rng.random() < 0.1:
            # Where a table has never been seen empty, its picture is painted in.
            mat = np.asarray(cv2.blur(mat, (int(rng.integers(5, 30)),) * 2), np.uint8)
        seen_from = math.hypot(1, slant)
        tip = [UNKNOWN] * 2 if up is None else steps.T @ (up + error / seen_from) / np.hypot(*steps[0])
        yield posture.posture_input(patch, mat, light, slant), np.array([kind, *tip], "f4")
