"""Scenes cut from real photos. Their labels give the faces; the present nets say where those are."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.crops import cut, turned
from vision.finder import Finder
from vision.photo import find_dice
from vision.reading import Picture
from vision.synth.scenes import SIDE_PX, Label, Scene
from vision.view import Floats
from vision.witnesses import Testimony, Witnesses

# The sources whose licences allow training. A fifth, skovy, is kept back to measure oblique views on.
TRAINABLE = ("damiantab", "epanemu", "rune55-byler", "rune55-cup")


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


def _label(one: Testimony, face: int) -> Label:
    return Label(np.array([one.face.x, one.face.y]), one.face.sides, face)


def _in_box(heard: list[Testimony], box: list[int]) -> Label:
    """A die that the nets cannot place is marked half seen, which teaches nothing either way."""
    left, top, right, bottom, face = box
    middle, side = np.array([left + right, top + bottom]) / 2, max(right - left, bottom - top)
    for one in heard:
        if np.hypot(*(middle - (one.face.x, one.face.y))) < side * 0.33 and one.face.chances[face - 1] > 0.03:
            return _label(one, face)
    return Label(middle, np.eye(2) * side * 0.9, face, seen=0.5)


def load_photos(folder: Path, sources: Collection[str] = TRAINABLE) -> Iterator[Photo]:
    finder, witnesses = Finder(), Witnesses()
    for label in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
        if label["file"].split("/")[0] not in sources:
            continue
        picture = np.asarray(cv2.imread(str(folder / label["file"])), np.uint8)
        heard = find_dice(picture, finder, witnesses)
        if "boxes" in label:
            dice = [_in_box(heard, box) for box in label["boxes"]]
        else:
            dice = [_label(one, one.face.value) for one in heard[: len(label["faces"])]]
        if sorted(die.face for die in dice) == label["faces"]:
            yield Photo(picture, dice, label["view"] == "oblique")
