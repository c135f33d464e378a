"""Fingers are quick and not exact."""

from firmware.table import commands as c


def test_a_double_tap_does_not_fall_through_to_the_next_screen(patron):
    patron.tap("3 players")
    # The keyboard opens under the finger.
    patron.touch("Player 2", 150)
    patron.page.keyboard.type("Bo\n")
    assert patron.button("Player 2").inner_text().split()[-1] == "Bo"


def test_a_double_tap_by_mouse_or_finger_undoes_one_step(table):
    tavern, patron = table
    tavern.do(c.Start(("Ann", "Bo", "Cy", "Di", "Ed", "Flo"), first=1))
    tavern.throw("12345", "12556", "23456", "23456", "23456")
    patron.catch_up(tavern)
    patron.button("Undo").dblclick(delay=60)
    patron.sees("Ed is up")
    patron.touch("Undo", 300)
    patron.sees("Di is up")
    patron.page.keyboard.press("m")
    patron.sees("Standings")
    assert len(tavern.state.throws) == 3


def test_every_quick_tap_on_a_key_counts(patron):
    patron.tap("2 players")
    patron.touch("One more player", 90, 180, 270)
    patron.sees("6 players")


def test_a_double_tap_on_the_last_die_does_not_begin_the_next_throw(table):
    tavern, patron = table
    tavern.do(c.Start(("Ann", "Bo", "Cy"), first=1))
    patron.tap("Tap in")
    patron.touch("six", 80, 160, 240, 320, 400, 480, within="#pad")
    patron.sees("Bo is up")
    patron.tap_in("12345")
    assert [[die.face for die in shown.thrown] for shown in tavern.state.throws] == [[6] * 5, [1, 2, 3, 4, 5]]
