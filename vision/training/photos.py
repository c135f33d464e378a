"""Scenes cut from real photos. Their labels give the faces; the nets of an earlier round say where."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.random import Generator

from vision.crops import cut, turned
from vision.errors import VisionError
from vision.faces.face_net import Face, FaceNet
from vision.faces.finder import BEST_PX, Finder, Spot, distinct
from vision.reading import Picture
from vision.synth.scenes import SIDE_PX, Label, Scene, littered_ground

# The sources whose licences allow training. Another, skovy, is kept back to measure oblique views on.
TRAINABLE = ("byler", "damiantab", "epanemu", "rune55-byler", "rune55-cup")
# So much of a die in view teaches nothing either way.
UNPLACED = 0.35
# A top with round corners, in its own sides.
_OUTLINE = (
    np.array([(x, y) @ turned(quarter * np.pi / 2) for quarter in range(4) for x, y in ((48, 36), (48, -36))])
    / 100
)


def kept_back(name: str) -> bool:
    """A third of the real pictures, by names such as `burak/1.jpg`, are not trained on or studied."""
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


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

    @property
    def studied(self) -> list[PhotoLabel]:
        return [label for label in self.labels if not kept_back(label.file)]


@dataclass(frozen=True)
class Photo:
    picture: Picture
    dice: list[Label]
    upright: bool

    def scene(self, rng: Generator) -> Scene:
        """Mostly round a die. Otherwise anywhere and at any scale, for the sake of whatever is no die."""
        die_px, near = 27 * 2.5 ** rng.random(), self.dice[rng.integers(len(self.dice))]
        step = near.size / die_px
        centre = near.centre + rng.uniform(-80, 80, 2) * step
        if rng.random() < 0.25:
            centre, step = rng.random(2) * self.picture.shape[1::-1], step * 0.25 ** rng.random()
        steps = turned(rng.normal(0, 0.15 if self.upright else 9)) * step
        inward, dice = np.linalg.inv(steps), []
        for die in self.dice:
            at, sides = inward @ (die.centre - centre) + (SIDE_PX - 1) / 2, inward @ die.sides
            if (room := min(*at, *(SIDE_PX - at)) / (die.size / step)) > -1:
                dice.append(Label(at, sides, die.face, die.seen if room > 0.7 else UNPLACED))
        return Scene(cut(self.picture, centre, steps, SIDE_PX), dice, [], die_px, self.upright)


def on_other_ground(rng: Generator, scene: Scene) -> Scene:
    """Real tops, with their real sides and shadows, on a rendered ground. The photos have few grounds."""
    ground, decoys = littered_ground(rng, scene.die_px, int(rng.integers(3)), None)
    tops = np.zeros(ground.shape, np.uint8)
    for die in scene.dice:
        cv2.fillConvexPoly(tops, np.rint(die.centre + _OUTLINE @ die.sides.T).astype(np.int32), (255,) * 3)
    share = cv2.blur(tops, (3, 3)) / np.float32(255)
    shade = np.minimum(scene.picture / (np.median(scene.picture[::8, ::8], (0, 1)) + 1).astype("f4"), 1.1)
    picture = cv2.convertScaleAbs(scene.picture * share + ground * shade * (1 - share))
    return replace(scene, picture=np.asarray(picture, np.uint8), decoys=decoys)


def _label(face: Face, value: int) -> Label:
    return Label(np.array([face.x, face.y]), face.sides, value)


def _in_box(faces: list[Face], box: list[int]) -> Label:
    left, top, right, bottom, value = box
    middle, side = np.array([left + right, top + bottom]) / 2, max(right - left, bottom - top)
    near = [face for face in faces if np.hypot(*(middle - (face.x, face.y))) < side * 0.33]
    best = max(near, key=lambda face: face.score * face.chances[value - 1], default=None)
    if best and best.score * best.chances[value - 1] > 0.002:
        return _label(best, value)
    return Label(middle, np.eye(2) * side * 0.9, value, UNPLACED)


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


def _located(folder: Path, label: PhotoLabel, finder: Finder, net: FaceNet) -> Photo | None:
    picture = np.asarray(cv2.imread(str(folder / label.file)), np.uint8)
    spots = [
        Spot((left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top) * 0.75, 1)
        for left, top, right, bottom, _ in label.boxes or ()
    ]
    sizes = (
        [np.median([spot.size for spot in spots])] if spots else max(picture.shape) / np.geomspace(4, 25, 4)
    )
    for size in sizes:
        spots += finder.find(picture, min(BEST_PX / size, 2), margin_px=8)[: 3 * len(label.faces)]
    faces = net.read(picture, net.read(picture, spots))
    if label.boxes:
        dice = [_in_box(faces, box) for box in label.boxes]
    else:
        dice = [_label(face, face.value) for face in distinct(faces)[: len(label.faces)]]
    agreed = dice and sorted(die.face for die in dice) == label.faces
    return Photo(picture, dice, label.view == "oblique") if agreed else None


def load_photos(sources: Sequence[Source]) -> list[list[Photo]]:
    """Those that may be trained on, by source."""
    finder, net = Finder(), FaceNet(at_table=True)
    located = (
        [_located(one.folder, label, finder, net) for label in one.studied]
        for one in sources
        if one.trainable
    )
    return [kept for photos in located if (kept := [photo for photo in photos if photo])]
