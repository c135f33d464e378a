"""Draws scenes and cuts each net's examples from them, a shard at a time. Nothing here needs torch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.faces.finder import BEST_PX, Finder, Spot
from vision.reading import Picture
from vision.synth.patches import rig_patch
from vision.synth.scenes import Scene
from vision.synth.snapshots import snapshot
from vision.training.examples import Example, face_examples, finder_examples, posture_examples
from vision.training.photos import Photo

SCENES_PER_SHARD = 48
_PHOTOS, _RIG_PATCHES = 0.12, 0.42
# For each net: what cuts its examples, and how many times from each of a snapshot and a rig's patch.
_CUTS = {
    "finder": (finder_examples, 4, 1),
    "faces": (face_examples, 2, 3),
    "posture": (posture_examples, 0, 4),
}


def compressed(rng: Generator, scene: Scene) -> Scene:
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 98))]

    def saved(picture: Picture) -> Picture:
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR), np.uint8)

    return replace(
        scene, picture=saved(scene.picture), empty=None if scene.empty is None else saved(scene.empty)
    )


class Supply:
    """A shard follows from the seed and its number alone, so any process can draw it."""

    def __init__(
        self,
        photos: Sequence[Photo],
        seed: int,
        scenes: int = SCENES_PER_SHARD,
        nets: Sequence[str] = tuple(_CUTS),
    ) -> None:
        self._photos, self._seed, self._scenes = photos, seed, scenes
        self._cuts = {net: _CUTS[net] for net in nets}

    @cached_property
    def _finder(self) -> Finder:
        return Finder()

    def __getitem__(self, number: int) -> dict[str, Example]:
        """For each net, its inputs stacked, and their answers."""
        rng = np.random.default_rng([self._seed, number])
        examples: dict[str, list[Example]] = {net: [] for net in self._cuts}
        for kind in (np.arange(self._scenes) + rng.random()) / self._scenes:
            scene = compressed(rng, self._scene(rng, kind))
            for net, (cut, of_snapshot, of_patch) in self._cuts.items():
                for _ in range(of_snapshot if scene.empty is None else of_patch):
                    examples[net] += cut(rng, scene)
        return {
            net: (np.array([seen for seen, _ in cut], "f2"), np.array([answers for _, answers in cut]))
            for net, cut in examples.items()
        }

    def _scene(self, rng: Generator, kind: float) -> Scene:
        if kind < _RIG_PATCHES or list(self._cuts) == ["posture"]:
            return rig_patch(rng)
        photo = self._photos[int(rng.integers(len(self._photos)))] if self._photos else None
        if photo and kind > 1 - _PHOTOS:
            return self._with_false_alarms(photo.scene(rng))
        return self._with_false_alarms(
            snapshot(rng, photo.backdrop(rng) if photo and rng.random() < 0.2 else None)
        )

    def _with_false_alarms(self, scene: Scene) -> Scene:
        """What fools the present finder is what the face net most needs to learn to refuse."""
        dice = [Spot(die.centre[0], die.centre[1], die.size, 1) for die in scene.dice]
        spots = self._finder.find(scene.picture, BEST_PX / scene.die_px, least=0.06)
        alarms = [(spot.x, spot.y) for spot in spots if not any(spot.overlaps(die, 0.5) for die in dice)]
        return replace(scene, decoys=alarms[:3] * 2 + scene.decoys[:4])
