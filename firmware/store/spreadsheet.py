"""History as CSV: a row for each player of each game."""

import csv
import io
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo

from firmware.store.regulars import names_of
from firmware.store.results import Outcome, read_outcome
from firmware.store.standings import night_of

COLUMNS = ("game", "night", "ended", "player", "result", "out", "horses", "five_aces", "house_rules")

# Without it Excel takes the file for the system's code page and mangles accents.
_BOM = "\ufeff"
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_GAMES_A_CHUNK = 200


def header() -> str:
    return _BOM + _written([COLUMNS])


def chunk(db: sqlite3.Connection, after: int, zone: tzinfo | None) -> tuple[str, int]:
    """The rows of some games after that one, and the last game among them. No text at the end."""
    games = db.execute(
        "SELECT game, ended_at, outcome FROM results WHERE game > ? ORDER BY game LIMIT ?",
        (after, _GAMES_A_CHUNK),
    ).fetchall()
    rows = (row for game, at, outcome in games for row in _rows(db, game, at, read_outcome(outcome), zone))
    return _written(rows), games[-1][0] if games else after


def _rows(
    db: sqlite3.Connection, game: int, ended_at: float, outcome: Outcome, zone: tzinfo | None
) -> Iterator[tuple[object, ...]]:
    ended = f"{datetime.fromtimestamp(ended_at, zone):%Y-%m-%d %H:%M:%S}"
    for place, name in enumerate(names_of(db, outcome.players)):
        yield (
            game,
            night_of(ended_at, zone).isoformat(),
            ended,
            f"'{name}" if name.startswith(_FORMULA_STARTS) else name,
            _result(outcome, place),
            outcome.out.index(place) + 1 if place in outcome.out else "",
            outcome.horses.count(place),
            outcome.five_aces(place),
            str(outcome.house),
        )


def _result(outcome: Outcome, place: int) -> str:
    if place == outcome.loser:
        return "lost"
    if place in outcome.out:
        return "out"
    return "left" if place in outcome.left else "survived"


def _written(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
