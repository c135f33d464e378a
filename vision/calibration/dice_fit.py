"""Works out where the camera is from flat dice alone.

A die shows more of its sides the further it lies from under the lens, and looks smaller with distance.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.calibration.measure import measure, usual_face_mm
from vision.faces.detection import Detection
from vision.fouls.posture import PostureNet
from vision.nets import softmax
from vision.reading import Picture
from vision.view import Floats, View

# The usual misses of a die's tip, size and span; and how far out a guess at the lens or the tilt may be.
_TIP, _SIZE, _SPAN = 0.04, 0.025, 0.01
_LOG_FOCAL, _TILT = 0.6, 0.35
_LOG_HEIGHTS = np.linspace(-0.8, 0.8, 9)


def _misses(view: View, die_mm: float, dice: Sequence[Detection]) -> Floats:
    measures = [measure(view, die_mm, one) for one in dice]
    log_sizes = np.log([die.face_mm for die in measures])
    spans = np.log([die.span_mm or 1 for die in measures])
    values = np.array([die.value if die.span_mm else -n for n, die in enumerate(measures)])
    alike = values == values[:, None]
    tips = [np.divide(die.tip, math.hypot(_TIP, die.tip_error)) for die in measures]
    return np.concatenate(
        [*tips, (log_sizes - log_sizes.mean()) / _SIZE, (spans - alike @ spans / alike.sum(1)) / _SPAN]
    )


def view_from_dice(dice: Sequence[Detection], die_mm: float, guess: View) -> View:
    """The camera over the origin. `guess` gives the picture's centre, and a focal length to start from."""
    size_px = float(np.median([one.face.size for one in dice]))

    def view_at(by: Floats) -> View:
        focal = guess.focal_px * math.exp(by[0] * _LOG_FOCAL)
        eye = 0, 0, die_mm * (1 + focal / size_px)
        return View(focal, guess.centre_px, eye, (by[1] * _TILT, by[2] * _TILT, 0))

    by = np.zeros(3)
    for _ in range(8):
        miss = _misses(view_at(by), die_mm, dice)
        slope = np.column_stack(
            [(_misses(view_at(by + nudge * 0.01), die_mm, dice) - miss) / 0.01 for nudge in np.eye(3)]
        )
        weighted = slope.T / (1 + (miss / max(2, 2 * float(np.median(abs(miss))))) ** 2)
        by -= np.linalg.solve(weighted @ slope + np.eye(3), weighted @ miss + by).clip(-0.7, 0.7)
    view = view_at(by)
    scale = die_mm / usual_face_mm([measure(view, die_mm, one) for one in dice])
    return replace(view, eye_mm=(0, 0, die_mm + (view.eye_mm[2] - die_mm) * scale))


class HeightGauge:
    """Says how many times as high as in a view flat dice put the camera. `throws` are pictures and dice."""

    def __init__(self, empty: Picture, throws: Sequence[tuple[Picture, Sequence[Detection]]]) -> None:
        self._empty, self._net = empty, PostureNet()
        self._dice = [(picture, one) for picture, dice in throws for one in dice]

    def log_ratio(self, view: View, die_mm: float) -> tuple[float, float]:
        """With its error. On rendered rigs the sides are good to about 15%, and the posture net to 7%."""
        (rough, error), fine = self._by_sides(view, die_mm), self._by_posture(view, die_mm)
        return 0.3 * rough + 0.7 * fine, 0.6 * error

    def _by_sides(self, view: View, die_mm: float) -> tuple[float, float]:
        dice = [one for _, one in self._dice]
        rises = np.array([one.face.rise for one in dice])
        flat = rises - [measure(view, die_mm, one).tip for one in dice]
        weights = 1 / np.hypot(_TIP, [[one.face.rise_error] for one in dice]) ** 2
        rises, flat = (both - (both * weights).sum(0) / weights.sum() for both in (rises, flat))
        spread = float((flat * flat * weights).sum()) + 1e-9
        gain = max(float((rises * flat * weights).sum()) / spread, 0.15)
        return -math.log(gain), spread**-0.5 / gain

    def _by_posture(self, view: View, die_mm: float) -> float:
        """The height from which the dice look least as if they leaned."""
        flatness = np.mean(
            [
                self._net.flatness(picture, self._empty, view, one.face, die_mm, np.exp(-_LOG_HEIGHTS))
                for picture, one in self._dice
            ],
            axis=0,
        )
        return float(softmax(flatness * 2) @ _LOG_HEIGHTS)
