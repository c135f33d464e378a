import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE, FOUR
from vision import NewerRigError, Reader, Rig, VisionError, calibrate
from vision.synth.stage import Stage

SIZES = {"mat_mm": (400, 300), "die_mm": 16, "camera_mm": 450}
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "rig-1"


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_the_mat_the_camera_and_the_lens_are_found(stage, rig):
    assert np.array(rig.corners) == pytest.approx(np.array(stage.corners), abs=2)
    assert rig.view.eye_mm == pytest.approx(stage.view.eye_mm, abs=5)
    assert rig.view.barrel == pytest.approx(stage.view.barrel, abs=0.02)


def test_rough_corners_in_any_order_and_a_mat_given_on_end_will_do(stage):
    rough = np.array(stage.corners)[[2, 0, 3, 1]] + [(6, -5), (-4, 6), (5, 5), (0, -7)]
    rig = calibrate(stage.empty(), [stage.picture(FIVE)], **SIZES | {"mat_mm": (300, 400)}, corners=rough)
    assert np.sort(rig.corners, 0) == pytest.approx(np.sort(stage.corners, 0), abs=2)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda stage: {"flats": []}, "no picture of dice"),
        (lambda stage: {"flats": [stage.picture(FOUR)]}, "shows 4 dice"),
        (lambda stage: {"flats": [stage.picture(FIVE)[:500]]}, "same camera mode"),
        (lambda stage: {"flats": [np.roll(stage.picture(FIVE), 30, 1)]}, "has moved"),
        (lambda stage: {"empty": stage.flat_throws()[0]}, "has dice in it"),
        (lambda stage: {"empty": stage.empty() // 30}, "too dark"),
        (lambda stage: {"empty": cv2.add(stage.empty(), (230, 230, 230))}, "glare"),
        (lambda stage: {"mat_mm": (40, 30)}, "in millimetres"),
        (lambda stage: {"mat_mm": (700, 300)}, "no mat of 700x300"),
        (lambda stage: {"die_mm": 25, "corners": stage.corners}, "not 25"),
        (lambda stage: {"corners": [(5, 5)] * 4}, "do not make a mat"),
    ],
)
def test_bad_pictures_and_sizes_are_refused_with_the_reason(stage, spoil, reason):
    with pytest.raises(VisionError, match=reason):
        calibrate(**{"empty": stage.empty(), "flats": [stage.picture(FIVE)]} | SIZES | spoil(stage))


def test_a_saved_rig_reads_the_same_and_replaces_the_last(stage, rig, tmp_path):
    replace(rig, empty=rig.empty // 2).save(tmp_path)
    replace(rig, camera={"mode": "1640x1232"}).save(tmp_path)
    loaded = Rig.load(tmp_path)
    assert (loaded.view, loaded.camera) == (rig.view, {"mode": "1640x1232"})
    assert Reader(loaded).read(stage.picture(FIVE), 5).faces == FACES
    assert len(list(tmp_path.iterdir())) == 2


def test_format_1_still_opens():
    rig = Rig.load(FORMAT_1)
    assert (rig.size, rig.mat_mm, rig.die_mm, rig.camera) == ((320, 240), (400, 300), 16, {"model": "imx219"})


def test_a_newer_rig_is_refused_and_left_untouched(rig, tmp_path):
    newer = json.dumps({"format": 2, "anything": "else"})
    (tmp_path / "rig.json").write_text(newer)
    for use in (Rig.load, rig.save):
        with pytest.raises(NewerRigError, match="Upgrade"):
            use(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [newer]


@pytest.mark.parametrize("pattern", ["rig.json", "empty-*.jpg"])
def test_a_cut_off_file_is_named(tmp_path, pattern):
    (file,) = Path(shutil.copytree(FORMAT_1, tmp_path / "rig")).glob(pattern)
    file.write_bytes(file.read_bytes()[:-60])
    with pytest.raises(VisionError, match=f"{file.name}.*damaged"):
        Rig.load(file.parent)


def test_a_picture_of_another_size_is_refused(reader):
    with pytest.raises(VisionError, match="calibrated at 1280x960"):
        reader.read(Stage(0, size=(640, 480)).empty())
