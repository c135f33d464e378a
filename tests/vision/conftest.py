from functools import cache

import pytest

from vision import Reader, calibrate
from vision.synth.stage import Stage


@cache
def _calibrated(seed):
    stage = Stage(seed)
    sizes = {"mat_mm": stage.mat_mm, "die_mm": stage.die_mm, "camera_mm": stage.camera_mm}
    return stage, calibrate(stage.empty(), stage.flat_throws(), **sizes)


@pytest.fixture
def seed():
    return 0


@pytest.fixture
def stage(seed):
    return _calibrated(seed)[0]


@pytest.fixture
def rig(seed):
    return _calibrated(seed)[1]


@pytest.fixture
def reader(rig):
    return Reader(rig)
