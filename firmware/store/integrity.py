"""Reads every entry and result of a journal, says what is wrong with them, and repairs what it can."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.store import audit, database, results
from firmware.store.entries import Rebuild, games_not_understood, rebuilt_result
from firmware.store.result_reader import ResultReader
from rules.words import listed

LOSS_TOLD_DAYS = 30

_GAMES_NAMED = 5
_LEDGER_TOTAL = "(SELECT coalesce(sum(change), 0) FROM chips WHERE player = players.id)"


def check_home(home: Home) -> list[str]:
    """As `check_journal`, with the running totals. A journal that is missing is a `BadInputError`."""
    database.require_not_lost(home)
    if database.is_missing(home.journal):
        return []
    if faults := check_journal(home.journal):
        return faults
    with closing(database.connect(home.journal)) as db:
        db.execute("BEGIN")
        return [] if _totals_agree(db) else ["The standings or the chips do not add up."]


def was_lost_lately(home: Home) -> bool:
    """Whether the journal has had to be begun afresh, or taken from its last good copy."""
    query = "SELECT 1 FROM changes WHERE game = 0 AND what IN ('history_lost', 'last_good_copy') AND at > ?"
    with closing(database.connect(home.journal)) as db:
        return db.execute(query, (time.time() - LOSS_TOLD_DAYS * 86400,)).fetchone() is not None


def check_journal(path: Path) -> list[str]:
    """A sentence for each kind of fault that play goes on with. A damaged file is a `BadInputError`."""
    database.check(path)
    with closing(database.connect(path)) as db:
        try:
            db.execute("BEGIN")
            entries, garbled = games_not_understood(db), _garbled_games(db)
        except sqlite3.Error as error:
            raise database.DamagedError(path, error) from None
    faults = {"An entry cannot be understood": entries, "The stored result is garbled": garbled}
    return [f"{fault} in {_games(games)}." for fault, games in faults.items() if games]


def repair(db: sqlite3.Connection, rebuild: Rebuild | None) -> dict[int, bool]:
    """Stores each garbled result anew if its entries allow. The garbled text goes to the audit trail."""
    # A result that has gone is repaired like one that is garbled throughout.
    db.execute("INSERT OR IGNORE INTO results SELECT game, '', '', '' FROM checksums")
    reader = ResultReader(db, rebuild)
    for game in _garbled_games(db):
        with suppress(BadInputError):
            ended_at, _, _ = reader.whole(game)
            if result := rebuilt_result(db, game, rebuild):
                query = "SELECT CAST(outcome || char(10) || moves AS BLOB) FROM results WHERE game = ?"
                audit.note(db, time.time(), "rebuilt", game, *db.execute(query, (game,)).fetchone())
                results.record(db, game, ended_at, result)
    results.tally_afresh(db)
    db.execute(f"UPDATE players SET chips = {_LEDGER_TOTAL}")
    return reader.garbled


def _garbled_games(db: sqlite3.Connection) -> list[int]:
    reader, garbled = ResultReader(db), []
    for (game,) in db.execute("SELECT game FROM results UNION SELECT game FROM checksums"):
        try:
            reader.whole(game)
        except BadInputError:
            garbled.append(game)
    return garbled


def _totals_agree(db: sqlite3.Connection) -> bool:
    counted = results.totals(outcome for _, outcome in results.sound_outcomes(db))
    stored = db.execute("SELECT player, games, lost, five_aces FROM tallies WHERE games != 0")
    wrong_balance = db.execute(f"SELECT 1 FROM players WHERE chips != {_LEDGER_TOTAL}").fetchone()
    return set(stored) == set(counted) and not wrong_balance


def _games(games: list[int]) -> str:
    more = [f"{len(games) - _GAMES_NAMED} more"] if len(games) > _GAMES_NAMED else []
    return f"game{'s' * (len(games) > 1)} {listed([*map(str, games[:_GAMES_NAMED]), *more])}"
