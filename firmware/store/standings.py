"""Who has bought least: tonight, and ever."""

import sqlite3
from collections import Counter
from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct

from firmware.store.regulars import names_of
from firmware.store.results import read_outcome
from firmware.table.players import HOUSE

NIGHT_ENDS = time(6)


class Standing(Struct, frozen=True):
    player: int
    name: str
    games: int
    lost: int
    five_aces: int
    chips: int


class Standings(Struct, frozen=True):
    """Best record first. `night` is the date of its evening, or empty for all time."""

    night: str
    games: int
    rows: list[Standing]


def night_of(moment: float, zone: tzinfo | None) -> date:
    """Until 6 a.m. on the bar's clock it is still last night."""
    local = datetime.fromtimestamp(moment, zone)
    return local.date() - timedelta(days=local.time() < NIGHT_ENDS)


def for_night(db: sqlite3.Connection, night: date, zone: tzinfo | None) -> Standings:
    span = [datetime.combine(night + timedelta(days), NIGHT_ENDS, zone).timestamp() for days in (0, 1)]
    rows = db.execute("SELECT outcome FROM results WHERE ended_at >= ? AND ended_at < ?", span).fetchall()
    games, losses, five_aces = Counter[int](), Counter[int](), Counter[int]()
    for (outcome,) in rows:
        for player, lost, aces in read_outcome(outcome).scores():
            games[player] += 1
            losses[player] += lost
            five_aces[player] += aces
    totals = [(player, games[player], losses[player], five_aces[player]) for player in games]
    return Standings(night.isoformat(), len(rows), _ranked(db, totals))


def for_regulars(db: sqlite3.Connection, limit: int) -> Standings:
    """Of those who have played most. The unnamed are left out, since they differ from night to night."""
    totals = db.execute(
        """SELECT player, games, lost, five_aces FROM tallies LEFT JOIN players ON id = player
        WHERE games > 0 AND (name IS NOT NULL OR player = ?) ORDER BY games DESC, player LIMIT ?""",
        (HOUSE, limit),
    ).fetchall()
    # Every game has one loser, and counting the results would take longer as they pile up.
    (games,) = db.execute("SELECT coalesce(sum(lost), 0) FROM tallies").fetchone()
    return Standings("", games, _ranked(db, totals))


def _ranked(db: sqlite3.Connection, totals: list[tuple[int, int, int, int]]) -> list[Standing]:
    chips = dict(db.execute("SELECT id, chips FROM players WHERE chips").fetchall())
    names = names_of(db, [player for player, *_ in totals])
    rows = [
        Standing(player, name, games, lost, five_aces, chips.get(player, 0))
        for name, (player, games, lost, five_aces) in zip(names, totals, strict=True)
    ]
    return sorted(rows, key=lambda row: (row.lost / row.games, -row.games, row.name))
