"""The journal: each entry is on the card before it is shown, or else the display says "not saving"."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from firmware.errors import BadInputError
from firmware.files import NewerFormatError
from firmware.store import results
from firmware.store.database import connect, is_damage, open_to_write
from firmware.store.spare import Spare
from firmware.table.entries import Began, Entry, Row
from firmware.table.game import Game
from firmware.table.log import Log
from firmware.table.record import Result

_TEND_EVERY_S = 1.0
# Somebody else's write must not hold up a call: ours can wait for the next try.
_WAIT_S = 0.25
# More than the longest game, to be written again if the last good copy has to take over.
_REMEMBERED = 400

_decode = msgspec.json.Decoder(Entry).decode
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Batch:
    """What goes into one transaction."""

    at: float
    rows: Sequence[Row]
    results: Mapping[int, Result | None]


class Journal:
    """With no path it lives in memory. Only a file from a newer version stops it from opening.

    While the card takes no writes, `unsaved` is set and the entries wait in memory. `notice` tells of a
    damaged file, which is also one whose open game cannot be refereed: SQLite cannot tell a garbled value
    from a sound one.
    """

    def __init__(self, path: Path | None) -> None:
        self.recent: list[Row] = []
        self.regulars: dict[int, str | None] = {}
        self.last_id = 0
        self.unsaved = False
        self.notice = ""
        self._path = path
        self._spare = None if path is None else Spare(path)
        self._db: sqlite3.Connection | None = None
        self._damaged = self._recovering = self._spare_is_sound = False
        self._waiting: list[_Batch] = []
        self._enrolled: list[int] = []
        self._written: deque[_Batch] = deque(maxlen=_REMEMBERED)
        self._tended_s: float | None = None
        self._data_version: object = None
        if path and self._spare and (path.exists() or self._spare.path.exists()) and not self._load(path):
            self._found_damaged(copied=self._load(self._spare.path))
        self._save()

    def enrol(self, name: str) -> int:
        """A new regular's id. The name is saved with the next entries."""
        player = max(self.regulars, default=0) + 1
        self.regulars[player] = name
        self._enrolled.append(player)
        return player

    def write(self, rows: Sequence[Row], game_results: Mapping[int, Result | None]) -> None:
        self.last_id = rows[-1].id
        self._waiting.append(_Batch(time.time(), rows, game_results))
        if not self.unsaved:
            self._save()

    def tend(self, t_s: float) -> bool:
        """Tries again to save, and keeps the spare fresh. True if the regulars have been changed."""
        if self._tended_s is not None and t_s - self._tended_s < _TEND_EVERY_S:
            return False
        self._tended_s = t_s
        if self._spare and self._spare.found_damage and not self._damaged:
            self._found_damaged(copied=self._spare.path.exists())
        if self.unsaved or self._damaged:
            self._save()
        if self._spare and not self.unsaved:
            self._spare.tend(t_s)
        return self._reread_regulars()

    def _reread_regulars(self) -> bool:
        if self._db is None or self._enrolled:
            return False
        with suppress(sqlite3.Error):
            version = self._db.execute("PRAGMA data_version").fetchone()
            if version != self._data_version:
                self._data_version, known = version, self.regulars
                self.regulars = _regulars(self._db)
                if self._spare:
                    self._spare.stale = True
                return known != self.regulars
        return False

    def close(self) -> None:
        if self.unsaved:
            self._save()
        if self._spare:
            self._spare.stop()
        self._disconnect()

    def _load(self, path: Path) -> bool:
        try:
            with closing(connect(path)) as db:
                recent, regulars = recent_rows(db), _regulars(db)
                if steps := Log(recent).steps():
                    Game(steps, {})
                last_id, at = db.execute("SELECT id, at FROM entries ORDER BY id DESC").fetchone() or (0, 0.0)
        except NewerFormatError:
            raise
        except (BadInputError, sqlite3.Error, ValueError, TypeError, LookupError) as error:
            log.error("%s cannot be read: %s", path, error)
            return False
        self.recent, self.regulars, self.last_id = recent, regulars, last_id
        self._written.append(_Batch(at, recent, {}))
        return True

    def _found_damaged(self, *, copied: bool) -> None:
        self._damaged, self._recovering, self._spare_is_sound = True, True, copied
        since = "Play goes on from the last good copy" if copied else "History starts afresh"
        self.notice = f"The record of games was damaged and is kept aside. {since}."

    def _save(self) -> None:
        try:
            self._commit()
        except (OSError, sqlite3.Error, BadInputError, msgspec.DecodeError) as error:
            self._disconnect()
            if not self.unsaved:
                log.error("The journal is not saving: %s", error)
            self.unsaved = True
            damage = is_damage(error) or isinstance(error, msgspec.DecodeError)
            # Not twice running, or a card that spoils every file would fill up with them.
            if self._spare and damage and not self._recovering:
                self._found_damaged(copied=self._spare.path.exists())
                self._save()
        else:
            if self.unsaved:
                log.info("The journal is saving again.")
            self.unsaved = self._recovering = False

    def _commit(self) -> None:
        if self._damaged and self._spare:
            self._disconnect()
            self._spare.take_over(sound=self._spare_is_sound)
            self._damaged = False
            self._waiting[:0], self._enrolled = self._written, list(self.regulars)
            self._written.clear()
        if self._db is None:
            self._db, self._data_version = open_to_write(self._path, _WAIT_S), None
        with self._db as db:
            db.executemany(
                "INSERT INTO players (id, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name",
                [(player, self.regulars[player]) for player in self._enrolled],
            )
            for batch in self._waiting:
                _insert(db, batch)
        if self._waiting and self._spare:
            self._spare.stale = True
        self._written += self._waiting
        self._waiting, self._enrolled = [], []

    def _disconnect(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None


def recent_rows(db: sqlite3.Connection) -> list[Row]:
    """Of the newest game and the one that it followed."""
    (newest,) = db.execute("SELECT coalesce(max(game), 0) FROM entries").fetchone()
    rows = game_rows(db, newest)
    if newest and not isinstance(rows[0].entry, Began):
        raise ValueError(f"game {newest} has lost its beginning")
    if rows and isinstance(began := rows[0].entry, Began) and began.previous:
        earlier = game_rows(db, began.previous)
        if earlier and isinstance(earlier[0].entry, Began):
            rows += earlier
    return sorted(rows, key=lambda row: row.id)


def game_rows(db: sqlite3.Connection, game: int) -> list[Row]:
    found = db.execute("SELECT id, body FROM entries WHERE game = ? ORDER BY id", (game,))
    return [Row(id, game, _decode(body)) for id, body in found]


def _regulars(db: sqlite3.Connection) -> dict[int, str | None]:
    return dict(db.execute("SELECT id, name FROM players"))


def _insert(db: sqlite3.Connection, batch: _Batch) -> None:
    """Harmless to repeat, since a commit that reported failure may have landed all the same."""
    db.executemany(
        "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)",
        [(row.id, row.game, batch.at, msgspec.json.encode(row.entry).decode()) for row in batch.rows],
    )
    for game, result in batch.results.items():
        if result is None:
            results.withdraw(db, game)
        else:
            results.record(db, game, batch.at, result)
