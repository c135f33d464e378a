"""Draws the shards of each kind of scene that training still lacks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from numpy.random import Generator

from vision.finder import BEST_PX, Finder, Spot
from vision.synth.patches import rig_patch
from vision.synth.scenes import Scene
from vision.synth.snapshots import snapshot
from vision.training.photos import Photo, load_photos
from vision.training.shards import SCENES_PER_SHARD, draw_shard

SCENES = {"snapshot": 70_000, "rig": 45_000, "photo": 6_000}


def _with_false_alarms(finder: Finder, scene: Scene) -> Scene:
    """What fools the present finder is what the face net most needs to learn to refuse."""
    dice = [Spot(die.centre[0], die.centre[1], die.size, 1) for die in scene.dice]
    spots = finder.find(scene.picture, BEST_PX / scene.die_px, least=0.06)
    alarms = [(spot.x, spot.y) for spot in spots if not any(spot.overlaps(die, 0.5) for die in dice)]
    return replace(scene, decoys=alarms[:3] * 2 + scene.decoys[:3])


def draw_scenes(work: Path, photos: Path | None, seed: int, counts: dict[str, int]) -> Iterator[Path]:
    """Yields each shard once it is on disk. Without `photos`, every scene is rendered."""
    finder = Finder()

    @cache
    def real() -> list[Photo]:
        return list(load_photos(photos)) if photos else []

    def any_snapshot(rng: Generator) -> Scene:
        backdrop = real()[rng.integers(len(real()))].backdrop(rng) if photos and rng.random() < 0.3 else None
        return _with_false_alarms(finder, snapshot(rng, backdrop))

    kinds: dict[str, Callable[[Generator], Scene]] = {"snapshot": any_snapshot, "rig": rig_patch}
    if photos:
        kinds["photo"] = lambda rng: _with_false_alarms(finder, real()[rng.integers(len(real()))].scene(rng))
    for kind, draw in kinds.items():
        for number, first in enumerate(range(0, counts[kind], SCENES_PER_SHARD)):
            shard = work / f"{kind}-{number:03}.pickle"
            draw_shard(shard, draw, seed, min(SCENES_PER_SHARD, counts[kind] - first))
            yield shard
