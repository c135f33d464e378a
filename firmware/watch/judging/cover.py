"""What was over some dice in the moments before they came into view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firmware.watch.tracking.motion import CELL_PX, Grid, Motion, SmallFrame, around
from vision import Die

REACH_MM = 60
LEAST_COVER = 5  # The mean difference in tone from the bare mat.
STEADY = 0.25  # The share of that difference by which a cover that is held still may vary.
LIFTING_S = 1.2
DICE_LIKE = 0.6  # The share of the resting dice's detail that tumbling ones keep.

Place = tuple[float, float, float, int]


@dataclass(frozen=True)
class Cover:
    """For how long it was held still, and for how long the dice were then seen to move before they rested."""

    held_s: float
    tumbled_s: float


def cover_over(dice: Sequence[Die], shown_s: float, motion: Motion, px_per_mm: float) -> Cover:
    """`shown_s` is when the first of the dice lay as it does now."""
    x, y = np.mean([(die.x, die.y) for die in dice], axis=0).tolist()
    beside_dice = np.ones(motion.now.moving.shape, bool)
    for die in dice:
        around(beside_dice, die.x, die.y, die.size, CELL_PX)[:] = False
    place = (x, y, REACH_MM * px_per_mm, CELL_PX)
    beside = around(beside_dice, *place)

    def tones(frame: SmallFrame) -> Grid:
        tone: Grid = around(frame.shade, *place)[beside].astype(np.float32)
        return tone

    frames = [frame for frame in reversed(motion.history) if frame.t_s < shown_s]
    if not frames or not beside.any():
        return Cover(0, 0)
    held_s = _held_s([(frame.t_s, tones(frame)) for frame in frames], tones(motion.now))
    return Cover(held_s, _tumbled_s(frames, ~beside_dice, place, motion.now, shown_s))


def _held_s(frames: list[tuple[float, Grid]], bare: Grid) -> float:
    """The longest pause in one unbroken spell of cover. The frames run backward in time."""
    longest_s, covered = 0.0, False
    for n, (end_s, last) in enumerate(frames):
        cover = np.abs(last - bare).mean()
        if frames[0][0] - end_s > LIFTING_S or (covered and cover < LEAST_COVER):
            break
        if cover < LEAST_COVER:
            continue
        covered = True
        for t_s, tone in frames[n + 1 :]:
            if np.abs(tone - last).mean() > STEADY * cover:
                break
            longest_s = max(longest_s, end_s - t_s)
    return longest_s


def _tumbled_s(
    frames: list[SmallFrame], at_dice: Grid, place: Place, now: SmallFrame, shown_s: float
) -> float:
    """0 where the cover has as much detail as the dice, since the two cannot then be told apart."""
    dice = now.strength[at_dice]
    least, sharpest, first_s = DICE_LIKE * dice.mean(), DICE_LIKE * dice.max(), shown_s
    for frame in frames:
        strength = frame.strength
        if strength[at_dice].mean() < least:
            return shown_s - first_s if around(strength, *place).max() < sharpest else 0.0
        if not frame.moving[at_dice].any():
            break
        first_s = frame.t_s
    return 0.0
