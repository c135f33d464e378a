"""Exposure that lamps cannot flicker in, and that never moves during a throw.

The camera's own automatic exposure would chase every hand, and would burn out white dice on a black mat.
"""

from dataclasses import dataclass

import numpy as np

from hw.devices import Picture

MAX_GAIN = 16.0
QUIET_GAIN = 4.0  # Above this, noise is worse than the blur of a longer exposure.
SHORTEST_US = 100
LONGEST_US = 30_000  # It must fit a frame at 30 a second.
GAMMA = 2.2

MAT_GREY = 110
DICE_GREY = 225
DICE_PERCENTILE = 99.8  # Five dice fill about half a percent of the view.

LEEWAY = 1.3  # In light, either way: a third of a stop.
FAR_OFF = 3.0
STILL_S = 3.5  # A throw has been called by then, even with a late die.
RESTLESS_S = 10.0
LAG_S = 0.3  # Controls take several frames to arrive.
MOVED_GREY = 20
MOVED_SHARE = 0.005


@dataclass(frozen=True)
class Exposure:
    time_us: int
    gain: float

    @property
    def light(self) -> float:
        return self.time_us * self.gain


def flicker_free(light: float, mains_hz: int) -> Exposure:
    """The shortest whole number of flickers that gathers this much light without much gain."""
    period_us = 1e6 / (2 * mains_hz)
    if light < period_us / LEEWAY:
        # So bright that one flicker would burn the picture out, which is usually daylight.
        return Exposure(max(SHORTEST_US, round(light)), 1.0)
    periods = min(int(np.ceil(light / period_us / QUIET_GAIN)), int(LONGEST_US / period_us))
    time_us = round(periods * period_us)
    return Exposure(time_us, float(np.clip(light / time_us, 1.0, MAX_GAIN)))


class Meter:
    """Follows the room's light."""

    def __init__(self, mains_hz: int, light: float) -> None:
        self.exposure = flicker_free(light, mains_hz)
        self._mains_hz = mains_hz
        self._scene: np.ndarray | None = None
        self._moved_s = self._right_s = self._set_s = 0.0

    def see(self, t_s: float, small: Picture, grey: float) -> bool:
        """Whether `exposure` has changed. `grey` is the median to hold, or 0 to find a good one at once."""
        scene = small[::4, ::4].astype(np.int16)
        if self._scene is None:
            self._scene, self._moved_s, self._right_s, self._set_s = scene, t_s, t_s, t_s
        if np.mean(np.abs(scene - self._scene) > MOVED_GREY) > MOVED_SHARE:
            self._scene, self._moved_s = scene, t_s
        if t_s - self._set_s < LAG_S:
            return False
        wanted = _more_light(small, grey)
        off = max(wanted, 1 / wanted)
        if off < FAR_OFF:
            self._right_s = t_s
        between_throws = t_s - self._moved_s >= STILL_S or t_s - self._right_s >= RESTLESS_S
        if off < LEEWAY or (grey and not between_throws):
            return False
        before, self._set_s = self.exposure, t_s
        self.exposure = flicker_free(before.light * float(np.clip(wanted, 1 / 8, 8)), self._mains_hz)
        return self.exposure != before


def median_grey(small: Picture) -> float:
    return _percentile(small, 50)


def _percentile(small: Picture, percent: float) -> float:
    counts = np.bincount(small[::2, ::2].ravel(), minlength=256).cumsum()
    return max(1.0, float(np.searchsorted(counts, counts[-1] * percent / 100)))


def _more_light(small: Picture, grey: float) -> float:
    if grey:
        return float((grey / median_grey(small)) ** GAMMA)
    brightest = _percentile(small, DICE_PERCENTILE)
    return float(min(MAT_GREY / median_grey(small), DICE_GREY / brightest) ** GAMMA)
