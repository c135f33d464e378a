import pytest

from rules import House, Throw, play, score, start
from tests.rules.games import game

THREE, FOUR = "Ann, Bo, Cy", "Ann, Bo, Cy, Di"


def test_the_highest_toss_starts_and_only_those_tied_toss_again():
    state = score("players: Ann, Bo, Cy\n5\n1\n5")
    assert (state.stage, state.tossers) == ("toss", ("Ann", "Cy"))
    state = score("players: Ann, Bo, Cy\n5\n1\n5\n1\nfoul off_mat\n2")
    assert (state.stage, state.up, state.turns) == ("go_round", "Cy", ())


def test_the_best_hand_is_out_and_the_anchor_comes_back():
    state = game("12345 | 11666 | 23456 | 12346", FOUR)
    assert (state.out, state.go_round.order) == (("Bo",), ("Di", "Ann", "Cy"))


@pytest.mark.parametrize(("house", "starts"), [("", "Cy"), ("anchor_out=next", "Ann")])
def test_when_the_anchor_gets_out(house, starts):
    assert game("12345 | 12346 | 23456 | 11666", FOUR, house).up == starts


def test_one_tie_all_tie_even_on_nuts():
    state = game("23456 | 55666 | 22334", THREE)
    assert (state.out, state.go_round.order) == ((), ("Cy", "Ann", "Bo"))


def test_only_those_tied_flop_again_and_the_full_order_says_who_comes_back():
    tie = "11236 | 12345 | 11236 | 23456"
    assert game(tie, FOUR, "ties=tied").go_round.order == ("Cy", "Ann")
    state = game(tie + "| 12345 | 12345 | 23456 | 12345", FOUR, "ties=tied")
    assert (state.out, state.up) == (("Cy",), "Di")


def test_five_aces_does_not_stop_a_go_round():
    state = game("11111 | 12345", THREE)
    assert (state.up, state.out, state.buys[0].for_whom) == ("Cy", (), "bar")


@pytest.mark.parametrize(
    ("players", "pace_from", "shakes"), [(THREE, 2, 1), (THREE, 3, 3), (FOUR, 3, 1), (FOUR, "all", 3)]
)
def test_which_go_rounds_are_paced(players, pace_from, shakes):
    assert game("", players, f"pace_from={pace_from}").shakes_left == shakes


def test_only_the_first_sets_the_pace_and_only_the_last_stops_when_ahead():
    state = game("23456 | 12345 | stand | 11236", THREE, "pace_from=3")
    assert (state.up, state.shakes_left) == ("Bo", 1)
    state = game("23456 | 12345 | stand | 11236 | stand", THREE, "pace_from=3")
    assert (state.up, state.shakes_left) == ("Cy", 2)


def test_a_tie_break_is_always_a_flop():
    assert (
        game("23456 | 12345 | stand | 12345 | stand | 23456 | stand", THREE, "pace_from=all").shakes_left == 1
    )


def test_equal_hands_tie_however_few_shakes_and_the_last_holder_flops_first():
    state = game("23456 | 11236 | stand | 11236 | stand")
    assert (state.horses, state.up, state.shakes_left) == ((), "Bo", 1)


@pytest.mark.parametrize(("house", "comes_out"), [("", "Bo"), ("next_horse=loser", "Ann")])
def test_who_comes_out_in_the_next_horse(house, comes_out):
    state = game("12345 | stand | 11236", house=house)
    assert (state.horses, state.up, state.shakes_left) == (("Ann",), comes_out, 3)


def test_the_calls_of_a_whole_game():
    state, calls = start(["Ann", "Bo", "Cy"], "Ann", House(five_aces="free")), []
    throws = "23456 23456 23456  11236 23456 23456  11111  22222 22222 22222 12345  11111"
    for dice in throws.split():
        state, events = play(state, Throw(tuple(map(int, dice))))
        calls += [event.call for event in events if event.kind not in ("shake", "turn")]
    assert calls == [
        "One tie, all tie", "Cy is out", "Horses", "Five aces", "A horse on Ann", "Horse apiece",
        "Five aces", "A horse on Bo", "Bo buys",
    ]  # fmt: skip
