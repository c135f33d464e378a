"""Reading with no rig, and the two witnesses."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE
from vision import Reader, witnesses
from vision.faces import Face
from vision.nets import WEIGHTS
from vision.pips import fit_pips
from vision.synth.snapshots import snapshot
from vision.synth.stage import Pose, Stage


@pytest.mark.parametrize("scale", [0.7, 1, 3.5])
def test_the_scale_is_found(scale):
    picture = cv2.resize(Stage(0).picture(FIVE), None, fx=scale, fy=scale)
    reading = Reader().read(picture)
    assert (reading.verdict, reading.faces) == ("fair", FACES)


def test_one_die_800_px_wide_is_read():
    stage = Stage(0, size=(2560, 1920))
    x, y = map(round, stage.to_px(0, 0, 16))
    close = stage.picture([Pose(0, 0, 5, 20)])[y - 70 : y + 70, x - 70 : x + 70]
    assert Reader().read(cv2.resize(close, (1480, 1480), interpolation=cv2.INTER_CUBIC)).faces == (5,)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (480, 640)])
def test_a_picture_with_no_dice_is_never_fair(size):
    reading = Reader().read(np.full((*size, 3), 120, np.uint8))
    assert (reading.verdict, reading.faces) == ("unsure", ())


def test_sure_dice_are_nearly_all_right_even_in_scenes_made_to_fool_it():
    """Some cannot be got right: a glint may hide a pip whole."""
    rng, reader, right = np.random.default_rng(2026), Reader(), []
    for _ in range(25):
        scene = snapshot(rng)
        for die in reader.read(scene.picture).dice:
            near = [true for true in scene.dice if np.hypot(*(true.centre - (die.x, die.y))) < die.size / 2]
            right += [die.face in [true.face for true in near]] * die.sure
    assert len(right) > 45
    assert np.mean(right) > 0.95


def face_showing(value, net_says):
    # Dice with flat pips, which no shading pulls off centre.
    stage = Stage(1)
    stage.look = replace(stage.look, pip_depth=0.0)
    turn = np.radians(25)
    _, steps = stage.view.level_with(stage.to_px(0, 0, 16), 16)
    sides = steps @ [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]] * 16
    face = Face(*stage.to_px(0, 0, 16), float(np.hypot(*sides[0])), 1.0, np.eye(6)[net_says - 1], sides)
    return stage.picture([Pose(0, 0, value, 25)]), face


@pytest.mark.parametrize("value", range(1, 7))
def test_the_pip_fit_counts_without_the_net(value):
    picture, face = face_showing(value, net_says=7 - value)
    fit = fit_pips(picture, face)
    assert fit.value == value
    assert np.abs(fit.pips.mean(0) @ face.sides.T / 2).max() < 0.5


def test_when_the_witnesses_differ_the_die_is_not_sure_however_certain_the_net():
    picture, face = face_showing(5, net_says=4)
    heard = witnesses.Testimony(1.0, face, fit_pips(picture, face))
    assert not heard.die().sure
    assert "the pips fit a 5" in heard.die().note
    assert replace(heard, face=replace(face, chances=np.eye(6)[4])).die().sure


def test_pips_that_fit_do_not_make_a_die_of_what_the_net_doubts():
    picture, face = face_showing(2, net_says=2)
    heard = witnesses.Testimony(0.95, replace(face, score=0.7), fit_pips(picture, face))
    assert heard.agreed and heard.presence > witnesses.SURELY_A_DIE
    assert not heard.die().sure


def test_a_die_that_reads_two_ways_is_one_die_and_not_sure():
    three, two = (
        witnesses.Testimony(1.0, face, fit_pips(picture, face))
        for picture, face in (face_showing(3, net_says=3), face_showing(2, net_says=2))
    )
    aside = replace(two, face=replace(two.face, x=two.face.x + 0.3 * two.face.size))
    (heard,) = witnesses.one_to_a_die([aside, three])
    assert (heard.die().face, heard.die().sure, heard.die().note) == (3, False, "it also reads as a 2")
    assert witnesses.one_to_a_die([three, three])[0].die().sure


def test_the_weights_stay_under_four_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 4_000_000
