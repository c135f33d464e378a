"""A made-up game, known to the table through the interface alone."""

import json
from contextlib import closing
from dataclasses import dataclass, replace

from firmware.home import Home
from firmware.store.database import connect
from firmware.table import commands as c
from firmware.table.interface import Game, Position, Ruling, View
from firmware.table.snapshot import Buy, Hand
from rules.actions import Foul, Throw
from rules.errors import IllegalError
from tests.firmware.table.bar import Bar


@dataclass(frozen=True)
class Sums:
    players: tuple
    sums: tuple = ()

    @property
    def loser(self):
        return self.players[self.sums.index(min(self.sums))] if len(self.sums) == len(self.players) else None


class LowSum(Game):
    """Three dice, one throw each, and the lowest sum buys."""

    name, title, farming = "low-sum", "Low Sum", False

    def start(self, players, first, house):
        return Sums(tuple(players))

    def play(self, state, action):
        up = self.position(state).up
        if isinstance(action, Foul):
            return state, [Ruling("foul", up, "Foul", "Throw again.")]
        if not (up and isinstance(action, Throw) and len(action.faces) == 3):
            raise IllegalError("Throw three dice.")
        state = replace(state, sums=(*state.sums, sum(action.faces)))
        rulings = [Ruling("turn", up, "A sum", "Dice are added up.", hand(state.sums[-1]))]
        return state, rulings + [Ruling("lost", state.loser, f"{state.loser} buys", "Lowest.")] * bool(
            state.loser
        )

    def position(self, state):
        up = None if state.loser else state.players[len(state.sums)]
        return Position(state.players, up, state.loser, shakes_left=1, dice_in_play=3)

    def view(self, state):
        turns = tuple(zip(state.players, map(hand, state.sums), strict=False))
        buys = (Buy(state.loser, "players", "lost"),) if state.loser else ()
        return View(
            "over" if state.loser else "go_round", "Lowest buys", hands=dict(turns), turns=turns, buys=buys
        )

    def result(self, state):
        return {"loser": state.loser}


def hand(total):
    return Hand(str(total), f"{total} in all", 1)


def test_it_is_played_corrected_and_stored(tmp_path):
    home = Home(tmp_path)
    bar = Bar("Ann Bo Cy", path=home.journal, games={"low-sum": LowSum()})
    first = bar.throw("666", "11")
    assert bar.throw("12").foul == "missing"
    bar.throws("123")
    bar.restart()
    bar.do(c.TapIn((2, 2, 3)))
    assert (bar.now.felt.headline, bar.now.title) == ("Bo buys", "Low Sum")

    bar.do(c.Correct(first.id, (1, 1, 1)))

    assert bar.now.felt.text == "Corrected: Ann's 3 in all. Ann buys the round, not Bo."
    assert [row.text for row in bar.now.board.rows] == ["3 in all", "6 in all", "7 in all"]
    assert set(bar.now.offers) == {"undo", "rematch"}
    bar.journal.close()
    with closing(connect(home.journal)) as db:
        (stored,) = db.execute("SELECT outcome FROM results").fetchone()
    outcome = json.loads(stored)
    assert "low-sum" in outcome.values()
    assert (outcome["loser"], outcome["turns"]) == (0, [[0, "3", 1], [1, "6", 1], [2, "7", 1]])
