"""Reads the journal's entries back. One that cannot be understood is kept, and named."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import TypeGuard

import msgspec

from firmware.store.results import GARBLED
from firmware.table.entries import Began, Entry, Row
from firmware.table.results import Result, Unfinished

# Referees all the rows of one game, and raises `ValueError` or `LookupError` if they cannot be.
Rebuild = Callable[[Sequence[Row]], Result | Unfinished | None]

LAST_TIME = 2**36
PAST_THE_LAST = 2**63 - 1

read_entry = msgspec.json.Decoder(Entry).decode


def bodies_of(db: sqlite3.Connection, game: int) -> dict[int, bytes]:
    return dict(db.execute("SELECT id, CAST(body AS BLOB) FROM entries WHERE game = ?", (game,)))


def understood(game: int, bodies: Mapping[int, bytes]) -> list[Row]:
    rows = []
    for id in sorted(bodies):
        try:
            rows.append(Row(id, game, read_entry(bodies[id])))
        except GARBLED:
            continue
    return rows


def game_rows(db: sqlite3.Connection, game: int) -> list[Row]:
    """Those that can be understood."""
    return understood(game, bodies_of(db, game))


def games_not_understood(db: sqlite3.Connection, first: int = 0, before: int = PAST_THE_LAST) -> list[int]:
    """Those that have an entry which cannot be read."""
    query = "SELECT game, CAST(body AS BLOB) FROM entries WHERE game >= ? AND game < ?"
    games = set()
    for game, body in db.execute(query, (first, before)):
        try:
            read_entry(body)
        except GARBLED:
            games.add(game)
    return sorted(games)


def can_be_replayed(rows: Sequence[Row], rebuild: Rebuild | None) -> bool:
    if not rows or not isinstance(rows[0].entry, Began):
        return False
    try:
        if rebuild:
            rebuild(rows)
    except GARBLED:
        return False
    return True


def rebuilt_result(db: sqlite3.Connection, game: int, rebuild: Rebuild | None) -> Result | None:
    """None unless every entry of the game is understood, and they end in a loser."""
    bodies = bodies_of(db, game)
    rows = understood(game, bodies)
    if rebuild is None or len(rows) < len(bodies) or not can_be_replayed(rows, rebuild):
        return None
    result = rebuild(rows)
    return result if isinstance(result, Result) else None


def time_of(db: sqlite3.Connection, entry: int) -> float | None:
    found = db.execute("SELECT at FROM entries WHERE id = ?", (entry,)).fetchone()
    return found[0] if found and is_time(found[0]) else None


def is_time(stored: object) -> TypeGuard[float]:
    """SQLite keeps whatever is put in a column."""
    return isinstance(stored, float) and 0 <= stored < LAST_TIME
