"""The journal: each entry is on the card before it is shown, or else the display says "not saving"."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from firmware.errors import BadInputError
from firmware.files import keep_copy_aside
from firmware.home import Home
from firmware.store import audit, database, regulars
from firmware.store.entries import Rebuild
from firmware.store.entries import game_rows as game_rows
from firmware.store.last_good import LastGoodCopy
from firmware.store.opening import Opening, damaged, lost, open_journal
from firmware.table.entries import Row
from firmware.table.results import Result, Unfinished

_TEND_EVERY_S = 1.0
# Somebody else's write must not hold up a call: ours can wait for the next try.
_WAIT_S = 0.25
# More than the longest game, to be written again if the last good copy has to take over.
_REMEMBERED = 400
_FAILURES = OSError, sqlite3.Error, BadInputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Batch:
    """What goes into one transaction."""

    at: float
    rows: Sequence[Row]
    results: Mapping[int, Result | Unfinished | None]


class Journal:
    """With no path it lives in memory. Only a file from a newer version stops it from opening.

    While the card takes no writes, `unsaved` is set and the entries wait in memory. `notice` tells of a file
    that is damaged, gone or not wholly understood.
    """

    def __init__(self, path: Path | None, rebuild: Rebuild) -> None:
        found = Opening() if path is None else open_journal(path, rebuild)
        self.recent, self.regulars, self.last_id = found.recent, found.regulars, found.last_id
        self.notice = found.notice
        self.unsaved = False
        self._path = path
        self._copy = None if path is None else LastGoodCopy(path)
        self._db: sqlite3.Connection | None = None
        self._files: list[int | None] = []
        self._expected = path is not None and found.exists
        self._takeover, self._recovering = found.takeover, found.takeover is not None
        self._mended, self._ids_after = found.mended, found.ids_after
        self._history_lost, self._to_copy_aside = False, bool(found.mended)
        self._waiting: list[_Batch] = []
        self._names: dict[int, str | None] = {}
        self._written = deque([_Batch(found.at, found.recent, {})], maxlen=_REMEMBERED)
        self._tended_s: float | None = None
        self._data_version: object = None
        self._save()

    def enrol(self, name: str) -> int:
        """A new regular's id. The name is saved with the next entries."""
        player = max(self._ids_after or 0, *self.regulars, 0) + 1
        self.regulars[player] = self._names[player] = name
        return player

    def rename(self, player: int, name: str) -> None:
        self._set_name(player, regulars.checked_name(player, name, self.regulars))

    def forget(self, player: int) -> None:
        regulars.require_regular(player, self.regulars)
        self._set_name(player, None)

    def write(self, rows: Sequence[Row], game_results: Mapping[int, Result | Unfinished | None]) -> None:
        """A result of None withdraws that game's."""
        self.last_id = rows[-1].id
        self._waiting.append(_Batch(time.time(), rows, game_results))
        if not self.unsaved:
            self._save()

    def tend(self, t_s: float) -> bool:
        """Tries again to save, and keeps the last good copy fresh. True if the regulars have been changed."""
        if self._tended_s is not None and t_s - self._tended_s < _TEND_EVERY_S:
            return False
        self._tended_s = t_s
        if self._copy and self._copy.found_damage and not self._takeover and not self._is_deleted():
            self._found_damaged(self._copy)
        if self.unsaved or self._takeover or self._is_deleted():
            self._save()
        if self._copy and not self.unsaved:
            self._copy.tend(t_s)
        return self._reread_regulars()

    def close(self) -> None:
        if self.unsaved or self._is_deleted():
            self._save()
        if self._copy:
            self._copy.stop()
        self._disconnect()

    def _set_name(self, player: int, name: str | None) -> None:
        self.regulars[player] = self._names[player] = name
        self._save()
        if self._db:
            with suppress(sqlite3.Error):
                database.empty_log(self._db)

    def _reread_regulars(self) -> bool:
        if self._db is None or self._names:
            return False
        with suppress(sqlite3.Error):
            version = self._db.execute("PRAGMA data_version").fetchone()
            if version != self._data_version:
                self._data_version, known = version, self.regulars
                self.regulars = regulars.all_names(self._db)
                if self._copy:
                    self._copy.stale = True
                return known != self.regulars
        return False

    def _found_damaged(self, copy: LastGoodCopy) -> None:
        self._takeover, self._recovering = "copy" if copy.path.exists() else "afresh", True
        self.notice = damaged(self._takeover)

    def _save(self) -> None:
        try:
            self._commit()
        except _FAILURES as error:
            damage = database.is_damage(error)
            # The open connection is all that is left of a deleted file.
            if damage or not self._is_deleted():
                self._disconnect()
            if not self.unsaved:
                log.error("The journal is not saving: %s", error)
            self.unsaved = True
            # Not twice running, or a card that spoils every file would fill up with them.
            if self._copy and damage and not self._recovering:
                self._found_damaged(self._copy)
                self._save()
        else:
            if self.unsaved:
                log.info("The journal is saving again.")
            self.unsaved = self._recovering = False

    def _commit(self) -> None:
        if self._path and self._copy:
            self._put_in_place(self._path, self._copy)
        with self._db or self._connect() as db:
            if self._history_lost:
                audit.note(db, time.time(), "history_lost")
            db.executemany("UPDATE entries SET body = CAST(?2 AS TEXT) WHERE id = ?1", self._mended.items())
            for player, name in self._names.items():
                regulars.set_name(db, player, name, time.time())
            for batch in self._waiting:
                _insert(db, batch)
        if self._copy and (self._waiting or self._names):
            self._copy.stale = True
        self._written += self._waiting
        self._waiting, self._names, self._mended, self._history_lost = [], {}, {}, False

    def _put_in_place(self, path: Path, copy: LastGoodCopy) -> None:
        """Sees to it that the file at the path is the one to write to."""
        if self._db and self._is_deleted():
            copy.stop()
            copy.found_damage = False
            database.write_out_again(self._db, path, foreign=_inode(path) not in (None, self._files[0]))
            self._disconnect()
            self.notice = "The record of games was deleted during play. It has been written out again, whole."
        elif self._db is None and self._expected and not self._takeover and database.is_missing(path):
            self._takeover = "copy" if copy.path.exists() else "afresh"
            self.notice = lost(self._takeover)
        if self._takeover:
            self._disconnect()
            self._history_lost = not copy.take_over(sound=self._takeover == "copy")
            self._takeover, self._expected = None, False
            self._waiting[:0], self._names = self._written, dict(self.regulars)
            self._written.clear()

    def _connect(self) -> sqlite3.Connection:
        if self._path and self._to_copy_aside:
            keep_copy_aside(self._path, *database.companions(self._path)[:1])
            self._to_copy_aside = False
        if self._path and self._ids_after is not None:
            database.connect(self._path).close()
        self._db = db = database.open_to_write(self._path, _WAIT_S)
        self._data_version = None
        if self._path:
            self._files, self._expected = _inodes(self._path), True
            with suppress(OSError):
                Home(self._path.parent).journal_marker.touch()
        if self._ids_after is not None:
            self._join_up(db, self._ids_after)
        return db

    def _join_up(self, db: sqlite3.Connection, ids_after: int) -> None:
        """A journal that could not be read at the start can be now."""
        if self._waiting and db.execute("SELECT 1 FROM entries WHERE id > ?", (ids_after,)).fetchone():
            raise BadInputError("its entries have the numbers that were given to the new ones")
        known = regulars.all_names(db)
        for player, name in self._names.items():
            self._names[player] = name and regulars.unclaimed(name, player, known)
        self._ids_after, self.notice = None, ""

    def _is_deleted(self) -> bool:
        """Or replaced. SQLite would go on writing to a file that nobody can ever open again."""
        return self._db is not None and self._path is not None and _inodes(self._path) != self._files

    def _disconnect(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None


def _inodes(path: Path) -> list[int | None]:
    return [_inode(file) for file in (path, *database.companions(path)[:2])]


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _insert(db: sqlite3.Connection, batch: _Batch) -> None:
    """Harmless to repeat, since a commit that reported failure may have landed all the same."""
    inserted = db.executemany(
        "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)",
        [(row.id, row.game, batch.at, msgspec.json.encode(row.entry).decode()) for row in batch.rows],
    )
    if inserted.rowcount:
        for game, ending in batch.results.items():
            audit.set_ending(db, game, ending, batch.at, batch.rows)
