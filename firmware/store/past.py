"""Stored games with today's names put back in."""

import sqlite3
from datetime import datetime, tzinfo
from typing import Literal

from msgspec import Struct

import rules
from firmware.errors import BadInputError
from firmware.store.regulars import names_of
from firmware.store.results import Move, Outcome, read_moves, read_outcome
from firmware.table.snapshot import Buy
from rules.dice import Faces
from rules.notation import parse_action, write_name

_PAST_THE_LAST = 2**63 - 1


class Summary(Struct, frozen=True):
    """`ended` is ISO 8601, in the bar's zone. `horses` says who each was on."""

    game: int
    ended: str
    players: list[str]
    out: list[str]
    horses: list[str]
    buys: list[Buy]
    loser: str
    house: rules.House


class Page(Struct, frozen=True):
    """Newest first. Ask for the games `before` that id to get the next page; None on the last."""

    games: list[Summary]
    before: int | None


class Step(Struct, frozen=True):
    """`text` is the action as a transcript has it, and `calls` is what the referee said to it."""

    player: str
    kind: Literal["throw", "foul", "stand", "skip", "other"]
    kept: Faces
    thrown: Faces
    text: str
    calls: str
    picture: int | None


class Game(Struct, frozen=True):
    summary: Summary
    steps: list[Step]


def page(db: sqlite3.Connection, before: int | None, limit: int, zone: tzinfo | None) -> Page:
    rows = db.execute(
        "SELECT game, ended_at, outcome FROM results WHERE game < ? ORDER BY game DESC LIMIT ?",
        (_PAST_THE_LAST if before is None else before, limit + 1),
    ).fetchall()
    games = []
    for game, ended_at, stored in rows[:limit]:
        outcome = read_outcome(stored)
        games.append(_summary(game, ended_at, outcome, names_of(db, outcome.players), zone))
    return Page(games, games[-1].game if games and len(rows) > limit else None)


def whole_game(db: sqlite3.Connection, game: int, zone: tzinfo | None) -> Game:
    ended_at, outcome, moves, names = _load(db, game)
    steps = [step for move in moves if (step := _step(move, names))]
    return Game(_summary(game, ended_at, outcome, names, zone), steps)


def transcript(db: sqlite3.Connection, game: int) -> str:
    _, outcome, moves, names = _load(db, game)
    written = [write_name(name) for name in names]
    actions = (parse_action(move.line.format(*written)) for move in moves)
    first = None if outcome.first is None else names[outcome.first]
    return rules.write_transcript(names[: outcome.starters], first, outcome.house, actions)


def _load(db: sqlite3.Connection, game: int) -> tuple[float, Outcome, tuple[Move, ...], list[str]]:
    row = db.execute("SELECT ended_at, outcome, moves FROM results WHERE game = ?", (game,)).fetchone()
    if row is None:
        raise BadInputError(f"No finished game has the number {game}. Choose one from the history.")
    outcome = read_outcome(row[1])
    return row[0], outcome, read_moves(row[2]), names_of(db, outcome.players)


def _summary(game: int, ended_at: float, outcome: Outcome, names: list[str], zone: tzinfo | None) -> Summary:
    return Summary(
        game=game,
        ended=datetime.fromtimestamp(ended_at).astimezone(zone).isoformat(timespec="seconds"),
        players=names,
        out=[names[place] for place in outcome.out],
        horses=[names[place] for place in outcome.horses],
        buys=[Buy(names[place], for_whom, why) for place, for_whom, why in outcome.buys],
        loser=names[outcome.loser],
        house=outcome.house,
    )


def _step(move: Move, names: list[str]) -> Step | None:
    """A farm has no step of its own: it shows as the kept dice of the throw that follows."""
    player, text, calls = names[move.up], move.line.format(*names), move.calls.format(*names)
    match parse_action(move.line):
        case rules.Farm():
            return None
        case rules.Throw(faces):
            return Step(player, "throw", move.farm, faces, text, calls, move.picture)
        case rules.Foul():
            return Step(player, "foul", move.farm, (), text, calls, move.picture)
        case rules.Stand():
            return Step(player, "stand", (), (), text, calls, None)
        case rules.Skip():
            return Step(player, "skip", (), (), text, calls, None)
        case rules.Join(blank) | rules.Leave(blank) | rules.Concede(blank):
            player = blank.format(*names)
    return Step(player, "other", (), (), text, calls, None)
