import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from firmware.store.evidence import Crop, Evidence

CORNERS = [(100, 80), (200, 80), (200, 150), (100, 150)]
DAY_S = 86400


def picture(grey=0):
    return np.full((240, 320, 3), grey, np.uint8)


def save_all(evidence, ids):
    for throw_id in ids:
        evidence.save(throw_id, picture(throw_id), CORNERS)
        evidence.flush()


def kept(folder):
    return sorted(int(path.name.split("_")[0]) for path in folder.iterdir())


def test_only_the_mat_and_its_surroundings_are_kept(tmp_path):
    scene = picture(255)
    scene[60:170, 80:220] = 40
    with closing(Evidence(tmp_path)) as evidence:
        assert evidence.save(7, scene, CORNERS) == Crop(left=80, top=60, width=140, height=110)
        scene[:] = 255  # The camera uses its buffer again.
    with closing(Evidence(tmp_path)) as evidence:
        photo = evidence.load(7)
        assert evidence.load(8) is None
    shown = cv2.imdecode(np.frombuffer(photo.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert (photo.left, photo.top, shown.shape, shown.max()) == (80, 60, (110, 140, 3), 40)


@pytest.mark.parametrize("corners", [None, [(-5, -5), (400, 0), (400, 300), (0, 300)]])
def test_the_crop_stays_inside_the_picture(tmp_path, corners):
    with closing(Evidence(tmp_path)) as evidence:
        assert evidence.save(1, picture(), corners) == Crop(0, 0, 320, 240)


def test_only_the_newest_stay_also_across_a_restart(tmp_path):
    with closing(Evidence(tmp_path, keep=10)) as evidence:
        save_all(evidence, range(1, 16))
        assert (kept(tmp_path), evidence.load(5)) == (list(range(6, 16)), None)
    (tmp_path / ".cut-off.draft").touch()
    with closing(Evidence(tmp_path, keep=3)) as evidence:
        save_all(evidence, [16])
    assert kept(tmp_path) == [14, 15, 16]


def test_pictures_expire(tmp_path):
    now = time.time()
    with closing(Evidence(tmp_path, days=2, now=lambda: now)) as evidence:
        save_all(evidence, [1])
        now += DAY_S
        save_all(evidence, [2])
        now += 1.5 * DAY_S
        assert (evidence.load(1), bool(evidence.load(2))) == (None, True)
    Evidence(tmp_path, days=2, now=lambda: now).close()
    assert kept(tmp_path) == []


def test_a_picture_that_cannot_be_saved_is_still_shown(tmp_path):
    (tmp_path / "card").touch()
    with closing(Evidence(tmp_path / "card" / "evidence")) as evidence:
        save_all(evidence, [1, 2])
        assert evidence.load(1).jpeg != evidence.load(2).jpeg


def test_the_owner_can_keep_none(tmp_path):
    with closing(Evidence(tmp_path, keep=0)) as evidence:
        save_all(evidence, [1])
        assert (kept(tmp_path), bool(evidence.load(1))) == ([], True)
