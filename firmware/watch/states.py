"""The watcher's states, and every way from one to another. docs/watching.md draws this table."""

from collections.abc import Callable, Collection
from enum import Enum

Explain = Callable[[float, str], None]


class State(Enum):
    BLIND = "no frames, or too dark"
    STARTING = "dice that lie here now are never a throw"
    IDLE = "nothing moves, so nothing is read"
    DICE_LYING = "all the dice are on the mat"
    DICE_AWAY = "some dice are off the mat, so a throw may come"
    CUP_DOWN = "a rim has just come to rest"
    CUP_LIFTED = "its place is about to be uncovered"
    LANDING = "dice were thrown, and are being read"


class Fact(Enum):
    """What is so in one frame."""

    PICTURE = "a picture"
    NO_PICTURE = "no picture for 2 s"
    FIRST_LOOK = "first look taken"
    CALM = "calm for 3.5 s"
    MOTION = "motion"
    ALL_LYING = "all dice lying"
    SOME_AWAY = "dice picked up"
    CUP_SET_DOWN = "cup set down"
    CUP_LIFTED = "cup lifted"
    NO_CUP = "cup left standing, or gone"
    THROWN = "dice thrown"
    RULED = "throw called"


_WAITING = (State.DICE_LYING, State.DICE_AWAY)
CUP_STATES = (State.CUP_DOWN, State.CUP_LIFTED)

# From any of these states, on this fact, to this state. The first row that applies is taken.
TRANSITIONS: tuple[tuple[tuple[State, ...], Fact, State], ...] = (
    ((State.STARTING, State.IDLE, *_WAITING, *CUP_STATES, State.LANDING), Fact.NO_PICTURE, State.BLIND),
    ((State.BLIND,), Fact.PICTURE, State.STARTING),
    ((State.STARTING,), Fact.FIRST_LOOK, State.DICE_LYING),
    ((*_WAITING, *CUP_STATES), Fact.THROWN, State.LANDING),
    ((State.LANDING,), Fact.RULED, State.DICE_LYING),
    ((*_WAITING, State.CUP_LIFTED), Fact.CUP_SET_DOWN, State.CUP_DOWN),
    ((*_WAITING, State.CUP_DOWN), Fact.CUP_LIFTED, State.CUP_LIFTED),
    (CUP_STATES, Fact.NO_CUP, State.DICE_LYING),
    (_WAITING, Fact.CALM, State.IDLE),
    ((State.IDLE,), Fact.MOTION, State.DICE_LYING),
    ((State.DICE_LYING,), Fact.SOME_AWAY, State.DICE_AWAY),
    ((State.DICE_AWAY,), Fact.ALL_LYING, State.DICE_LYING),
)


class StateMachine:
    """Holds the state. `explain` is told each change of it, and whatever else the watcher says."""

    def __init__(self, explain: Explain | None = None) -> None:
        self.state = State.BLIND
        self.explain: Explain = explain or (lambda _t_s, _text: None)

    def advance(self, t_s: float, facts: Collection[Fact]) -> None:
        """Follows the table until no row applies."""
        before, causes = self.state, []
        while row := next((row for row in TRANSITIONS if self.state in row[0] and row[1] in facts), None):
            causes.append(row[1].value)
            self.state = row[2]
        if self.state is not before:
            self.explain(t_s, f"{before.name} -> {self.state.name}: {', '.join(causes)}")
