"""Every verdict, on rendered rigs with white, black and coloured dice."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE, FOUR
from vision import Reader, annotate
from vision.calibration.measure import measure
from vision.faces.detection import Detector
from vision.faces.finder import Finder
from vision.faces.photo_search import find_dice
from vision.foreground import Backdrop
from vision.fouls.evidence import Evidence
from vision.fouls.lie import ASK, CALL
from vision.fouls.posture import KINDS, Posture, PostureNet
from vision.fouls.surroundings import surroundings
from vision.synth.stage import Pose

pytestmark = pytest.mark.parametrize("seed", [0, 2, 3])


def assert_names(reading, verdict, stage, pose):
    assert reading.verdict == verdict
    top = stage.to_px(*pose.top_mm(stage.die_mm))
    assert any(die.lie == verdict and np.hypot(die.x - top[0], die.y - top[1]) < 25 for die in reading.marked)


def test_flat_dice_are_fair_even_when_they_touch(stage, reader):
    reading = reader.read(stage.picture(FIVE), expect=5)
    assert (reading.verdict, reading.faces, reading.marked) == ("fair", FACES, ())


@pytest.mark.parametrize("gains", [(0.35, 0.35, 0.35), (0.5, 0.75, 1.0), (1.0, 0.55, 0.95)])
def test_dim_warm_and_neon_light_change_nothing(stage, reader, gains):
    reading = reader.read(cv2.transform(stage.picture(FIVE), np.diag(gains)), expect=5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


def test_clutter_beside_the_dice_is_no_foul(stage, reader):
    picture = stage.empty()
    for prop in (
        ("napkin", -130, -80),
        ("coin", 98, 62),
        ("cap", 20, 0),
        ("chip", 40, -80),
        ("glass", -130, 90),
    ):
        stage.draw_prop(picture, *prop)
    stage.draw_dice(picture, FIVE)
    reading = reader.read(picture, expect=5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


def test_a_die_on_another_is_stacked(stage, reader):
    upper = stage.stacked_on(FOUR[3], 3)
    assert_names(reader.read(stage.picture([*FOUR, upper]), expect=5), "stacked", stage, upper)


@pytest.mark.parametrize("lean_deg", [20, 38])
def test_a_leaning_die_is_cocked_and_its_lean_is_given(stage, reader, lean_deg):
    leaning = stage.leaning_on(FOUR[3], 3, lean_deg)
    reading = reader.read(stage.picture([*FOUR, leaning]), expect=5)
    assert_names(reading, "cocked", stage, leaning)
    assert int(reading.reason.split()[-2]) == pytest.approx(lean_deg, abs=10)


def test_a_die_with_nothing_to_lean_on_is_flat_whatever_it_looks_like(stage, reader):
    reading = reader.read(stage.picture([*FOUR, replace(FIVE[4], lean_deg=18)]), expect=5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


@pytest.mark.parametrize("foul", ["cocked", "stacked", "on_object"])
def test_the_posture_net_alone_cannot_call_a_foul(stage, reader, monkeypatch, foul):
    certain = Posture({kind: float(kind == foul) for kind in KINDS}, 0.5)
    monkeypatch.setattr(PostureNet, "read", lambda *_, **__: certain)
    assert reader.read(stage.picture(FIVE), expect=5).verdict in ("fair", "unsure")


def test_a_lean_that_the_nets_half_believe_is_never_fair_if_the_die_also_measures_so(
    stage, reader, monkeypatch
):
    torn = Posture(dict.fromkeys(KINDS, 0.0) | {"flat": 0.55, "cocked": 0.45}, 0.1)
    monkeypatch.setattr(PostureNet, "read", lambda *_, **__: torn)
    leaning = stage.picture([*FOUR, stage.leaning_on(FOUR[3], 3, 20)])
    assert reader.read(leaning, expect=5).verdict in ("unsure", "cocked")
    assert reader.read(stage.picture(FIVE), expect=5).verdict == "fair"


def test_a_stack_that_cannot_be_is_no_witness_to_an_object(stage, reader, monkeypatch):
    stacked = Posture({kind: float(kind == "stacked") for kind in KINDS}, 0)
    monkeypatch.setattr(PostureNet, "read", lambda *_, **__: stacked)
    picture = stage.empty()
    stage.draw_prop(picture, "coin", 105, -60)
    stage.draw_dice(picture, FIVE)
    assert reader.read(picture, expect=5).verdict == "unsure"


@pytest.mark.parametrize(("expect", "named"), [(6, True), (9, False)])
def test_a_doubtful_stack_is_named_only_if_it_makes_up_the_count(stage, reader, monkeypatch, expect, named):
    monkeypatch.setattr(Evidence, "chances", {"stacked": (ASK + CALL) / 2})
    assert (reader.read(stage.picture(FIVE), expect).verdict == "stacked") == named


def test_a_tinted_patch_is_a_shadow_where_shadows_fall_and_a_thing_elsewhere(stage, rig):
    picture = stage.picture(FIVE[4:])
    (found,) = find_dice(picture, Finder(), Detector(at_table=True))
    right = np.s_[:, round(found.face.x) : round(found.face.x + 2 * found.face.size)]
    picture[right] = cv2.transform(picture[right], np.diag((0.45, 0.65, 1)))
    dice, seen = [(found.face, measure(rig.view, rig.die_mm, found))], Backdrop(rig).compare(stage.empty())

    there, elsewhere = (surroundings(picture, seen, rig, dice, np.array([(x, 0)]))[0] for x in (0.5, -0.5))

    assert there.thing < elsewhere.thing - 0.1


def test_a_calibration_from_the_first_release_with_a_wrong_height_calls_no_false_foul(stage, rig):
    (x, y, z), view = rig.view.eye_mm, rig.view
    old = replace(rig, view=replace(view, eye_mm=(x, y, z * 2), focal_px=view.focal_px * 2), flats=())
    poses = [
        Pose(-150, -100, 1, 5),
        Pose(-133, -98, 2, 8),
        Pose(150, 90, 4),
        Pose(150, 107, 5),
        Pose(150, -90, 6),
    ]
    assert Reader(old).read(stage.picture(poses), expect=5).verdict in ("fair", "unsure")


@pytest.mark.parametrize("rows", [np.s_[300:520], np.s_[:345], np.s_[:, 560:700]])
def test_a_band_of_colour_is_no_object(stage, reader, rows):
    picture = stage.picture(FIVE)
    picture[rows] = cv2.addWeighted(picture[rows], 0.7, np.full_like(picture[rows], (200, 60, 255)), 0.3, 0)
    reading = reader.read(picture, expect=5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


@pytest.mark.parametrize("gain", [0.55, 1.35])
def test_a_shadow_or_a_patch_of_light_is_no_object(stage, reader, gain):
    light = np.ones((960, 1280, 3), "f4")
    cv2.circle(light, tuple(map(round, stage.to_px(100, -60))), 110, (gain,) * 3, -1)
    picture = cv2.multiply(stage.picture(FIVE), cv2.blur(light, (41, 41)), dtype=cv2.CV_8U)
    assert reader.read(picture, expect=5).verdict == "fair"


@pytest.mark.parametrize("prop", ["napkin", "coaster", "coin"])
def test_a_die_on_anything_else_is_on_an_object(stage, reader, prop):
    picture = stage.empty()
    stage.draw_prop(picture, prop, 105, -60)
    stage.draw_dice(picture, FIVE)
    assert_names(reader.read(picture, expect=5), "on_object", stage, FIVE[4])


def test_a_die_on_the_bar_is_off_the_mat_unless_the_house_counts_it(stage, reader):
    stray = Pose(222, 30, 6, 20)
    picture = stage.picture([*FOUR, stray])
    reading = reader.read(picture, expect=5)
    assert_names(reading, "off_mat", stage, stray)
    assert int(reading.reason.split("centre is ")[1].split()[0]) == pytest.approx(22, abs=2)
    counted = reader.read(picture, expect=5, off_mat_counts=True)
    assert (counted.verdict, counted.faces) == ("fair", FACES)


@pytest.mark.parametrize(("x_mm", "verdict"), [(188, "fair"), (201, "unsure")])
def test_only_a_die_right_on_the_edge_is_asked_about(stage, reader, x_mm, verdict):
    assert reader.read(stage.picture([*FOUR, Pose(x_mm, 30, 6)]), expect=5).verdict == verdict


@pytest.mark.parametrize(("expect", "verdict"), [(6, "missing"), (4, "extra"), (None, "fair")])
def test_the_dice_are_counted(stage, reader, expect, verdict):
    assert reader.read(stage.picture(FIVE), expect=expect).verdict == verdict


def test_a_hand_blocks_only_when_it_hides_a_die(stage, reader):
    over, beside = stage.picture(FIVE), stage.picture(FIVE)
    stage.draw_prop(over, "hand", 105, -60, -20)
    stage.draw_prop(beside, "hand", 30, 215, 90)
    assert [reader.read(picture, expect=5).verdict for picture in (over, beside)] == ["blocked", "fair"]


def test_annotation_rings_the_foul_die_in_red_and_leaves_the_original_alone(stage, reader):
    picture = stage.picture([*FOUR, Pose(222, 30, 6)])
    before, reading = picture.copy(), reader.read(picture, expect=5)
    (die,) = reading.marked
    drawn = annotate(picture, reading, reader.rig)
    assert tuple(drawn[round(die.y) + round(die.size * 0.72), round(die.x)]) == (70, 70, 255)
    assert np.array_equal(picture, before)


def test_a_standing_glass_is_searched_once_but_a_die_that_rolls_up_to_it_is_found(stage, reader, monkeypatch):
    def with_glass(poses):
        picture = stage.empty()
        stage.draw_prop(picture, "glass", -130, -80)
        stage.draw_dice(picture, poses)
        return picture

    searched, find = [], Finder.find
    monkeypatch.setattr(Finder, "find", lambda *given: searched.append(given[1].size) or find(*given))
    reader.read(with_glass(FIVE), expect=5)
    first = sum(searched)

    assert reader.read(with_glass(FIVE), expect=5).faces == FACES
    assert sum(searched) - first < 0.8 * first
    assert reader.read(with_glass([*FIVE, Pose(-130, -28, 3)]), expect=5).faces == (1, 2, 3, 4, 5, 6)
