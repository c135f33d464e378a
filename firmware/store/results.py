"""Finished games as they were called, stored so that a later change to the rules cannot rewrite them.

Nothing here holds a name. A player is a place in `Outcome.players`, written `{0}`, `{1}` ... in text, so
renaming or forgetting a regular changes one row.
"""

import sqlite3
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

import rules
from firmware.table.record import Result
from rules.dice import Faces
from rules.notation import write_action
from rules.transcript import calls_of

SCHEMA = """
CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT, chips INTEGER NOT NULL DEFAULT 0);
CREATE TABLE results (
    game INTEGER PRIMARY KEY,
    ended_at REAL NOT NULL,
    outcome TEXT NOT NULL,
    moves TEXT NOT NULL
);
CREATE INDEX results_by_time ON results (ended_at);
CREATE TABLE tallies (
    player INTEGER PRIMARY KEY,
    games INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    five_aces INTEGER NOT NULL,
    last_game INTEGER NOT NULL
);
"""


class Move(Struct, frozen=True, array_like=True):
    """One action, as a line of a transcript, made while `up` had the dice and `farm` was set aside."""

    up: int
    line: str
    farm: Faces
    calls: str
    picture: int | None


class Outcome(Struct, frozen=True):
    """`players` are ids, of whom the first `starters` sat down at the start. Other players are places."""

    players: tuple[int, ...]
    starters: int
    first: int | None
    house: rules.House
    turns: tuple[tuple[int, str, int], ...]
    out: tuple[int, ...]
    left: tuple[int, ...]
    horses: tuple[int, ...]
    buys: tuple[tuple[int, str, str], ...]
    loser: int

    def five_aces(self, place: int) -> int:
        return sum(player == place and hand == rules.FIVE_ACES.code for player, hand, _ in self.turns)

    def scores(self) -> list[tuple[int, int, int]]:
        """Id, games lost and five aces thrown, for each player who saw the game through or got out."""
        return [
            (player, int(place == self.loser), self.five_aces(place))
            for place, player in enumerate(self.players)
            if place in self.out or place not in self.left
        ]


read_outcome = msgspec.json.Decoder(Outcome).decode
read_moves = msgspec.json.Decoder(tuple[Move, ...]).decode


def record(db: sqlite3.Connection, game: int, ended_at: float, result: Result) -> None:
    """Stores a finished game in place of any earlier result of it, within the caller's transaction."""
    outcome, moves = _refereed(result)
    withdraw(db, game)
    row = game, ended_at, msgspec.json.encode(outcome).decode(), msgspec.json.encode(moves).decode()
    db.execute("INSERT INTO results VALUES (?, ?, ?, ?)", row)
    tally(db, game, outcome, +1)


def withdraw(db: sqlite3.Connection, game: int) -> None:
    """Takes back the result, if there is one, of a game that an undo or a correction has reopened."""
    if row := db.execute("SELECT outcome FROM results WHERE game = ?", (game,)).fetchone():
        tally(db, game, read_outcome(row[0]), -1)
        db.execute("DELETE FROM results WHERE game = ?", (game,))


def tally(db: sqlite3.Connection, game: int, outcome: Outcome, sign: int) -> None:
    """Running totals, so that the regulars' standings cost the same after any number of games."""
    db.executemany(
        """INSERT INTO tallies VALUES (?, ?, ?, ?, ?) ON CONFLICT (player) DO UPDATE SET
        games = games + excluded.games, lost = lost + excluded.lost,
        five_aces = five_aces + excluded.five_aces, last_game = max(last_game, excluded.last_game)""",
        [(player, sign, sign * lost, sign * aces, game) for player, lost, aces in outcome.scores()],
    )


def _refereed(result: Result) -> tuple[Outcome, list[Move]]:
    players, first, house, actions = result.players, result.first, result.house, result.actions
    newcomers = _newcomers(action for action, _ in actions)
    starters = [name for name in players if name not in newcomers]
    blanks = {name: f"{{{place}}}" for place, name in enumerate(starters + newcomers)}
    places = {blank: place for place, blank in enumerate(blanks.values())}
    state = rules.start([blanks[name] for name in starters], None if first is None else blanks[first], house)
    moves = []
    for named, picture in actions:
        action, up, farm = _renamed(named, blanks), state.up or "", state.turn.farm
        state, events = rules.play(state, action)
        moves.append(Move(places[up], write_action(action), farm, calls_of(events), picture))
    if state.loser is None:
        raise ValueError("Only a finished game has a result.")
    outcome = Outcome(
        players=tuple(players[name] for name in blanks),
        starters=len(starters),
        first=None if first is None else places[blanks[first]],
        house=house,
        turns=tuple((places[turn.player], turn.hand.code, turn.shakes) for turn in state.turns),
        out=tuple(places[player] for player in state.out),
        left=tuple(places[player] for player in state.left),
        horses=tuple(places[player] for player in state.horses),
        buys=tuple((places[buy.buyer], buy.for_whom, buy.why) for buy in state.buys),
        loser=places[state.loser],
    )
    return outcome, moves


def _newcomers(actions: Iterable[rules.Action]) -> list[str]:
    """In the order that they joined. One who left first has only come back."""
    left, joined = set(), []
    for action in actions:
        if isinstance(action, rules.Leave):
            left.add(action.player)
        elif isinstance(action, rules.Join) and action.player not in left:
            joined.append(action.player)
    return joined


def _renamed(action: rules.Action, names: Mapping[str, str]) -> rules.Action:
    match action:
        case rules.Join(player, after):
            return rules.Join(names[player], names[after])
        case rules.Leave(player) | rules.Concede(player):
            return type(action)(names[player])
        case rules.Seats(players):
            return rules.Seats(tuple(names[player] for player in players))
    return action
