"""The two calls that play a game."""

from collections.abc import Iterable
from typing import assert_never

from rules import seating, turns
from rules.actions import Action, Concede, Farm, Foul, Join, Leave, Seats, Skip, Stand, Throw
from rules.errors import GameOverError, MalformedError
from rules.house import OLD_TIMERS, House
from rules.names import clean_name, require_distinct
from rules.rounds import open_go_round
from rules.state import MOST_PLAYERS, Ruling, State


def start(players: Iterable[str], first: str | None = None, house: House = OLD_TIMERS) -> State:
    """A new game for players seated clockwise. Without `first` it opens with the one-die toss."""
    seats = tuple(map(clean_name, players))
    require_distinct(seats)
    if not 2 <= len(seats) <= MOST_PLAYERS:
        raise MalformedError(f"A game needs 2 to {MOST_PLAYERS} players. Name them with commas between.")
    state = State(house, seats, tossers=seats)
    return state if first is None else open_go_round(state, seating.seated(state, first))


def play(state: State, action: Action) -> Ruling:
    """The state after the action, and the rulings on it. Raises a `RulesError` if it may not be done.

    >>> state, events = play(start(["Ann", "Bo"], first="Ann"), Throw((1, 2, 5, 5, 6)))
    >>> events[0].reason
    'Three fives: two fives and one ace, and aces are wild.'
    >>> play(state, Stand())[0].up
    'Bo'
    """
    player = state.up
    if player is None:
        raise GameOverError(f"The game is over: {state.loser} lost. Start a new game.")
    match action:
        case Throw(faces):
            return turns.throw(state, player, faces)
        case Farm(faces):
            return turns.farm(state, player, faces)
        case Foul(code):
            return turns.foul(state, player, code)
        case Stand():
            return turns.stand(state, player)
        case Skip():
            return turns.skip(state, player)
        case Join(name, neighbour):
            return seating.join(state, name, neighbour)
        case Leave(name):
            return seating.leave(state, name)
        case Seats(names):
            return seating.change_seats(state, names)
        case Concede(name):
            return seating.concede(state, name)
    assert_never(action)
