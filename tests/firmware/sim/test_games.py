import json
import urllib.request

import pytest
from typer.testing import CliRunner

from firmware.cli.main import app
from firmware.errors import BadInputError
from firmware.sim import Bar, LiveBar, Wish
from firmware.sim.demo import TAVERN, playable
from firmware.sim.players import Players
from rules import GAMES
from tests.bench import cup_games, sim_games


def test_a_game_with_nuisances_through_pixels_and_the_real_reader():
    tally, delays = sim_games.play(1)

    assert tally["throws"] > 10
    assert tally["right"] + tally["asked"] == tally["throws"]
    # Twice a player stands where the table expects another shake, which only a question can settle.
    assert tally["asked"] <= 2
    assert tally["results_right"] == 1
    assert max(delays) <= 0.5


def test_a_game_with_the_cordless_cup_and_a_snatch_a_repeat_and_a_peek_that_bares_one_die():
    tally = cup_games.play(306)

    assert min(tally["snatched"], tally["same_faces"], tally["results_right"]) == 1
    assert tally["right"] == tally["throws"] > 10


def test_the_demo_plays_by_itself_to_the_loser_that_its_players_reckon():
    game = Players(Bar(7, TAVERN, "mat"), ["A", "B", "C"], 7)
    truths = [(shake.player, shake.truth.foul) for shake in game.shakes()]

    done = CliRunner().invoke(app, ["demo", "--auto", "--players", "A,B,C", "--seed", "7", "--json"])

    *calls, result = map(json.loads, done.stdout.splitlines())
    assert [(call["player"], call["foul"]) for call in calls] == truths
    assert result == {"event": "result", **game.result()}


def test_the_demo_serves_its_page_from_a_home_that_it_throws_away():
    with playable(port=0, seed=1) as daemon:
        home = daemon.engine.home.root
        with urllib.request.urlopen(daemon.url.rstrip("/") + "/api/demo") as answer:
            assert "late" in json.load(answer)["fouls"]

    assert not home.exists()


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        (Wish(keep=(1, 2, 3, 4, 5)), "more dice in the cup"),
        (Wish(keep=(1, 2, 3, 4), foul="stacked"), "more dice in the cup"),
        (Wish(faces=(1, 2)), "2 faces were given"),
        (Wish("nuisance", nuisance="cat"), "no nuisance 'cat'"),
    ],
)
def test_an_impossible_wish_is_refused_and_changes_nothing(wish, cause):
    bar = Bar(1)
    bar.act(Wish(faces=(1, 2, 3, 4, 5)))
    end_s = bar.script.end_s

    with pytest.raises(BadInputError, match=cause):
        bar.act(wish)
    assert bar.script.end_s == end_s


def test_a_farm_that_is_not_on_the_mat_is_put_there():
    bar = Bar(1)
    bar.act(Wish(faces=(1, 2, 3, 4, 5)))

    bar.act(Wish(keep=(1, 6, 6), faces=(2, 2)))

    assert sorted(pose.face for pose in bar.hands.dice.values()) == [1, 2, 2, 6, 6]


@pytest.mark.parametrize("game", GAMES)
def test_the_players_finish_every_game_by_its_rules(game):
    players = Players(Bar(3, TAVERN), ["A", "B", "C"], 3, game=game)

    sides = {(shake.player, shake.wish.side_deg) for shake in players.shakes()}

    assert players.result()["loser"] in "ABC"
    assert sides == {("A", 180), ("B", 300), ("C", 60)}


def test_a_visitor_cannot_queue_wishes_without_end():
    bar = LiveBar(1)

    with pytest.raises(BadInputError, match="enough to do"):
        for _ in range(50):
            bar.act(Wish())
