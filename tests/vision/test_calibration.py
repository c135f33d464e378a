import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE, FOUR
from vision import NewerRigError, Reader, Rig, VisionError, calibrate
from vision.calibration.mat_finder import find_corners
from vision.synth.logos import silhouette
from vision.synth.stage import Pose, Stage
from vision.synth.variety import with_logo
from vision.view import View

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


def in_corners(stage, foul=None):
    """Dice far from the middle, where a wrong geometry shows most, and touching, so that they could lean."""
    poses = [Pose(-160, -110, 2, 5), Pose(-143, -108, 3, 8), Pose(150, 105, 5, 40), Pose(160, -100, 4, 20)]
    return stage.picture([*poses, foul or Pose(163, 117, 6, 42)])


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({}, None),
        ({"die_mm": 19}, "not 19"),
        ({"die_mm": 12}, "not 12"),
        ({"camera_mm": 300}, "not 300"),
        ({"camera_mm": 900}, "not 900"),
        ({"mat_mm": (400, 260)}, "not 400x260"),
        ({"mat_mm": (600, 450)}, "not 600x450"),
        ({"mat_mm": (700, 300)}, "not 700x300"),
    ],
)
def test_a_size_that_the_dice_contradict_is_corrected_and_said(stage, typed, said):
    rig = calibrate(stage.empty(), stage.flat_throws()[:2], **SIZES | typed)
    assert len(rig.notes) == bool(said) and all(said in note for note in rig.notes)
    assert (rig.die_mm, rig.view.eye_mm[2], *rig.mat_mm) == pytest.approx((16, 450, 400, 300), rel=0.13)
    assert Reader(rig).read(in_corners(stage), 5).verdict == "fair"


def test_with_corners_drawn_on_a_bare_surface_the_dice_give_the_tilt():
    stage = Stage(0, view=View(900, (639.5, 479.5), (0, 130, 380), (-0.33, 0, 0)))
    stage.mat_mm = (699, 549)
    corners = [(60, 60), (1220, 60), (1220, 900), (60, 900)]
    rig = calibrate(stage.empty(), stage.flat_throws(), **SIZES | {"camera_mm": 600}, corners=corners)
    assert rig.view.turn == pytest.approx((-0.33, 0, 0), abs=0.08)
    assert rig.corners == tuple(corners) and "tilt" in rig.notes[-1]
    reader = Reader(rig)
    assert reader.read(in_corners(stage), 5).verdict == "fair"
    assert (
        reader.read(in_corners(stage, stage.leaning_on(Pose(160, -100, 4, 20), 6, 28, 1)), 5).verdict
        == "cocked"
    )


@pytest.mark.parametrize(("far_side", "is_mat"), [((30, 70, 120), True), ((88, 128, 8), False)])
def test_a_crease_in_a_tray_is_not_the_edge_of_a_mat(far_side, is_mat):
    picture = np.full((720, 1280, 3), (30, 70, 120), np.uint8)
    picture[:100, 250:1000], picture[100:600, 250:1000] = far_side, (110, 160, 10)

    assert (find_corners(picture, np.array([(600, 400)])) is not None) == is_mat


def test_it_names_the_parts_of_the_mat_where_it_saw_no_dice(stage, rig):
    left = [replace(pose, x_mm=-150 + pose.face * 5, y_mm=pose.face * 40 - 140) for pose in FIVE]
    assert calibrate(stage.empty(), [stage.picture(left)], **SIZES).unseen == ("top right", "bottom right")
    assert rig.unseen == ()


@pytest.mark.parametrize(("logo_face", "verdict"), [(1, "fair"), (6, "unsure")])
def test_a_logo_is_learned_as_the_ace_unless_it_may_be_the_six(logo_face, verdict, tmp_path):
    stage = Stage(0)
    stage.look = with_logo(np.random.default_rng(3), stage.look, logo_face)
    calibrate(stage.empty(), stage.flat_throws()[:2], **SIZES).save(tmp_path)
    reader = Reader(Rig.load(tmp_path))
    reading = reader.read(stage.picture(FIVE), 5)
    assert (reading.verdict, reading.faces[0], "logo" in reader.rig.notes[0]) == (verdict, 1, True)


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_dice_whose_logo_is_a_solid_shape_are_calibrated_and_read(seed):
    stage = Stage(seed)
    stage.look = replace(stage.look, logos={1: silhouette(np.random.default_rng(seed))})
    reading = Reader(calibrate(stage.empty(), stage.flat_throws()[:2], **SIZES)).read(stage.picture(FIVE), 5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


def askew(pose):
    return replace(pose, lean_deg=30, turn_deg=pose.face * 140, y_mm=pose.y_mm + 30 * (pose.face == 2))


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
        (lambda stage: {"flats": [stage.picture([*FOUR, Pose(222, 30, 6)])]}, "would be called off_mat"),
        (lambda stage: {"flats": [stage.picture([*FOUR, stage.leaning_on(FOUR[3], 3)])]}, "called cocked"),
        (lambda stage: {"flats": [stage.picture([askew(pose) for pose in FIVE])]}, "No place of the camera"),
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


@pytest.mark.parametrize("blanked", [False, True])
def test_a_face_that_glare_has_blanked_is_no_logo(blanked):
    stage = Stage(0)
    stage.look = with_logo(np.random.default_rng(3), stage.look, 1)
    reader = Reader(calibrate(stage.empty(), stage.flat_throws()[:2], **SIZES))
    picture = stage.picture(FIVE)
    (ace,) = (pose for pose in FIVE if pose.face == 1)
    if blanked:
        x, y = map(round, stage.to_px(ace.x_mm, ace.y_mm, 16))
        cv2.circle(picture, (x, y), round(0.48 * reader.rig.die_px), (250, 250, 250), -1)

    reading = reader.read(picture, 5)

    assert reading.verdict == ("unsure" if blanked else "fair")
    assert any(die.face == 1 and die.sure for die in reading.dice) != blanked
