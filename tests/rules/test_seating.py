import pytest

from rules import IllegalError, MalformedError, score
from tests.rules.games import game

THREE, FOUR, FIVE = "Ann, Bo, Cy", "Ann, Bo, Cy, Di", "Ann, Bo, Cy, Di, Ed"


def test_a_newcomer_counts_from_the_next_go_round():
    assert game("11236 | join Di after Ann", THREE).go_round.order == ("Ann", "Bo", "Cy")
    state = game("11236 | join Di after Ann | 12345 | 23456", THREE)
    assert (state.out, state.stage, state.go_round.order) == (("Ann",), "go_round", ("Cy", "Di", "Bo"))


def test_a_go_round_in_which_nobody_has_shaken_is_still_the_next():
    state = game("11236 | 12345 | 23456 | 23456 | join Ed after Di", FOUR, "pace_from=3")
    assert (state.go_round.order, state.shakes_left) == (("Di", "Ed", "Bo", "Cy"), 1)


def test_a_newcomer_flops_when_all_tie_but_not_when_only_the_tied_do():
    lines = "11236 | join Di after Cy | 11236 | 23456"
    assert game(lines, THREE).go_round.order == ("Cy", "Di", "Ann", "Bo")
    assert game(lines, THREE, "ties=tied").go_round.order == ("Bo", "Ann")


def test_a_newcomer_tosses_only_if_nobody_has_yet():
    assert score("players: Ann, Bo\njoin Cy after Ann").tossers == ("Ann", "Cy", "Bo")
    assert score("players: Ann, Bo\n6\njoin Cy after Ann\n2").go_round.order == ("Ann", "Cy", "Bo")


@pytest.mark.parametrize(("players", "lines"), [("Ann, Bo", "12345"), (THREE, "11236 | 12345 | 23456")])
def test_nobody_joins_horses(players, lines):
    with pytest.raises(IllegalError, match="too late to join"):
        game(f"{lines} | join Zed after Bo", players)


def test_a_leaver_may_come_back_but_nobody_sits_twice():
    assert game("leave Bo | join bo after Cy", FOUR).go_round.order == ("Ann", "Cy", "Bo", "Di")
    with pytest.raises(IllegalError, match="already in this game"):
        game("join ANN after Bo", THREE)


def test_new_seats_count_from_the_next_go_round():
    assert game("11236 | seats Ann, Di, Cy, Bo", FOUR).up == "Bo"
    state = game("11236 | seats Ann, Di, Cy, Bo | 12345 | 23456 | 23456", FOUR)
    assert state.go_round.order == ("Di", "Cy", "Bo")


def test_seats_name_everyone_still_in_once():
    assert game("11236 | 12345 | 23456 | 23456 | seats Di, Cy, Bo", FOUR).still_in == ("Di", "Cy", "Bo")
    with pytest.raises(IllegalError, match="no seat for Cy"):
        game("seats Ann, Bo", THREE)
    with pytest.raises(MalformedError, match="named twice"):
        game("seats Ann, Bo, Cy, ann", THREE)


def test_a_leavers_hand_is_void():
    state = game("11666 | 12346 | leave Ann | 12345 | 23456", FOUR)
    assert (state.out, state.left, state.loser, len(state.turns)) == (("Bo",), ("Ann",), None, 4)


def test_the_go_round_is_settled_when_the_anchor_leaves():
    state = game("11666 | 12346 | 12345 | leave Di", FOUR)
    assert (state.out, state.stage, state.up) == (("Ann",), "horses", "Cy")


@pytest.mark.parametrize(
    ("lines", "comes_out"),
    [
        ("leave Ann", "Bo"),
        ("11666 | leave Ann", "Bo"),
        ("11666 | leave Bo", "Cy"),
        ("11666 | leave Cy", "Bo"),
        ("11666 | 12345 | leave Cy", "Ann"),
    ],
)
def test_if_two_remain_the_next_to_shake_comes_out(lines, comes_out):
    state = game(lines, THREE)
    assert (state.stage, state.up, state.mark, state.out, state.shakes_left) == (
        "horses",
        comes_out,
        None,
        (),
        3,
    )


def test_the_next_player_sets_the_pace_if_the_first_leaves_in_mid_turn():
    state = game("23456 | 23456 | leave Ann", FOUR, "pace_from=all")
    assert (state.up, state.shakes_left, state.hand) == ("Bo", 3, None)


def test_a_leaver_can_put_the_last_player_ahead():
    state = game(
        "23456 | 11666 | stand | 23456 | stand | 23456 | stand | 12345 | leave Ann", FOUR, "pace_from=all"
    )
    assert state.out == ("Di",)


def test_whoever_is_left_in_a_tie_is_out():
    state = game("11236 | 11236 | 23456 | 23456 | 23456 | leave Ann", FIVE, "ties=tied")
    assert (state.out, state.up) == (("Bo",), "Ed")


def test_nobody_gets_out_unopposed():
    state = game("11236 | join Di after Cy | join Ed after Di | leave Bo | leave Cy", THREE)
    assert (state.out, state.go_round.order) == ((), ("Di", "Ed", "Ann"))


def test_leaving_during_the_toss():
    assert score("players: Ann, Bo, Cy, Di\n6\n3\n4\nleave Ann\n1").up == "Cy"


def test_leaving_horses_is_conceding_but_not_for_one_who_is_out():
    assert game("11236 | 12345 | 23456 | leave Bo", THREE).loser == "Bo"
    assert game("11236 | 12345 | 23456 | leave Ann", THREE).loser is None


def test_a_skip_is_nuts_in_one_and_so_sets_the_pace():
    state = game("11236 | 11236 | skip", house="ace_needed=no")
    assert (str(state.turns[0]), state.shakes_left) == ("nuts in one", 1)
    assert game("skip | 23456", house="ace_needed=no").horses == ("Ann",)


def test_a_skipped_toss_loses_even_to_an_ace():
    assert score("players: Ann, Bo\nskip\n1").up == "Bo"


def test_whoever_concedes_buys():
    state = game("11236 | concede Cy", THREE)
    assert state.result()["buys"] == [{"buyer": "Cy", "for": "players", "why": "lost"}]
    assert (state.loser, state.horses, state.up) == ("Cy", (), None)
    with pytest.raises(IllegalError, match="no longer in"):
        game("11236 | 12345 | 23456 | concede Ann", THREE)
