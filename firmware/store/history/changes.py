"""The audit trail and the chip ledger, read back with today's names."""

import sqlite3
from datetime import tzinfo
from typing import Any

import msgspec
from msgspec import Struct

from firmware.store.entries import is_time
from firmware.store.history import words
from firmware.store.history.nights import local_time
from firmware.store.regulars import names_of
from firmware.store.results import GARBLED, read_verdict
from firmware.table.results import Unfinished
from rules.words import listed

_DEEDS = {
    "abandoned": "Abandoned",
    "replaced": "Replaced by a new game",
    "resumed": "Taken up again",
    "undone": "Undone after it had ended",
    "corrected": "Corrected after it had ended",
    "renamed": "A player was renamed after it had ended",
    "rebuilt": "Its garbled result was worked out again",
    "regular_renamed": "A regular was renamed",
    "history_lost": "The record of earlier games was lost",
}
_SELECT = "SELECT at, what, game, CAST(was AS BLOB), ended_at, subject FROM changes WHERE what != 'returned'"


class Change(Struct, frozen=True):
    """`what` was done `at` that time, and `words` says so. `game` is 0 for what concerns no one game.

    `before` tells how the game stood until then, with these `players` and this `loser`, having `ended` then.
    """

    game: int
    at: str | None
    what: str
    words: str
    before: str = ""
    players: list[str] = []
    loser: str | None = None
    ended: str | None = None


class ChipLine(Struct, frozen=True):
    """`change` is above 0 for chips given. A balance that was carried over has no time."""

    line: int
    at: str | None
    player: int
    name: str
    change: int
    balance: int
    why: str


def of_games(db: sqlite3.Connection, first: int, before: int, zone: tzinfo | None) -> list[Change]:
    query = f"{_SELECT} AND what != 'regular_renamed' AND game >= ? AND game < ? ORDER BY game, id"
    return [_change(db, zone, *row) for row in db.execute(query, (first, before)).fetchall()]


def latest(db: sqlite3.Connection, limit: int, zone: tzinfo | None) -> list[Change]:
    rows = db.execute(f"{_SELECT} ORDER BY id DESC LIMIT ?", (limit,)).fetchall()
    return [_change(db, zone, *row) for row in rows]


def between(db: sqlite3.Connection, start: float, end: float, zone: tzinfo | None) -> list[Change]:
    """Those made in that time, and those made later to a game that had ended in it."""
    query = f"{_SELECT} AND (at >= ?1 AND at < ?2 OR ended_at >= ?1 AND ended_at < ?2) ORDER BY +id"
    return [_change(db, zone, *row) for row in db.execute(query, (start, end)).fetchall()]


def chips_between(db: sqlite3.Connection, start: float, end: float, zone: tzinfo | None) -> list[ChipLine]:
    return _chip_lines(db, "at >= ? AND at < ? ORDER BY at, id", (start, end), zone)


def chips_of(
    db: sqlite3.Connection, player: int | None, before: int, limit: int, zone: tzinfo | None
) -> list[ChipLine]:
    """Newest first. With no player, everybody's."""
    whose = "?1 IS NULL" if player is None else "player = ?1"
    return _chip_lines(db, f"{whose} AND id < ?2 ORDER BY id DESC LIMIT ?3", (player, before, limit), zone)


def _chip_lines(
    db: sqlite3.Connection, where: str, given: tuple[object, ...], zone: tzinfo | None
) -> list[ChipLine]:
    rows = db.execute(
        f"SELECT id, at, player, change, balance, why FROM chips WHERE {where}", given
    ).fetchall()
    players = sorted({row[2] for row in rows})
    names = dict(zip(players, names_of(db, players), strict=True))
    return [ChipLine(id, _when(at, zone), player, names[player], *rest) for id, at, player, *rest in rows]


def _change(
    db: sqlite3.Connection,
    zone: tzinfo | None,
    at: Any,
    what: str,
    game: int,
    was: Any,
    ended_at: Any,
    subject: Any,
) -> Change:
    names: list[str] = []
    before, loser = "", None
    try:
        if what in ("abandoned", "replaced", "resumed"):
            stopped = msgspec.json.decode(was, type=Unfinished)
            names = names_of(db, stopped.players)
            throws = words.counted(stopped.throws, "throw")
            before = f"Before: {listed(names)} had made {throws}. {stopped.standing.format(*names)}".strip()
        elif what in ("undone", "corrected", "renamed"):
            verdict = read_verdict(was)
            names = names_of(db, verdict.players)
            before = f"Before: {listed(names)} played. {words.purchases(verdict, names)}"
            loser = names[verdict.loser]
        elif what == "regular_renamed":
            names = names_of(db, [subject])
            before = f"{names[0]} was called {was.decode()}." if was else ""
    except GARBLED:
        before = "What it was before cannot be read."
    deed = f"{_DEEDS.get(what, 'Changed')}."
    return Change(game, _when(at, zone), what, deed, before, names, loser, _when(ended_at, zone))


def _when(stored: Any, zone: tzinfo | None) -> str | None:
    return local_time(stored, zone) if is_time(stored) else None
