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
from firmware.store import audit, database, regulars
from firmware.store.entries import Rebuild
from firmware.store.journal.file import InMemory, JournalFile
from firmware.store.journal.startup import Startup, open_journal
from firmware.table.entries import Row
from firmware.table.results import Result, Unfinished

_TEND_EVERY_S = 1.0
# More than the longest game, to be written again if the last good copy has to take over.
_REMEMBERED = 400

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
        found = Startup() if path is None else open_journal(path, rebuild)
        self.recent, self.regulars, self.last_id = found.recent, found.regulars, found.last_id
        self.unsaved = False
        self._file = InMemory() if path is None else JournalFile(path, found)
        self._ids_after = found.ids_after
        self._waiting: list[_Batch] = []
        self._names: dict[int, str | None] = {}
        self._written = deque([_Batch(found.at, found.recent, {})], maxlen=_REMEMBERED)
        self._tended_s: float | None = None
        self._regulars_read: object = None
        self._save()

    @property
    def notice(self) -> str:
        return self._file.notice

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
        if self._file.needs_attention() or self.unsaved:
            self._save()
        if not self.unsaved:
            self._file.tend(t_s)
        return self._reread_regulars()

    def close(self) -> None:
        if self._file.needs_attention() or self.unsaved:
            self._save()
        self._file.close()

    def _set_name(self, player: int, name: str | None) -> None:
        self.regulars[player] = self._names[player] = name
        self._save()
        if self._file.db:
            with suppress(sqlite3.Error):
                database.empty_log(self._file.db)

    def _reread_regulars(self) -> bool:
        """The command line may have renamed one."""
        if (db := self._file.db) is None or self._names:
            return False
        with suppress(sqlite3.Error):
            if (version := (db, db.execute("PRAGMA data_version").fetchone())) != self._regulars_read:
                self._regulars_read, known = version, self.regulars
                self.regulars = regulars.all_names(db)
                self._file.saved(changed=True)
                return known != self.regulars
        return False

    def _save(self) -> None:
        try:
            self._commit()
        except (OSError, sqlite3.Error, BadInputError) as error:
            if not self.unsaved:
                log.error("The journal is not saving: %s", error)
            self.unsaved = True
            if self._file.failed(error):
                self._save()
        else:
            if self.unsaved:
                log.info("The journal is saving again.")
            self.unsaved = False

    def _commit(self) -> None:
        with self._file.connect() as db:
            if self._file.went_back:
                self._waiting[:0], self._names = self._written, dict(self.regulars)
                self._written.clear()
                self._file.went_back = False
            if self._ids_after is not None:
                self._join_up(db, self._ids_after)
            for player, name in self._names.items():
                regulars.set_name(db, player, name, time.time())
            for batch in self._waiting:
                _insert(db, batch)
        self._file.saved(changed=bool(self._waiting or self._names))
        self._written += self._waiting
        self._waiting, self._names = [], {}

    def _join_up(self, db: sqlite3.Connection, ids_after: int) -> None:
        """A journal that could not be read at the start can be now."""
        (last_id,) = db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()
        if last_id > ids_after and self.last_id > ids_after:
            raise BadInputError("its entries have the numbers that were given to the new ones")
        known = regulars.all_names(db)
        for player, name in self._names.items():
            self._names[player] = name and regulars.unclaimed(name, player, known)
        self.last_id, self._ids_after, self._file.notice = max(self.last_id, last_id), None, ""


def _insert(db: sqlite3.Connection, batch: _Batch) -> None:
    """Harmless to repeat, since a commit that reported failure may have landed all the same."""
    inserted = db.executemany(
        "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)",
        [(row.id, row.game, batch.at, msgspec.json.encode(row.entry).decode()) for row in batch.rows],
    )
    if inserted.rowcount:
        for game, ending in batch.results.items():
            audit.set_ending(db, game, ending, batch.at, batch.rows)
