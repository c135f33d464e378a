import math
from dataclasses import replace

import pytest

from firmware.sim import Wish, farming, throws
from firmware.sim.bar_state import along
from firmware.sim.scatter import scatter
from firmware.throw import Context
from firmware.watch import Watcher
from tests.firmware.watch.conftest import called
from vision import Reading
from vision.synth.stage import Pose

OPENING = Context(opening=True, thrown_counts=(1,))


@pytest.mark.parametrize(("mounting", "fps"), [("cup", 30), ("mat", 15), ("none", 10)])
def test_a_turn_with_a_growing_farm(watched, mounting, fps):
    table = watched(fps, mounting, fps)

    assert called(table.throw(1, 1, 2, 3, 6)) == ((), (1, 1, 2, 3, 6), None)
    assert called(table.throw(1, 4, 6, keep=(1, 1))) == ((1, 1), (1, 4, 6), None)
    last = table.throw(4, keep=(1, 1, 1, 6))

    assert called(last) == ((1, 1, 1, 6), (4,), None)
    assert 0 <= last.t_s - table.truths[0].clear_s < 0.3
    assert table.set_asides == [(1, 1), (1, 1, 1, 6)]


def test_the_same_faces_thrown_twice_count_twice(watched):
    table = watched(mounting="none")
    table.throw(1, 1, 1, 1, 4)

    assert called(table.throw(1, 1, 1, 1, 4)) == ((), (1, 1, 1, 1, 4), None)
    assert called(table.throw(4, keep=(1, 1, 1, 1))) == ((1, 1, 1, 1), (4,), None)


def test_tied_tosses_both_count(watched):
    table = watched(mounting="none")
    table.context = OPENING

    tosses = table.play(*[Wish("toss", faces=(4,))] * 2)

    assert [(toss.tossed, called(toss)) for toss in tosses] == [(True, ((), (4,), None))] * 2


def test_a_die_set_down_by_hand_is_no_sure_toss(watched):
    table = watched()
    table.context = OPENING
    table.hands.reach((0, 0))
    table.hands.put([Pose(0, 0, 6)])
    table.hands.withdraw()

    assert [toss.unsure for toss in table.play(then_s=1)] == [True]


@pytest.mark.parametrize("foul", ["stacked", "cocked", "off_mat", "on_object", "late", "extra"])
def test_a_foul_in_mid_turn_leaves_the_farm_as_it_was(watched, foul):
    table = watched(3, "none")
    table.throw(1, 2, 3, 5, 5)

    spoilt = table.throw(2, 3, 4, 6, keep=(1,), foul=foul)

    assert (called(spoilt)[0], spoilt.foul, spoilt.unsure) == ((1,), foul, False)
    assert any(die.marked for die in spoilt.thrown) == (foul != "extra")
    assert called(table.throw(2, 2, 4, 6, keep=(1,))) == ((1,), (2, 2, 4, 6), None)


@pytest.mark.parametrize(
    ("seed", "style", "before", "faces"),
    [
        (4, "palm", (1, 2, 3, 4, 6), (2, 4, 4, 5, 6)),
        (6, "palm", (1, 1, 3, 4, 5), (1, 3, 3, 5, 6)),
        (1, "slam", (2, 2, 4, 4, 4), (2, 2, 2, 4, 4)),
    ],
)
def test_a_late_die_makes_no_farm_of_dice_that_repeat_a_face(watched, seed, style, before, faces):
    table = watched(seed, "none", 21)
    table.throw(*before)

    throws = table.play(Wish(faces=faces, foul="late", style=style), then_s=1)

    assert [called(throw) for throw in throws] == [((), faces, "late")]


def test_a_die_that_rolls_to_the_place_and_face_of_one_picked_up_was_not_kept(watched):
    table = watched(0, "none", 21)
    before = table.throw()

    throw = table.throw(foul="late", style="palm")

    assert called(throw) == ((), table.truths[0].thrown, "late")
    (late,) = (die for die in throw.thrown if die.marked)
    assert any(
        old.face == late.face and math.hypot(old.x - late.x, old.y - late.y) < 0.3 * late.size
        for old in before.thrown
    )


def test_a_die_that_a_peek_half_bares_is_no_throw_of_its_own(watched):
    table = watched(9, "cup", 21)
    table.context, read = Context(thrown_counts=(5,)), table.reader.read

    def off_centre_while_half_seen(*given):
        dice = (reading := read(*given)).dice
        doubted = tuple(replace(die, x=die.x + 0.45 * die.size, face=1, sure=False) for die in dice)
        return Reading(doubted, "blocked") if len(dice) < 5 else reading

    table.reader.read = off_centre_while_half_seen

    throws = table.play(Wish(faces=(2, 2, 4, 5, 6), style="peek"), then_s=1)

    assert [called(throw)[1] for throw in throws] == [(2, 2, 4, 5, 6)]


def test_a_missing_die_is_waited_for_and_then_called(watched):
    table = watched()
    table.context = Context()

    assert table.play(Wish(foul="missing")) == []
    lift_s = table.truths[0].lift_s
    (throw,) = table.play(then_s=3)

    assert (throw.foul, throw.unsure) == ("missing", False)
    assert 3 < throw.t_s - lift_s < 3.6


def test_a_glass_in_view_is_not_taken_for_a_hand_over_the_missing_die(watched):
    table = watched()
    table.context = Context()

    (throw,) = table.play(Wish("nuisance", nuisance="glass"), Wish(foul="missing"), then_s=3)

    assert (throw.foul, throw.unsure) == ("missing", False)


def test_a_farm_beside_the_mat_is_no_foul(watched):
    table = watched()
    table.throw(1, 2, 3, 5, 5)
    table.hands.slide([min(table.hands.dice)], (225, 0))
    table.hands.withdraw()

    assert called(table.throw(2, 3, 4, 6, keep=(1,))) == ((1,), (2, 3, 4, 6), None)


def test_a_farm_that_has_left_the_view_is_left_to_the_table(watched):
    table = watched()
    table.throw(1, 1, 2, 3, 6)
    farming.clear(table.hands)
    throws.throw(table.hands, table.bar.renderer.stage, (2, 5, 5))

    assert [called(throw) for throw in table.play(then_s=4)] == [((), (2, 5, 5), None)]


def test_a_cup_that_never_rests_is_still_seen(watched):
    table = watched(mounting="none", fps=10)
    table.hands.reach((0, 0), holding="cup")
    table.hands.put(scatter(table.hands.rng, (1, 2, 2, 4, 6), (0, 0)))
    table.hands.reach((4, 4), 0.12)
    table.hands.withdraw()

    assert [called(throw) for throw in table.play(then_s=1)] == [((), (1, 2, 2, 4, 6), None)]


def test_a_die_that_the_raised_cup_only_hides_is_not_late(watched):
    table = watched(mounting="none")
    hands = table.hands
    hands.set_cup_down((0, 0), 12)
    hands.put([Pose(x, -25, 2) for x in (-30, -10, 10, 30)] + [Pose(0, 30, 5)])
    hands.wait(0.4)
    hands.reach(along((0, 0), hands.seat_deg, 62))
    hands.wait(1.2)
    hands.withdraw()

    assert [called(throw) for throw in table.play(then_s=1)] == [((), (2, 2, 2, 2, 5), None)]


def test_a_passing_doubt_is_settled_by_the_next_frames(watched):
    table = watched()
    table.reader.doubts = 2

    assert called(table.throw(1, 2, 3, 4, 5)) == ((), (1, 2, 3, 4, 5), None)


def test_a_lasting_doubt_is_one_question_with_the_die_marked(watched):
    table = watched()
    table.reader.doubts = 100

    throw = table.throw(1, 2, 3, 4, 5)

    assert called(throw) == ((), (1, 2, 3, 4, 5), "unsure")
    assert [die.face for die in throw.thrown if die.marked] == [5]
    assert table.play(then_s=4) == []


def test_grabbed_dice_are_one_question_and_the_next_throw_still_counts(watched):
    table = watched()

    first, second = table.play(Wish(foul="grabbed"), Wish(faces=(1, 2, 3, 4, 5)))

    assert first.unsure
    assert "picked up" in first.reason
    assert called(second) == ((), (1, 2, 3, 4, 5), None)


def test_a_cup_that_is_left_standing_is_not_taken_for_grabbed_dice(watched):
    table = watched(9, "cup", fps=29)
    table.throw()

    assert called(table.throw(1, 3, 3, 4, 6, style="suspense", side_deg=324)) == ((), (1, 3, 3, 4, 6), None)


def test_dice_snatched_after_a_glimpse_are_a_question_with_no_sensor(watched):
    table = watched(mounting="none", fps=30)
    hands = table.hands
    hands.set_cup_down((0, 0), 12)
    hands.put([Pose(x, -25, 2) for x in (-30, -10, 10, 30)] + [Pose(0, 30, 5)])
    hands.wait(0.4)
    hands.reach((0, 62), 0.15)
    hands.wait(0.2)
    hands.reach((0, -20), 0.1)
    table.script.then(0, dice={})
    hands.withdraw()

    assert [throw.unsure for throw in table.play(then_s=2)] == [True]


def test_a_waiting_throw_is_called_when_the_camera_dies(watched):
    table = watched()
    table.context = Context()
    assert table.play(Wish(foul="missing")) == []

    (call,) = table.watcher.tick(table.now_s + 3, (), table.context)

    assert call.throw.foul == "missing"


def test_dice_that_lie_there_at_the_start_are_not_a_throw(watched):
    table = watched()
    table.throw()
    table.watcher = Watcher(table.reader)

    assert table.play(Wish("nuisance", nuisance="parked_cup"), then_s=4) == []
    assert called(table.throw(1, 2, 3, 4, 5)) == ((), (1, 2, 3, 4, 5), None)


def test_a_cup_that_stood_there_at_the_start_gives_a_question(watched):
    table = watched()
    table.throw()
    x, y = next((pose.x_mm, pose.y_mm) for pose in table.hands.dice.values())
    table.hands.slide(list(table.hands.dice), (x, y))
    table.hands.withdraw()
    table.hands.set_cup_down((x, y), 4)
    table.play(then_s=1)
    table.watcher = Watcher(table.reader)
    table.hands.wait(1)
    table.hands.withdraw()

    assert [throw.unsure for throw in table.play(then_s=1)] == [True]


def test_the_house_may_count_a_die_beside_the_mat(watched):
    table = watched()
    table.context = Context(off_mat_counts=True)

    assert called(table.throw(1, 2, 3, 4, 5, foul="off_mat")) == ((), (1, 2, 3, 4, 5), None)
