"""Scenes cut from real photos. Their labels give the faces; the present nets say where those are."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.random import Generator

from vision.crops import cut, turned
from vision.errors import VisionError
from vision.faces.detection import Detection, Detector
from vision.faces.finder import Finder
from vision.faces.photo_search import find_dice
from vision.reading import Picture
from vision.synth.scenes import SIDE_PX, Label, Scene
from vision.view import Floats

# The sources whose licences allow training. Another, skovy, is kept back to measure oblique views on.
TRAINABLE = ("byler", "damiantab", "epanemu", "rune55-byler", "rune55-cup")


class PhotoLabel(msgspec.Struct):
    file: str
    faces: list[int]
    view: str
    boxes: list[list[int]] | None = None


@dataclass(frozen=True)
class Source:
    folder: Path
    name: str
    labels: list[PhotoLabel]
    trainable: bool


@dataclass(frozen=True)
class Photo:
    picture: Picture
    dice: list[Label]
    upright: bool

    def _window(self, rng: Generator, *, on_a_die: bool) -> tuple[Floats, Floats, float]:
        die_px = 27 * 2.5 ** rng.random()
        step = float(np.median([die.size for die in self.dice])) / die_px
        centre = rng.random(2) * self.picture.shape[1::-1]
        if on_a_die:
            centre = self.dice[rng.integers(len(self.dice))].centre + rng.uniform(-80, 80, 2) * step
        return centre, turned(rng.normal(0, 0.15 if self.upright else 9)) * step, die_px

    def scene(self, rng: Generator) -> Scene:
        centre, steps, die_px = self._window(rng, on_a_die=rng.random() < 0.75)
        inward, dice = np.linalg.inv(steps), []
        for die in self.dice:
            at = inward @ (die.centre - centre) + (SIDE_PX - 1) / 2
            whole = min(*at, *(SIDE_PX - at)) > die_px * 0.7
            dice.append(Label(at, inward @ die.sides, die.face, die.seen if whole else 0.5))
        return Scene(cut(self.picture, centre, steps, SIDE_PX), dice, [], die_px, self.upright)

    def backdrop(self, rng: Generator) -> Picture | None:
        """A piece of the real surface, if the piece chosen has no die in it."""
        centre, steps, _ = self._window(rng, on_a_die=False)
        reach = np.hypot(*steps[0]) * SIDE_PX * 0.72
        clear = all(np.hypot(*(die.centre - centre)) > reach + die.size * 1.2 for die in self.dice)
        return cut(self.picture, centre, steps, SIDE_PX) if clear else None


def _label(one: Detection, face: int) -> Label:
    return Label(np.array([one.face.x, one.face.y]), one.face.sides, face)


def _in_box(found: list[Detection], box: list[int]) -> Label:
    """A die that the nets cannot place is marked half seen, which teaches nothing either way."""
    left, top, right, bottom, face = box
    middle, side = np.array([left + right, top + bottom]) / 2, max(right - left, bottom - top)
    for one in found:
        if (
            np.hypot(*(middle - (one.face.x, one.face.y))) < side * 0.33
            and one.face.chances[face - 1] > 0.003
        ):
            return _label(one, face)
    return Label(middle, np.eye(2) * side * 0.9, face, seen=0.5)


def choose_sources(folders: Sequence[Path], also_trainable: Collection[str]) -> list[Source]:
    """Every source in the folders, so that those passed over can be named too."""
    sources = []
    for folder in folders:
        by_name, path = defaultdict(list), folder / "labels.jsonl"
        try:
            for label in msgspec.json.Decoder(PhotoLabel).decode_lines(path.read_text("utf-8-sig")):
                by_name[label.file.split("/")[0]].append(label)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise VisionError(f"{path} cannot be read: {error}.") from error
        sources += [
            Source(folder, name, labels, name in (*TRAINABLE, *also_trainable))
            for name, labels in by_name.items()
        ]
    if absent := set(also_trainable) - {source.name for source in sources}:
        raise VisionError(f"No folder of photos has a source called {', '.join(sorted(absent))}.")
    return sources


@cache
def _nets() -> tuple[Finder, Detector]:
    return Finder(), Detector(at_table=False)


def _load(folder: Path, label: PhotoLabel) -> Photo | None:
    picture = np.asarray(cv2.imread(str(folder / label.file)), np.uint8)
    found = find_dice(picture, *_nets())
    if label.boxes is None:
        dice = [_label(one, one.face.value) for one in found[: len(label.faces)]]
    else:
        dice = [_in_box(found, box) for box in label.boxes]
    agreed = dice and sorted(die.face for die in dice) == label.faces
    return Photo(picture, dice, label.view == "oblique") if agreed else None


def load_photos(sources: Sequence[Source], workers: int) -> list[Photo]:
    with ProcessPoolExecutor(workers) as pool:
        loading = [
            pool.submit(_load, one.folder, label) for one in sources if one.trainable for label in one.labels
        ]
        return [photo for future in loading if (photo := future.result())]
