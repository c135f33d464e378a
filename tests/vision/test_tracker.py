"""A night's wear: the mat is moved, the camera is bumped, the dice are changed."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE, FOUR
from vision.synth.stage import Pose, Stage
from vision.synth.variety import with_logo

OFF_MAT = [*FOUR, Pose(220, 30, 6)]


@pytest.fixture(params=[(14, -9, 0.04), (-4, 3, 0.0), (5, 8, 3.1)], ids=["bumped", "nudged", "turned round"])
def moved(request, stage):
    across, down, spin = request.param
    (x, y, z), (tip, roll, _) = stage.view.eye_mm, stage.view.turn
    turn = (tip, roll, spin) if spin < 1 else (0.0, 0.0, spin)
    return Stage(0, view=replace(stage.view, eye_mm=(x + across, y + down, z), turn=turn))


def test_after_a_move_faces_are_still_called_but_a_foul_is_only_unsure(moved, reader):
    reading = reader.read(moved.picture(FIVE), 5)
    assert (reading.verdict, reading.faces, reader.settled) == ("fair", FACES, False)
    reading = reader.read(moved.picture(OFF_MAT), 5)
    assert (reading.verdict, "has moved" in reading.reason) == ("unsure", True)


def test_once_the_moved_mat_is_seen_empty_fouls_are_called_again(moved, reader):
    reader.see_empty(moved.empty())
    assert reader.settled
    assert np.sort(reader.rig.corners, 0) == pytest.approx(np.sort(moved.corners, 0), abs=3)
    assert reader.read(moved.picture(OFF_MAT), 5).verdict == "off_mat"


def test_a_napkin_left_on_the_mat_never_becomes_part_of_it(stage, reader):
    picture = stage.empty()
    stage.draw_prop(picture, "napkin", 100, -60)
    for _ in range(3):
        reader.see_empty(picture)
    stage.draw_dice(picture, FIVE)
    assert reader.read(picture, 5).verdict == "on_object"


def test_a_stain_does(stage, reader):
    stained = stage.empty()
    stained[400:500, 500:650] = stained[400:500, 500:650] * 0.8
    reader.see_empty(stained)
    assert np.array_equal(reader.rig.empty, stained)


@pytest.mark.parametrize("die_mm", [12, 19, 25])
def test_new_dice_are_learned_in_three_throws(reader, die_mm):
    stage = Stage(0, die_mm=die_mm)
    apart = [replace(pose, y_mm=pose.y_mm + 30 * (pose.face == 2)) for pose in OFF_MAT]
    assert reader.read(stage.picture(apart), 5).verdict == "unsure"
    for picture in stage.flat_throws()[:2]:
        assert not reader.settled
        assert reader.read(picture, 5).verdict == "fair"
    assert reader.settled
    assert reader.rig.die_mm == pytest.approx(die_mm, rel=0.06)
    assert reader.read(stage.picture(apart), 5).verdict == "off_mat"


def test_asked_to_learn_it_counts_throws_not_frames(stage, reader):
    reader.learn_dice()
    first, *others = stage.flat_throws()
    for _ in range(3):
        reader.read(first, 5)
    assert not reader.settled
    for picture in others:
        reader.read(picture, 5)
    assert reader.settled


def test_asked_to_learn_dice_with_a_logo_it_then_reads_the_logo_as_an_ace(reader):
    stage = Stage(0)
    stage.look = with_logo(np.random.default_rng(3), stage.look)
    assert reader.read(stage.picture(FIVE), 5).verdict == "unsure"
    reader.learn_dice()
    for picture in stage.flat_throws():
        reader.read(picture, 5)
    reading = reader.read(stage.picture(FIVE), 5)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


def test_told_to_forget_it_keeps_nothing_of_other_dice_or_a_moved_mat(moved, rig, reader):
    for picture in (moved.empty(), *Stage(0, die_mm=19).flat_throws()):
        reader.read(picture, 5)
    assert reader.rig.die_mm > 18
    reader.forget()
    assert reader.rig is rig and reader.settled
