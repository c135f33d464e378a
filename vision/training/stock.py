"""The rendered scenes. Each is drawn once and kept on disk, to be photographed afresh whenever it is used."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.patches import rig_patch
from vision.synth.scenes import Scene
from vision.synth.snapshots import snapshot

# What draws each kind, and how many of it a file holds.
KINDS: dict[str, tuple[Callable[[Generator], Scene], int]] = {
    "patches": (rig_patch, 100),
    "snapshots": (snapshot, 100),
    "jumbled up": (partial(snapshot, cluttered=True), 60),
}
FILES = 130
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]

_Made = TypeVar("_Made")


def write_whole(path: Path, contents: bytes) -> None:
    """An interrupted run leaves no half of a file to go on from."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_name(f"{path.name}.draft")).write_bytes(contents)
    draft.replace(path)


def kept(path: Path, make: Callable[[], _Made]) -> _Made:
    """What is at the path, which is made first if it is not there."""
    if not path.exists():
        write_whole(path, pickle.dumps(make()))
    made: _Made = pickle.loads(path.read_bytes())
    return made


def packed(picture: Picture) -> Picture:
    return np.asarray(cv2.imencode(".jpg", picture, _JPEG)[1], np.uint8)


def unpacked(picture: Picture) -> Picture:
    return np.asarray(cv2.imdecode(picture, cv2.IMREAD_COLOR), np.uint8)


class Stock:
    """A file of scenes follows from the seed, its kind and its number alone."""

    def __init__(self, folder: Path, seed: int, files: int) -> None:
        self._folder, self._seed, self._files = folder, seed, files

    def _file(self, kind: str, number: int) -> list[Scene]:
        rng, (draw, count) = np.random.default_rng([self._seed, len(kind), number]), KINDS[kind]
        path = self._folder / f"{kind}-{number}.pickle"
        return kept(path, lambda: [draw(rng).with_pictures(packed) for _ in range(count)])

    def draw(self, kind: str) -> None:
        for number in range(self._files):
            self._file(kind, number)

    def scenes(self, kind: str, rng: Generator) -> Iterator[Scene]:
        """Without end."""
        while True:
            for number in rng.permutation(self._files).tolist():
                yield from (scene.with_pictures(unpacked) for scene in self._file(kind, number))
