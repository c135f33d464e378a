"""Every game that is refereed, and the calls that play any of them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, assert_never, overload

from rules import odds, seating, turns
from rules.actions import Action, Concede, Farm, Foul, Join, Leave, Seats, Skip, Stand, Throw
from rules.errors import GameOverError, MalformedError
from rules.events import Event
from rules.house import OLD_TIMERS, House
from rules.names import clean_name, require_distinct
from rules.rounds import open_go_round
from rules.seats import seated, starting_with
from rules.state import State
from rules.tavern import odds as tavern_odds
from rules.tavern import seating as tavern_seating
from rules.tavern import turns as tavern_turns
from rules.tavern.one_turn_each import OneTurnEach
from rules.tavern.seven_14_21 import Seven1421
from rules.tavern.ship import Ship
from rules.tavern.state import TavernState
from rules.tavern.threes import Threes
from rules.words import letters, nearest, quoted

AnyState = State | TavernState
Playing = TypeVar("Playing", bound=AnyState)

BAR_DICE: Literal["bar-dice"] = "bar-dice"
TAVERN_GAMES: tuple[type[TavernState], ...] = (Ship, Threes, Seven1421)
GAMES: Mapping[str, type[AnyState]] = {BAR_DICE: State} | {kind.game: kind for kind in TAVERN_GAMES}


def game_named(text: str) -> str:
    """A game's id, from its id or its title as people type them.

    >>> game_named("Ship Captain Crew"), game_named("7/14/21"), game_named("Bar dice")
    ('ship', '7-14-21', 'bar-dice')
    """
    for game, kind in GAMES.items():
        if letters(text) in (letters(game), letters(kind.title)):
            return game
    raise MalformedError(f"There is no game called {quoted(text)}. {nearest(text.lower(), GAMES)}")


@overload
def start(players: Iterable[str], first: str | None = ..., house: House = ...) -> State: ...
@overload
def start(players: Iterable[str], first: str | None = ..., house: House = ..., *, game: str) -> AnyState: ...
def start(
    players: Iterable[str], first: str | None = None, house: House = OLD_TIMERS, *, game: str = BAR_DICE
) -> AnyState:
    """A new game for players seated clockwise. Without `first` it opens with the one-die toss."""
    kind, seats = GAMES[game_named(game)], tuple(map(clean_name, players))
    require_distinct(seats)
    if not 2 <= len(seats) <= kind.most_players:
        raise MalformedError(f"A game needs 2 to {kind.most_players} players. Name them with commas between.")
    state = kind(house, seats, tossers=seats)
    if first is None:
        return state
    if isinstance(state, State):
        return open_go_round(state, seated(state, first))
    return state.opened(starting_with(seated(state, first), seats))


def play(state: Playing, action: Action) -> tuple[Playing, tuple[Event, ...]]:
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
    ruling: tuple[Playing, tuple[Event, ...]] = _act(state, player, action)
    return ruling


def odds_for(state: AnyState) -> odds.Odds | None:
    """The odds of the player who is up: of a horse in bar dice, and of not buying in ship and threes."""
    if isinstance(state, State):
        return odds.odds_for(state)
    return tavern_odds.odds_for(state) if isinstance(state, OneTurnEach) else None


def _act(state: AnyState, player: str, action: Action) -> Any:
    turn, seats = (turns, seating) if isinstance(state, State) else (tavern_turns, tavern_seating)
    match action:
        case Throw(faces):
            return turn.throw(state, player, faces)
        case Farm(faces):
            return turn.farm(state, player, faces)
        case Foul(code):
            return turn.foul(state, player, code)
        case Stand():
            return turn.stand(state, player)
        case Skip():
            return turn.skip(state, player)
        case Join(name, neighbour):
            return seats.join(state, name, neighbour)
        case Leave(name):
            return seats.leave(state, name)
        case Seats(names):
            return seats.change_seats(state, names)
        case Concede(name):
            return seats.concede(state, name)
    assert_never(action)
