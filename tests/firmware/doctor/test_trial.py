import pytest

from firmware.doctor.trial import Trial, interval
from firmware.errors import BadInputError
from vision import Die, Reading


def reading(verdict):
    return Reading(tuple(Die(50 * face, 9, face, 0.9, 40) for face in (1, 2, 3, 4, 5)), verdict)


@pytest.mark.parametrize(
    ("hits", "tries", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (50, 50, 0.9286, 1)]
)
def test_the_interval_is_wilsons(hits, tries, low, high):
    assert interval(hits, tries) == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize(
    ("called", "typed", "outcome", "label"),
    [
        ("fair", "", "right", "fair"),
        ("fair", " 5 4 3 2 1 ", "right", "fair"),
        ("stacked", "", "right", "stacked"),
        ("fair", "12346", "wrong_calls", "fair"),
        ("fair", "Off mat", "wrong_calls", "off_mat"),
        ("cocked", "12345", "wrong_fouls", "fair"),
        ("unsure", "", "unsure", "fair"),
    ],
)
def test_each_answer_is_counted_once_and_labelled_with_the_truth(called, typed, outcome, label):
    trial = Trial()

    assert trial.confirm(None, reading(called), typed).verdict == label
    assert trial.result()[outcome] == trial.result()["throws"] == 1


@pytest.mark.parametrize("typed", ["1234", "12347", "yes", "fair"])
def test_an_answer_that_makes_no_sense_counts_for_nothing(typed):
    trial = Trial()
    with pytest.raises(BadInputError, match="five faces"):
        trial.confirm(None, reading("fair"), typed)
    with pytest.raises(BadInputError, match="No throw"):
        trial.result()
