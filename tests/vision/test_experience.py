"""What a table learns from play, and when it stops calling a foul."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from tests.vision.throws import FIVE, FOUR
from vision import Reader, Rig
from vision.calibration.experience import THROWS_KEPT, Experience, Outcome

LEARNED_SAMPLE = Path(__file__).parents[1] / "fixtures" / "rig-1-learned"


def after(throws, experience=None):
    experience = experience or Experience()
    for foul, stood in throws:
        number = experience.outcomes[-1].throw + 1 if experience.outcomes else 0
        experience = experience.including(Outcome(number, foul, stood))
    return experience


def with_played(rig, tip, throws=THROWS_KEPT):
    dice = tuple(structs.replace(die, tip=(die.tip[0] + tip, die.tip[1])) for die in rig.flats)
    outcomes = tuple(Outcome(n, None, True, dice[n % 3 :: 3]) for n in range(throws))
    return replace(rig, experience=Experience(outcomes))


def tip_moved(rig, played):
    return (played.flat_model.at(640, 480).tip - rig.flat_model.at(640, 480).tip)[0]


def test_a_throw_that_stands_is_learned_kept_and_unlearned_if_it_is_voided(stage, reader, tmp_path):
    places = [(die.x, die.y) for die in reader.read(stage.picture(FIVE), 5).dice]
    reader.review(7, places, None, stood=True)
    reader.rig.save(tmp_path)
    restarted = Reader(Rig.load(tmp_path))
    assert sorted(die.value for die in restarted.rig.experience.flat_dice) == [1, 2, 4, 5, 6]
    restarted.review(7, places, None, stood=False)
    assert restarted.rig.experience.flat_dice == []


def test_play_moves_the_model_but_a_bad_night_only_so_far(rig):
    assert tip_moved(rig, with_played(rig, 0.03)) == pytest.approx(0.03, abs=0.015)
    assert 0 <= tip_moved(rig, with_played(rig, 0.5)) <= 0.071


def test_a_few_leaning_dice_that_were_let_stand_teach_nothing(rig):
    assert abs(tip_moved(rig, with_played(rig, 0.5, throws=1))) < 0.01


def test_a_calibration_without_dice_learns_all_of_its_error(rig):
    assert tip_moved(rig, replace(with_played(rig, 0.25), flats=())) == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(
    ("throws", "silenced", "said"),
    [
        ([("cocked", True)] * 19, (), ""),
        ([("cocked", True)] * 20, ("cocked",), "no longer calls cocked dice"),
        ([(None, True)] * 15 + [("on_object", True)] * 5, ("on_object",), "no longer calls dice on objects"),
        ([(None, True)] * 16 + [("stacked", True)] * 4, (), ""),
        ([("cocked", False)] * 30, (), "called cocked dice in 30 of 30 throws"),
        ([("cocked", False), ("cocked", False), ("cocked", True)] * 10, (), "in 30 of 30 throws"),
        ([("off_mat", True)] * 30, (), ""),
    ],
)
def test_only_being_overruled_over_twenty_throws_silences_a_foul(throws, silenced, said):
    experience = after(throws)
    assert experience.silenced == silenced
    assert said in experience.notice and bool(said) == bool(experience.notice)


def test_a_silenced_foul_stays_so_and_the_others_are_still_called(stage, rig):
    experience = after([(None, True)] * 300, after([("cocked", True)] * 20))
    reader = Reader(replace(rig, experience=experience))
    assert len(experience.outcomes) == THROWS_KEPT
    assert reader.read(stage.picture([*FOUR, stage.leaning_on(FOUR[3], 3, 20)]), 5).verdict == "fair"
    assert reader.read(stage.picture([*FOUR, stage.stacked_on(FOUR[3], 3)]), 5).verdict == "stacked"


def test_the_stored_sample_opens_and_its_learning_can_be_lost_without_the_rest(tmp_path):
    folder = Path(shutil.copytree(LEARNED_SAMPLE, tmp_path / "rig"))
    rig = Rig.load(folder)
    assert (len(rig.flats), len(rig.logos), len(rig.outline), rig.experience.silenced) == (
        5,
        1,
        4,
        ("cocked",),
    )
    assert np.isfinite(rig.flat_model.planes).all()
    (folder / "learned.json").write_text('{"outcomes": [[1,')
    assert (Rig.load(folder).flats, Rig.load(folder).experience) == (rig.flats, Experience())
