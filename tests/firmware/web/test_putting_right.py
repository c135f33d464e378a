import re

import pytest
from playwright.sync_api import expect

from firmware.table import commands as c


@pytest.fixture(autouse=True)
def game(tavern):
    tavern.do(c.Start(("Ann", "Bo", "Cy"), first=1))


def test_a_misread_die_takes_two_taps_on_the_table(tavern, patron):
    tavern.throw("12556", pictured=True)
    patron.tap("two", within="#felt")
    patron.act("five", within=".face-pad:not(.read)")
    patron.sees("Four fives", "Corrected")
    assert patron.taps == 2


def test_a_misread_die_takes_three_taps_through_its_photo(tavern, patron):
    tavern.throw("12556", pictured=True)
    patron.tap("Fix a throw")
    six = tavern.state.showing.thrown[4]
    at = patron.top.locator("svg").evaluate(
        "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()", [six.x, six.y]
    )
    patron.page.touchscreen.tap(at["x"] + 20, at["y"])
    patron.sees("It really shows")
    patron.act("ace", within=".face-pad:not(.read)")
    assert ([die.face for die in tavern.state.showing.thrown], patron.taps + 1) == ([1, 2, 5, 5, 1], 3)


def test_a_correction_shows_what_it_changes_later(tavern, patron):
    tavern.throw("12556", "12345", "23456")
    patron.sees("Ann is out")
    patron.tap("Fix a throw", "All throws", re.compile("Ann: three fives"), "ace")
    patron.act("three", within=".face-pad:not(.read)")
    patron.tap("Changes")
    patron.sees("now it is Ann's nuts", "Out: Bo, not Ann")


def test_a_foul_is_ringed_and_can_be_overruled(tavern, patron):
    tavern.throw("12556", pictured=True, foul="cocked", marked=2)
    patron.sees("Cocked!", "throw 5 dice again")
    expect(patron.page.locator("#felt circle.marked")).to_have_attribute(
        "cx", str(tavern.state.showing.thrown[2].x)
    )
    patron.act("It was fine: count it")
    patron.sees("Three fives", "Bo is up")


def test_a_foul_does_not_outlast_its_turn(tavern, patron):
    tavern.throw("12556", foul="stacked")
    tavern.do(c.Skip())
    patron.sees("Nuts", "for Ann", within="#felt")


def test_didnt_count_and_that_was_bos(tavern, patron):
    tavern.throw("12556")
    patron.act("Fix a throw", "Didn't count")
    patron.sees("Ann is up")
    patron.act("Fix a throw", "It counts")
    patron.act("Fix a throw", "Whose throw?", "That was Bo's")
    patron.sees("Three fives", "for Bo")


def test_questions_are_answered_and_no_later_throw_is_lost(tavern, patron):
    tavern.throw("12556", pictured=True, unsure=True, marked=1)
    tavern.throw("", unsure=True)
    tavern.throw("23456")
    patron.sees("Did Ann throw 1-2-5-5-6?", "2 more waiting")
    patron.act("That's right")
    patron.sees("Bo's dice could not be read")
    patron.tap("Tap them in")
    patron.tap("ace", "ace", "six", "two", "three", within=".face-pad:not(.read)")
    patron.act("That's the throw")
    patron.sees("Bo is out")


def test_undo_and_redo_go_many_steps_and_past_the_end(tavern, patron):
    tavern.throw("12556", "23456", "12345", "11111", "11111")
    patron.sees("Bo buys")
    end = patron.page.locator("#board").inner_text()
    for _ in range(5):
        patron.act("Undo")
    patron.sees("Ann is up", "taken back")
    for _ in range(5):
        patron.act("Redo")
    expect(patron.page.locator("#board")).to_have_text(end, use_inner_text=True)
    assert not tavern.state.redo
