"""People walk up and shake. Every throw here is rendered, watched and read."""

import re

from firmware.engine import Engine
from firmware.sim.bar import Bar, Wish
from firmware.sim.demo import TAVERN
from firmware.table import commands as c
from firmware.web import serving
from tests.firmware.web.tavern import Patron
from vision import Reader


def test_an_idle_table_plays_to_a_loser_and_into_the_rematch_with_no_tap(visit):
    bar = Bar(7, TAVERN)

    def act(do, seat, faces):
        bar.act(Wish(do, faces=tuple(map(int, faces)), side_deg=(110, 180, 250)[seat]))
        for frame, edges in bar.play():
            engine.step(frame.t_s, frame, edges)

    with Engine(None, Reader(bar.rig())) as engine, serving(engine, 0) as url:
        patron = Patron(visit(url))
        patron.sees("Each toss one die")
        for seat, face in enumerate("623"):
            act("toss", seat, face)
        act("throw", 0, "11566")
        patron.sees("Four sixes", "Player 2 is up")
        act("throw", 1, "23456")
        act("throw", 2, "12345")
        patron.sees("Player 1 is out")
        act("throw", 2, "11111")
        patron.sees("Five aces")
        act("throw", 2, "11111")
        patron.sees("Player 2 buys")
        first_game = engine.snapshot.game
        act("throw", 1, "12556")
        patron.sees("Three fives", "To beat: Player 2", "Player 3 is up")
        assert (engine.snapshot.game != first_game, patron.taps) == (True, 0)
        patron.page.goto("about:blank")


def test_people_who_have_tossed_can_still_choose_another_game(tavern, patron):
    tavern.throw("6", "2", "3")
    patron.sees("If not, Player 1 shakes all five")
    patron.act("New game", "Threes", "Go")
    assert (tavern.state.kind, len(tavern.state.seats)) == ("threes", 3)


def test_one_tap_gives_unnamed_players_the_last_names(tavern, patron):
    tavern.do(c.Start(("Ann", "Bo", "Cy"), first=1))
    tavern.do(c.Concede(1))
    tavern.throw("6", "2", "3", "12556")
    patron.sees("Player 2 is up")
    patron.act(re.compile("We're Ann, Bo,? and Cy"))
    patron.sees("Bo is up", "To beat: Ann")
