"""Keeps the daemon connected to a sound journal file, whatever happens to the one on the card."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from firmware.files import keep_aside, keep_copy_aside
from firmware.home import Home
from firmware.store import audit, database
from firmware.store.journal.last_good import LastGoodCopy
from firmware.store.journal.startup import Startup, damaged, lost

# Somebody else's write must not hold up a call: ours can wait for the next try.
_WAIT_S = 0.25


class InMemory:
    """Where a journal with no file is kept. Nothing can happen to it."""

    def __init__(self) -> None:
        self.db: sqlite3.Connection | None = None
        self.notice = ""
        # Set when an older file has taken over, which lacks the latest entries. The journal clears it.
        self.went_back = False

    def connect(self) -> sqlite3.Connection:
        self.db = self.db or database.open_to_write(None, _WAIT_S)
        return self.db

    def needs_attention(self) -> bool:
        """Whether `connect` has something to put right."""
        return False

    def saved(self, *, changed: bool) -> None:
        """After each commit, and when another program has written."""

    def failed(self, error: Exception) -> bool:
        """True if it is worth trying again at once."""
        return False

    def tend(self, t_s: float) -> None:
        """Every second, while nothing waits to be saved."""

    def close(self) -> None:
        self._disconnect()

    def _disconnect(self) -> None:
        if self.db is not None:
            self.db.close()
            self.db = None


class JournalFile(InMemory):
    def __init__(self, path: Path, found: Startup) -> None:
        super().__init__()
        self.notice = found.notice
        self._path, self._copy = path, LastGoodCopy(path)
        self._existed, self._takeover, self._mended = found.exists, found.takeover, found.mended
        self._recovering = found.takeover is not None
        self._copy_aside, self._loss_to_note = bool(found.mended), False
        self._inodes: list[int | None] = []

    def connect(self) -> sqlite3.Connection:
        if self.db and self._is_deleted():
            self._write_out_again(self.db)
        elif not self.db and self._existed and not self._takeover and database.is_missing(self._path):
            self._takeover = "copy" if self._copy.path.exists() else "afresh"
            self.notice = lost(self._takeover)
        if self._takeover:
            self._disconnect()
            self._copy.take_over(sound=self._takeover == "copy")
            self._takeover, self._existed = None, False
            self.went_back = self._loss_to_note = True
        return self.db or self._open()

    def needs_attention(self) -> bool:
        if self._copy.found_damage and not self._takeover and not self._is_deleted():
            self._found_damaged()
        return self._takeover is not None or self._is_deleted()

    def saved(self, *, changed: bool) -> None:
        self._recovering = False
        self._copy.stale |= changed

    def failed(self, error: Exception) -> bool:
        damage = database.is_damage(error)
        # The open connection is all that is left of a deleted file.
        if damage or not self._is_deleted():
            self._disconnect()
        # Not twice running, or a card that spoils every file would fill up with them.
        if damage and not self._recovering:
            self._found_damaged()
            return True
        return False

    def tend(self, t_s: float) -> None:
        self._copy.tend(t_s)

    def close(self) -> None:
        self._copy.finish()
        super().close()

    def _open(self) -> sqlite3.Connection:
        if self._copy_aside:
            keep_copy_aside(self._path, database.companions(self._path)[0])
            self._copy_aside = False
        if self._existed:
            # One that could not be read before may turn out to be from a newer version.
            database.connect(self._path).close()
        self.db = database.open_to_write(self._path, _WAIT_S)
        self._inodes, self._existed = self._inodes_now(), True
        with suppress(OSError):
            Home(self._path.parent).journal_marker.touch()
        with self.db as db:
            db.executemany("UPDATE entries SET body = CAST(?2 AS TEXT) WHERE id = ?1", self._mended.items())
            if self._loss_to_note:
                audit.note_loss(db, time.time())
        self._mended, self._loss_to_note = {}, False
        return self.db

    def _write_out_again(self, db: sqlite3.Connection) -> None:
        self._copy.stop()
        self._copy.found_damage = False
        if self._inodes_now()[0] not in (None, self._inodes[0]):
            keep_aside(self._path)
        database.copy(db, self._path)
        self._disconnect()
        self.notice = "The record of games was deleted during play. It has been written out again, whole."

    def _found_damaged(self) -> None:
        self._takeover, self._recovering = "copy" if self._copy.path.exists() else "afresh", True
        self.notice = damaged(self._takeover)

    def _is_deleted(self) -> bool:
        """Or replaced. SQLite would go on writing to a file that nobody can ever open again."""
        return self.db is not None and self._inodes_now() != self._inodes

    def _inodes_now(self) -> list[int | None]:
        return [_inode(file) for file in (self._path, *database.companions(self._path)[:2])]


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
