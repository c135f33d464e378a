"""Small rendered rigs, to fit the odds on. They may be tilted, far off or bare, with a troubled camera."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.reading import Picture
from vision.synth import grounds
from vision.synth.poses import Pose
from vision.synth.scenes import DIE_MM
from vision.synth.troubles import troubled
from vision.synth.variety import wilder
from vision.training.trial_rigs import TrialRig, TrialThrow
from vision.view import View

_STEEPEST = math.radians(40)


class RoughRig(TrialRig):
    size, mat_mm = (640, 480), (200.0, 150.0)

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng
        self.stage.look = wilder(rng, self.stage.look)
        self._die_px, self._troubles = self.stage.view.px_per_mm(0, 0) * DIE_MM, rng.choice((0, 0.7))
        if rng.random() < 0.3:
            self._ground = grounds.random_ground(rng, self.size)

    def _view(self) -> View:
        rng, view = self._rng, super()._view()
        tip = -rng.uniform(0, _STEEPEST) if rng.random() < 0.3 else view.turn[0]
        (x, _, height), roll = view.eye_mm, view.turn[1]
        eye = x, -math.tan(tip) * height, height
        focal_px = rng.uniform(1.6, 2.7) * math.hypot(*eye)
        return replace(view, focal_px=focal_px, eye_mm=eye, turn=(tip, roll * math.cos(tip), 0.02))

    def _expose(self, scene: Picture, *, mishaps: bool = False) -> Picture:
        picture = super()._expose(scene, mishaps=mishaps)
        return troubled(self._rng, picture, self._die_px, self._troubles * mishaps)

    def _miscounted(self, scene: Picture, poses: list[Pose]) -> TrialThrow:
        """Or one die is too many, or a hand hangs over them."""
        rng, stage, count = self._rng, self.stage, len(poses)
        if (odd := rng.random()) > 0.2:
            return super()._miscounted(scene, poses)
        if odd < 0.05:
            return TrialThrow(self._expose(scene, mishaps=True), poses, None, count - 1)
        heading, away = rng.uniform(0, math.tau), rng.uniform(70, 115)
        x, y = poses[0].x_mm + away * math.cos(heading), poses[0].y_mm + away * math.sin(heading)
        stage.draw_prop(scene, "hand", x, y, math.degrees(heading))
        hand, side = stage.prop_layer("hand", x, y, math.degrees(heading))[..., 3], round(self._die_px * 0.9)
        tops = stage.view.to_px([pose.top_mm(DIE_MM) for pose in poses]).tolist()
        hidden = [float(np.mean(cv2.getRectSubPix(hand, (side, side), top))) / 255 for top in tops]
        return TrialThrow(self._expose(scene, mishaps=True), poses, None, count, dict(enumerate(hidden)))
