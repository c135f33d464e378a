"""Reading with no rig, and how the witnesses to a face are weighed."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE
from vision import Reader
from vision.faces import detection
from vision.faces.face_net import Face
from vision.faces.pips import fit_pips
from vision.nets import WEIGHTS
from vision.synth.dominoes import lay_dominoes
from vision.synth.logos import numeral
from vision.synth.stage import Pose, Stage
from vision.synth.variety import with_logo

FOOLING = Path(__file__).parents[1] / "fixtures" / "fooling-scenes"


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


def test_sure_dice_are_right_even_in_scenes_made_to_fool_it():
    # Rendered snapshots, one above another, and a line for each with its dice's x, y and face.
    pictures = cv2.imread(str(FOOLING.with_suffix(".jpg"))).reshape(-1, 256, 256, 3)
    labels = map(json.loads, FOOLING.with_suffix(".jsonl").read_text().splitlines())
    reader, right = Reader(), []
    for picture, dice in zip(pictures, labels, strict=True):
        for die in reader.read(picture).dice:
            near = [face for x, y, face in dice if np.hypot(x - die.x, y - die.y) < die.size / 2]
            right += [die.face in near] * die.sure
    assert len(right) > 45
    assert all(right)


def close_up(stage, poses):
    x, y = map(round, stage.to_px(0, 0, 16))
    return stage.picture(poses)[y - 110 : y + 110, x - 110 : x + 110]


THREE = [Pose(-24, -20, 1, 10), Pose(20, -12, 4, 50), Pose(0, 22, 6, 80)]


@pytest.mark.parametrize("logo_face", [1, 6])
def test_a_logo_is_counted_with_a_best_guess_but_is_never_sure(logo_face):
    stage = Stage(0)
    stage.look = with_logo(np.random.default_rng(3), stage.look, logo_face)
    reading = Reader().read(close_up(stage, THREE))
    assert (reading.verdict, reading.faces) == ("unsure", (1, 4, 6))
    assert "logo" in reading.reason


def test_numerals_are_not_read_as_pips():
    stage, rng = Stage(0), np.random.default_rng(0)
    stage.look = replace(stage.look, logos={face: numeral(rng) for face in range(1, 7)})
    reading = Reader().read(close_up(stage, THREE))
    assert (reading.verdict, reading.faces) == ("unsure", ())


def test_dominoes_are_not_dice():
    rng, reader = np.random.default_rng(1), Reader()
    for _ in range(6):
        picture = close_up(Stage(0), [])
        lay_dominoes(rng, picture, 45)
        assert reader.read(picture).verdict == "unsure"


@pytest.mark.parametrize(("beyond_px", "verdict"), [(22, "fair"), (7, "unsure")])
def test_a_die_at_the_edge_is_read_and_one_cut_off_is_doubted(beyond_px, verdict):
    picture = close_up(Stage(0), [Pose(-28, 0, 3), Pose(0, 0, 5)])[:, : 110 + beyond_px]
    reading = Reader().read(picture)
    assert (reading.verdict, len(reading.dice) + len(reading.suspects)) == (verdict, 2)


@pytest.mark.parametrize(("rows", "verdict"), [(8, "fair"), (11, "unsure")])
def test_a_great_many_dice_are_all_read_or_the_limit_is_named(rows, verdict):
    picture = np.tile(close_up(Stage(0), [Pose(0, 0, 4, 20)])[78:-78, 78:-78], (rows, 10, 1))
    reading = Reader().read(picture)
    assert (reading.verdict, reading.faces) == (verdict, (4,) * rows * 10)
    assert ("more than 100 dice" in reading.reason) == (verdict == "unsure")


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


@pytest.mark.parametrize("sites", [[(-1, -1), (1, 1)], [(-1, -1), (0, 0), (1, 1)]])
def test_pips_that_glare_has_left_only_the_rims_of_are_counted(sites):
    picture = np.full((120, 120, 3), (30, 20, 150), np.uint8)
    picture[33:87, 33:87] = 255
    for across, down in sites:
        cv2.circle(picture, (60 + 16 * across, 60 + 16 * down), 5, (238, 236, 246), 1, cv2.LINE_AA)
    fit = fit_pips(picture, Face(60, 60, 60, 1.0, np.eye(6)[0], np.eye(2) * 60))
    assert (fit.value, fit.by_rims) == (len(sites), True)


def test_when_the_witnesses_differ_the_die_is_not_sure_however_certain_the_net():
    picture, face = face_showing(5, net_says=4)
    found = detection.Detection(1.0, face, fit_pips(picture, face))
    assert not found.die().sure
    assert "the pips fit a 5" in found.die().note
    assert replace(found, face=replace(face, chances=np.eye(6)[4])).die().sure


def test_pips_that_fit_do_not_make_a_die_of_what_the_net_doubts():
    picture, face = face_showing(2, net_says=2)
    found = detection.Detection(0.95, replace(face, score=0.7), fit_pips(picture, face))
    assert found.agreed and found.presence > detection.SURELY_A_DIE
    assert not found.die().sure


def test_a_die_that_reads_two_ways_is_one_die_and_not_sure():
    three, two = (
        detection.Detection(1.0, face, fit_pips(picture, face))
        for picture, face in (face_showing(3, net_says=3), face_showing(2, net_says=2))
    )
    aside = replace(two, found=0.9, face=replace(two.face, x=two.face.x + 0.3 * two.face.size))
    (found,) = detection.without_overlaps([aside, three])
    assert (found.die().face, found.die().sure, found.die().note) == (3, False, "it also reads as a 2")
    assert detection.without_overlaps([three, three])[0].die().sure


def test_the_weights_stay_under_four_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 4_000_000


def test_pips_that_show_through_a_clear_die_never_make_a_sure_five():
    stage, reader, read = Stage(0), Reader(), []
    for body in ((0.6, 0.2, 0.02), (0.3, 0.7, 0.05), (0.9, 0.5, 0.1), (0.1, 0.5, 0.9)):
        white = np.ones_like(stage.look.pip_colours) * 0.8
        stage.look = replace(stage.look, body=np.array(body), pip_colours=white, clarity=0.95)
        poses = [Pose(-22, 0, 3, 10), Pose(22, 0, 3, 50)]
        read += reader.read(close_up(stage, poses)).dice
    assert len(read) == 8
    assert not [die for die in read if die.sure and die.face != 3]
