"""The last good copy of the journal: kept fresh in the background, and put in place of a damaged one."""

import logging
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from firmware.errors import BadInputError
from firmware.files import aside, last_good, sync_folder
from firmware.store.database import companions, connect, copy, is_damage

# A minute between copies for each megabyte, to spare the card, but always one within a night.
_LEAST_WAIT_S, _MOST_WAIT_S = 60.0, 4 * 3600.0
_WAIT_S_PER_BYTE = 60 / 1e6
_AT_A_STOP_S = 2.0

log = logging.getLogger(__name__)


class LastGoodCopy:
    """Copying reads every row, so it also finds damage that play has not met: see `found_damage`."""

    def __init__(self, journal: Path) -> None:
        self.path = last_good(journal)
        self.stale = True
        self.found_damage = False
        self._journal = journal
        self._due_s: float | None = None
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()

    def tend(self, t_s: float) -> None:
        if self._due_s is None:
            self._due_s = t_s + self._wait_s()
        if t_s >= self._due_s and self._begin_if_stale():
            self._due_s = t_s + max(_LEAST_WAIT_S, self._wait_s())

    def finish(self) -> None:
        """Brings the copy up to date as the daemon stops, if that can be done quickly."""
        self._begin_if_stale()
        if self._thread:
            self._thread.join(_AT_A_STOP_S)
        self.stop()

    def stop(self) -> None:
        """Breaks off a copy that is under way. The one before it stays."""
        self._stopping.set()
        if self._thread:
            self._thread.join()
        self._stopping.clear()

    def take_over(self, *, sound: bool) -> None:
        """Keeps the journal aside and puts the copy in its place. A damaged copy goes aside too."""
        self.stop()
        self.found_damage = False
        _keep_aside(self._journal)
        if sound:
            try:
                with closing(connect(self.path)) as db:
                    copy(db, self._journal)
                return
            except (BadInputError, sqlite3.Error) as error:
                if not is_damage(error):
                    raise
        _keep_aside(self.path)

    def _begin_if_stale(self) -> bool:
        if not self.stale or (self._thread and self._thread.is_alive()):
            return False
        self.stale = False
        self._thread = threading.Thread(target=self._copy, name="last good copy", daemon=True)
        self._thread.start()
        return True

    def _wait_s(self) -> float:
        try:
            return min(_MOST_WAIT_S, self._journal.stat().st_size * _WAIT_S_PER_BYTE)
        except OSError:
            return 0.0

    def _copy(self) -> None:
        try:
            with closing(connect(self._journal)) as db:
                db.set_progress_handler(self._stopping.is_set, 100_000)
                copy(db, self.path)
        except (BadInputError, OSError, sqlite3.Error) as error:
            self.stale, self.found_damage = True, is_damage(error)
            if not self._stopping.is_set():
                log.warning("The journal could not be copied: %s", error)


def _keep_aside(database: Path) -> None:
    """With its write-ahead log, which may be all that is left of the last games."""
    kept = aside(database)
    for old, new in zip((database, *companions(database)), (kept, *companions(kept)), strict=True):
        if old.exists():
            old.rename(new)
    sync_folder(database.parent)
