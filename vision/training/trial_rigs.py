"""Whole rendered rigs with throws of every kind. No net is trained on them."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from vision.calibration.calibrate import calibrate
from vision.reading import Picture
from vision.rig import Rig
from vision.synth import film
from vision.synth.poses import Pose, beside, collide
from vision.synth.scenes import ALONGSIDE, DIE_MM, UNDERFOOT
from vision.synth.stage import Stage
from vision.synth.variety import any_light, any_look, with_logo
from vision.view import View

_PROP_RADII_MM = {"coin": 15, "cap": 16, "chip": 20, "glass": 46, "ring": 0, "cup": 46, "coaster": 50}


@dataclass(frozen=True)
class TrialThrow:
    """`foul` is that of the last die, if it has one. `count` dice are expected. `hidden` is the share of each
    die's top that a hand hides.
    """

    picture: Picture
    poses: list[Pose]
    foul: str | None
    count: int
    hidden: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class SetUp:
    """What an installer gives to calibrate with. The height is a guess."""

    empty: Picture
    flats: list[Picture]
    mat_mm: tuple[float, float]
    camera_mm: float
    corners: list[tuple[float, float]]

    def calibrated(self) -> Rig:
        return calibrate(**vars(self), die_mm=DIE_MM)


class TrialRig:
    size, mat_mm = (896, 672), (260.0, 190.0)

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng([seed, 0x7E57])
        self.stage = stage = Stage(seed, self.size, view=self._view())
        stage.mat_mm, stage.camera_mm = self.mat_mm, stage.view.eye_mm[2]
        stage.look = replace(any_look(rng, logos=0), wear=0)
        if rng.random() < 0.15:
            stage.look = with_logo(rng, stage.look)
        stage.light = any_light(rng, np.array(stage.view.eye_mm), 45)
        self._gain, self._curve = film.room_light(rng, self.size), film.tone_curve(rng)
        self._ground = stage.empty()

    def _view(self) -> View:
        rng, centre = self._rng, ((self.size[0] - 1) / 2, (self.size[1] - 1) / 2)
        height, (tip, roll) = rng.uniform(230, 520), rng.normal(0, 0.09, 2).tolist()
        eye = roll * height, -tip * height, height
        return View(rng.uniform(2.1, 2.7) * height, centre, eye, (tip, roll, 0.02))

    def _expose(self, scene: Picture, *, mishaps: bool = False) -> Picture:
        rng, gain = self._rng, self._gain * math.exp(self._rng.normal(0, 0.08))
        if mishaps and rng.random() < 0.25:
            gain *= film.passing_shadow(rng, self.size, 0.5)
        if mishaps and rng.random() < 0.1:
            film.glare(rng, scene)
        return np.asarray(self._curve[film.expose(rng, scene, gain, 38, 0.1)])

    def _anywhere(self, margin_mm: float = 16) -> Pose:
        x, y = self._rng.uniform(-1, 1, 2) * (np.divide(self.mat_mm, 2) - margin_mm)
        return Pose(x, y, int(self._rng.integers(1, 7)), self._rng.uniform(0, 360))

    def _flat(self, poses: list[Pose], count: int, crowding: float, apart_mm: float = 0) -> list[Pose]:
        rng = self._rng
        while len(poses) < count:
            die = self._anywhere()
            if poses and rng.random() < crowding:
                anchor = poses[rng.integers(len(poses))]
                die = replace(die, turn_deg=anchor.turn_deg + rng.normal(0, rng.choice((4, 40))))
                die = beside(anchor, die, rng.uniform(0, math.tau), rng.exponential(1.5), DIE_MM)
            on_mat = max(abs(die.x_mm) - self.mat_mm[0] / 2, abs(die.y_mm) - self.mat_mm[1] / 2) < -12
            if on_mat and not any(collide(pose, die, DIE_MM + apart_mm) for pose in poses):
                poses = [die, *poses]
        return poses

    def set_up(self) -> SetUp:
        stage, flats = self.stage, []
        for _ in range(3):
            stage.draw_dice(scene := self._ground.copy(), self._flat([], 5, 0, apart_mm=20))
            flats.append(self._expose(scene))
        height = stage.camera_mm * math.exp(self._rng.normal(0, 0.1))
        return SetUp(self._expose(self._ground), flats, self.mat_mm, height, stage.corners)

    def throw(self) -> TrialThrow:
        rng, stage, scene = self._rng, self.stage, self._ground.copy()
        foul = (None, None, None, "cocked", "stacked", "on_object")[rng.integers(6)]
        first, crowding = self._anywhere(40), rng.choice((0.2, 0.9))
        poses, face = [first], int(rng.integers(1, 7))
        if foul == "cocked":
            poses.append(stage.leaning_on(first, face, rng.uniform(14, 44), int(rng.integers(4))))
        elif foul == "stacked":
            across, down = rng.normal(0, 2.5, 2).clip(-6, 6)
            poses.append(Pose(first.x_mm + across, first.y_mm + down, face, rng.uniform(0, 90), DIE_MM))
        elif foul == "on_object":
            x, y = rng.normal((first.x_mm, first.y_mm), 2)
            stage.draw_prop(scene, str(rng.choice(UNDERFOOT)), x, y, rng.uniform(0, 360))
        poses = self._flat(poses, 1 if foul == "on_object" else int(rng.choice((3, 5, 5))), crowding)
        for _ in range(rng.integers(4)):
            kind, at = str(rng.choice(ALONGSIDE)), self._anywhere(0)
            nearest = min(math.hypot(pose.x_mm - at.x_mm, pose.y_mm - at.y_mm) for pose in poses)
            if nearest > _PROP_RADII_MM.get(kind, math.inf) + 13:
                stage.draw_prop(scene, kind, at.x_mm, at.y_mm)
        stage.draw_dice(scene, poses)
        if foul:
            return TrialThrow(self._expose(scene, mishaps=True), poses, foul, len(poses))
        return self._miscounted(scene, poses)

    def _miscounted(self, scene: Picture, poses: list[Pose]) -> TrialThrow:
        """Now and then a die is lost."""
        count = len(poses) + (self._rng.random() < 0.15)
        return TrialThrow(self._expose(scene, mishaps=True), poses, None, count)
