"""The ledger of drink chips, read back with today's names."""

import sqlite3
from datetime import tzinfo

from msgspec import Struct

from firmware.store.history.nights import stored_time
from firmware.store.regulars import names_of


class ChipLine(Struct, frozen=True):
    """`change` is above 0 for chips given. A balance that was carried over has no time."""

    line: int
    at: str | None
    player: int
    name: str
    change: int
    balance: int
    why: str


def between(db: sqlite3.Connection, start: float, end: float, zone: tzinfo | None) -> list[ChipLine]:
    return _lines(db, "at >= ? AND at < ? ORDER BY at, id", (start, end), zone)


def of_player(
    db: sqlite3.Connection, player: int | None, before: int, limit: int, zone: tzinfo | None
) -> list[ChipLine]:
    """Newest first. With no player, everybody's."""
    whose = "?1 IS NULL" if player is None else "player = ?1"
    return _lines(db, f"{whose} AND id < ?2 ORDER BY id DESC LIMIT ?3", (player, before, limit), zone)


def _lines(
    db: sqlite3.Connection, where: str, given: tuple[object, ...], zone: tzinfo | None
) -> list[ChipLine]:
    query = f"SELECT id, at, player, change, balance, why FROM chips WHERE {where}"
    rows = db.execute(query, given).fetchall()
    players = sorted({row[2] for row in rows})
    names = dict(zip(players, names_of(db, players), strict=True))
    return [
        ChipLine(id, stored_time(at, zone), player, names[player], *rest) for id, at, player, *rest in rows
    ]
