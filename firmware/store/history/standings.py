"""Who has bought least: tonight, and ever."""

import sqlite3
from datetime import date, tzinfo

from msgspec import Struct

from firmware.store.history.nights import span_of
from firmware.store.regulars import MATCHES, names_of, searchable
from firmware.store.result_reader import ResultReader
from firmware.store.results import read_outcome, totals
from firmware.table.players import HOUSE


class Standing(Struct, frozen=True):
    player: int
    name: str
    games: int
    lost: int
    five_aces: int
    chips: int


class Standings(Struct, frozen=True):
    """Best record first. `night` is the date of its evening, or empty for all time.

    The rows are some of `players` in all. `next` is the offset of the next page; None on the last.
    """

    night: str
    games: int
    rows: list[Standing]
    players: int
    next: int | None = None
    notices: list[str] = []


def for_night(reader: ResultReader, night: date, zone: tzinfo | None) -> Standings:
    outcomes = reader.between(*span_of(night, night, zone), read_outcome)
    rows = _ranked(reader.db, totals(outcomes))
    return Standings(night.isoformat(), len(outcomes), rows, len(rows), notices=reader.notices)


def for_regulars(db: sqlite3.Connection, search: str, offset: int, limit: int) -> Standings:
    """Paged by games played, most first. The unnamed are left out, since they differ from night to night."""
    who = f"name IS NOT NULL AND {MATCHES}" if search else f"name IS NOT NULL OR player = {HOUSE}"
    # Adding 0 makes a number of a garbled total.
    matching = f"FROM tallies LEFT JOIN players ON id = player WHERE games + 0 > 0 AND ({who})"
    given = {"search": searchable(db, search), "offset": offset, "limit": limit}
    page = db.execute(
        f"""SELECT player, games + 0, lost + 0, five_aces + 0 {matching}
        ORDER BY games DESC, player LIMIT :limit OFFSET :offset""",
        given,
    ).fetchall()
    (players,) = db.execute(f"SELECT count(*) {matching}", given).fetchone()
    # Every game has one loser, and counting the results would take longer as they pile up.
    (games,) = db.execute("SELECT coalesce(sum(lost), 0) FROM tallies").fetchone()
    return Standings(
        "", games, _ranked(db, page), players, offset + limit if offset + limit < players else None
    )


def _ranked(db: sqlite3.Connection, records: list[tuple[int, int, int, int]]) -> list[Standing]:
    chips = dict(db.execute("SELECT id, chips FROM players WHERE chips").fetchall())
    names = names_of(db, [player for player, *_ in records])
    rows = [
        Standing(player, name, games, lost, five_aces, chips.get(player, 0))
        for name, (player, games, lost, five_aces) in zip(names, records, strict=True)
    ]
    return sorted(rows, key=lambda row: (row.lost / row.games, -row.games, row.name))
