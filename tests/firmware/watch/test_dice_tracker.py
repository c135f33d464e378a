import math

import numpy as np
import pytest

from firmware.watch.tracking.dice_tracker import DiceTracker
from firmware.watch.tracking.look import Look
from firmware.watch.tracking.motion import Motion, SmallFrame
from vision import Die, Reading

BARE = np.full((240, 320), 90, np.uint8)
MARKED = BARE.copy()
MARKED[94:106, 94:106] = np.random.default_rng(0).integers(0, 256, (12, 12))


def look_at(motion, small, t_s, *dice):
    motion.see(t_s, small)
    return Look.of(Reading(dice, "fair"), small, motion)


@pytest.mark.parametrize(("later", "left_s"), [(BARE, 1), (MARKED, -math.inf)], ids=["gone", "still there"])
def test_a_thing_once_read_as_a_die_dates_a_pick_up_only_if_it_has_gone(later, left_s):
    motion = Motion(0, MARKED)
    mat = DiceTracker(motion, SmallFrame.still(0, BARE))
    mat.take(look_at(motion, MARKED, 1, Die(100, 100, 5, 0.9, 12)), 5, handled=True)

    assert mat.left_s(look_at(motion, later, 2), 5) == left_s
