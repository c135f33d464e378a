"""Reads every entry and result of a journal, and says what is wrong with them."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.store import audit, database, results
from firmware.store.entries import Rebuild, read_entry, rebuilt_result
from firmware.store.result_reader import ResultReader
from rules.words import listed

_NAMED = 5
_LOSS_TOLD_DAYS = 30


def check_home(home: Home) -> list[str]:
    """As `check_journal`, with any recent loss. A journal that is still missing is a `BadInputError`."""
    database.require_not_lost(home)
    if database.is_missing(home.journal):
        return []
    faults = check_journal(home.journal)
    with closing(database.connect(home.journal)) as db:
        query = "SELECT 1 FROM changes WHERE game = 0 AND what = 'history_lost' AND at > ?"
        if db.execute(query, (time.time() - _LOSS_TOLD_DAYS * 86400,)).fetchone():
            faults.append(f"The journal was lost and begun afresh in the last {_LOSS_TOLD_DAYS} days.")
    return faults


def check_journal(path: Path) -> list[str]:
    """A sentence for each kind of fault that play goes on with. A damaged file is a `BadInputError`."""
    database.check(path)
    with closing(database.connect(path)) as db:
        try:
            entries, garbled = _games_not_understood(db), _garbled_games(db)
        except sqlite3.Error as error:
            raise database.DamagedError(path, error) from None
    faults = {"An entry cannot be understood": entries, "The stored result is garbled": garbled}
    return [f"{fault} in {_games(games)}." for fault, games in faults.items() if games]


def repair(db: sqlite3.Connection, rebuild: Rebuild | None) -> dict[int, bool]:
    """Stores each garbled result anew if its entries allow. The garbled text goes to the audit trail."""
    reader = ResultReader(db, rebuild)
    for game in _garbled_games(db):
        with suppress(BadInputError):
            ended_at, _, _ = reader.whole(game)
            if result := rebuilt_result(db, game, rebuild):
                query = "SELECT CAST(outcome || char(10) || moves AS BLOB) FROM results WHERE game = ?"
                audit.note(db, time.time(), "rebuilt", game, *db.execute(query, (game,)).fetchone())
                results.record(db, game, ended_at, result)
    return reader.garbled


def _games_not_understood(db: sqlite3.Connection) -> list[int]:
    games = set()
    for game, body in db.execute("SELECT game, CAST(body AS BLOB) FROM entries"):
        try:
            read_entry(body)
        except results.GARBLED:
            games.add(game)
    return sorted(games)


def _garbled_games(db: sqlite3.Connection) -> list[int]:
    reader = ResultReader(db)
    for (game,) in db.execute("SELECT game FROM results"):
        with suppress(BadInputError):
            reader.whole(game)
    return sorted(reader.garbled)


def _games(games: list[int]) -> str:
    more = [f"{len(games) - _NAMED} more"] if len(games) > _NAMED else []
    return f"game{'s' * (len(games) > 1)} {listed([*map(str, games[:_NAMED]), *more])}"
