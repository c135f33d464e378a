"""The journal's SQLite file: its format, opening it, and telling a damaged one."""

import os
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from firmware.errors import BadInputError
from firmware.files import NewerFormatError, last_good, sync_folder
from firmware.home import Home
from firmware.store import schema

FORMAT = schema.FORMAT

_WAIT_S = 2.0


class DamagedError(BadInputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The journal {path} is damaged: {cause}. Start dicecup, which keeps it aside and goes on from "
            "the last good copy, or restore a backup."
        )


def connect(path: Path, write: bool = False) -> sqlite3.Connection:
    """Opens a journal that exists. Raises `BadInputError` if it is missing, damaged or newer."""
    if is_missing(path):
        raise BadInputError(f"There is no journal at {path}. Play a game first, or check DICECUP_HOME.")
    try:
        db = _open_to_read(path)
        if write:
            db.close()
            db = open_to_write(path, _WAIT_S)
    except sqlite3.Error as error:
        if is_damage(error):
            raise DamagedError(path, error) from None
        raise BadInputError(
            f"The journal {path} cannot be opened: {error}. Check its permissions and the card."
        ) from None
    return db


def is_missing(path: Path) -> bool:
    """As against out of reach."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def was_begun(home: Home) -> bool:
    """Whether this home has had a journal. The first release left no marker, only what goes with play."""
    signs = home.journal_marker, home.lock, last_good(home.journal), *companions(home.journal)
    return not all(map(is_missing, signs)) or any(home.evidence.glob("*.jpg"))


def require_not_lost(home: Home) -> None:
    if is_missing(home.journal) and was_begun(home):
        raise BadInputError(
            f"The journal {home.journal} has been deleted or lost. Restore a backup; or start dicecup, "
            "which goes on from the last good copy if there is one."
        )


def check(path: Path) -> None:
    """Reads the whole file, and raises `BadInputError` unless it is sound."""
    with closing(connect(path)) as db:
        try:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.Error as error:
            verdict = error
    if verdict != "ok":
        raise DamagedError(path, " ".join(str(verdict).split()))


def open_to_write(path: Path | None, wait_s: float) -> sqlite3.Connection:
    """Makes the journal if there is none, and brings an old one up to date. With no path it is in memory."""
    if path is not None and not path.exists():
        with closing(open_to_write(None, wait_s)) as blank:
            copy(blank, path)
    db = _connection(path or ":memory:", wait_s)
    try:
        # FULL, since under NORMAL a power cut can take back a commit. Deleted names are overwritten.
        db.executescript("PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")
        if path is None:
            db.executescript(schema.FORMAT_1)
        if _format_of(db) == 1:
            migration = schema.TO_FORMAT_2.format(schema="main") + schema.ADD_CHECKSUMS
            db.executescript(f"BEGIN IMMEDIATE; {migration}; COMMIT;")
    except sqlite3.Error:
        db.close()
        raise
    return db


def copy(db: sqlite3.Connection, to: Path) -> None:
    """All or nothing. Every row is read on the way, so a damaged journal is never copied."""
    to.parent.mkdir(parents=True, exist_ok=True)
    draft = to.with_name(f".{to.name}.draft")
    remove(draft)
    try:
        db.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        for stale in companions(to):
            stale.unlink(missing_ok=True)
        draft.replace(to)
    finally:
        remove(draft)
    sync_folder(to.parent)


def empty_log(db: sqlite3.Connection) -> None:
    """Clears old names out of the write-ahead log. Waiting for readers would hold up play."""
    (wait_ms,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.executescript(
        f"PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = {wait_ms};"
    )


def companions(path: Path) -> list[Path]:
    """SQLite's own files beside a database. They must never meet another database."""
    return [path.with_name(f"{path.name}-{suffix}") for suffix in ("wal", "shm", "journal")]


def remove(path: Path) -> None:
    for file in (path, *companions(path)):
        if file.exists():
            file.unlink()


def is_damage(error: Exception) -> bool:
    """As against a card that is full, read-only or busy. A plain error here is a table that has gone."""
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, DamagedError)
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _connection(name: Path | str, wait_s: float, *, uri: bool = False) -> sqlite3.Connection:
    db = sqlite3.connect(name, wait_s, uri=uri, check_same_thread=False)
    # One garbled letter in a name must not make the whole journal unreadable.
    db.text_factory = lambda stored: stored.decode(errors="replace")
    db.create_function("crc32", 1, zlib.crc32, deterministic=True)
    return db


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _open_to_read(path: Path) -> sqlite3.Connection:
    try:
        return _checked(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if is_damage(error):
            raise
    # Even a reader needs an index file beside the journal, which a full or read-only card cannot make.
    # Then nobody is writing either: with no locks, SQLite keeps that index in memory.
    log = companions(path)[0]
    if not is_missing(log) and log.stat().st_size:
        return _checked(path, "mode=ro&vfs=unix-none", locking="EXCLUSIVE")
    return _checked(path, "immutable=1")


def _checked(path: Path, how: str, locking: str = "NORMAL") -> sqlite3.Connection:
    db = _connection(f"{path.absolute().as_uri()}?{how}", _WAIT_S, uri=True)
    try:
        db.execute(f"PRAGMA locking_mode = {locking}")
        found = _format_of(db)
        if found > FORMAT:
            raise NewerFormatError(f"The journal {path}", found, FORMAT)
        if found < 1:
            raise DamagedError(path, "it is empty, or not a journal")
        if found == 1:
            db.executescript(f"PRAGMA temp_store = MEMORY; {schema.TO_FORMAT_2.format(schema='temp')}")
    except BaseException:
        db.close()
        raise
    return db
