"""Where things land on the simulated mat."""

import math
from collections.abc import Iterable, Sequence
from random import Random

from firmware.sim.bar_state import Point, along
from vision.synth.poses import collide
from vision.synth.stage import Pose

DIE_MM = 16.0
UNDER_CUP_MM = 26


def scatter(
    rng: Random,
    faces: Sequence[int],
    centre: Point,
    beside: Sequence[Pose] = (),
    reach_mm: float = UNDER_CUP_MM,
) -> list[Pose]:
    """Flat dice within that reach, clear of each other and of those already there."""
    poses: list[Pose] = []
    while len(poses) < len(faces):
        x, y = along(centre, rng.uniform(0, 360), reach_mm * math.sqrt(rng.random()))
        pose = Pose(x, y, faces[len(poses)], rng.uniform(0, 360))
        if any(collide(pose, other, 1.05 * DIE_MM) for other in (*poses, *beside)):
            reach_mm += 0.02
        else:
            poses.append(pose)
    return poses


def clear_spot(rng: Random, span_mm: Point, taken: Iterable[Point], room_mm: float) -> Point:
    """A place within that span of the centre with room round it, or else the roomiest that was found."""
    others = list(taken)
    spots = [(rng.uniform(-span_mm[0], span_mm[0]), rng.uniform(-span_mm[1], span_mm[1])) for _ in range(60)]
    return max(spots, key=lambda spot: min([room_mm, *(math.dist(spot, other) for other in others)]))


def middle_of(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
