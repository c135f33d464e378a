"""Scenes drawn once and kept on disk, a thousand to a file, with their pictures as JPEG."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.scenes import Scene

SCENES_PER_SHARD = 1000


def pack(rng: Generator, scene: Scene) -> Scene:
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))]
    empty = None if scene.empty is None else cv2.imencode(".jpg", scene.empty, quality)[1]
    return replace(scene, picture=cv2.imencode(".jpg", scene.picture, quality)[1], empty=empty)


def unpack(packed: Picture) -> Picture:
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)


def keep(path: Path, scenes: Iterable[Scene]) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(pickle.dumps(list(scenes)))
    draft.replace(path)


def draw_shard(
    path: Path, draw: Callable[[Generator], Scene], seed: int, count: int = SCENES_PER_SHARD
) -> None:
    """Does nothing if the shard is there, so an interrupted run goes on where it stopped."""
    if not path.exists():
        rng = np.random.default_rng([seed, *path.stem.encode()])
        keep(path, (pack(rng, draw(rng)) for _ in range(count)))


def load(folder: Path, kind: str) -> list[Scene]:
    return [
        scene for path in sorted(folder.glob(f"{kind}-*.pickle")) for scene in pickle.loads(path.read_bytes())
    ]
