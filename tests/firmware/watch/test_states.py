import re
from itertools import product
from pathlib import Path

from firmware.watch.states import TRANSITIONS, Fact, State, StateMachine

DOC = Path(__file__).parents[3] / "docs" / "watching.md"
ONE_OF_EACH = (
    (Fact.THROWN, Fact.RULED),
    (Fact.CALM, Fact.MOTION),
    (Fact.ALL_LYING, Fact.SOME_AWAY),
    (Fact.CUP_SET_DOWN, Fact.CUP_LIFTED, Fact.NO_CUP),
)


def test_the_manual_draws_every_transition_and_no_other():
    groups = {"WAITING": ("DICE_LYING", "DICE_AWAY"), "CUP": ("CUP_DOWN", "CUP_LIFTED")}
    groups["SEEING"] = tuple(state.name for state in State if state is not State.BLIND)
    arrows = re.findall(r"(\w+) --> (\w+): (.+)", DOC.read_text("utf-8"))

    drawn = {
        (state, text, to) for start, to, text in arrows for state in groups.get(start, [start]) if state != to
    }

    assert drawn == {
        (state.name, fact.value, to.name) for states, fact, to in TRANSITIONS for state in states
    }


def test_whatever_is_so_in_a_frame_the_machine_comes_to_rest_and_can_reach_every_state():
    reached = set()
    for state, *facts in product(State, *ONE_OF_EACH):
        machine = StateMachine()
        machine.state = state
        machine.advance(0, facts)
        settled = machine.state
        machine.advance(0, facts)
        assert machine.state is settled
        reached.add(settled)

    assert reached == set(State)
