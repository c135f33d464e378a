"""One zip file with everything that cannot be made again: settings, calibrations and the journal."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import msgspec

from firmware.errors import BadInputError
from firmware.files import NewerFormatError, aside, last_good, sync_folder, writing_durably
from firmware.home import Home
from firmware.settings import read_settings
from firmware.store import database

FORMAT = 1

_MANIFEST = "dicecup-backup.json"


class _Manifest(msgspec.Struct):
    """Zip has no checksum on its own list of files, so here is a second list."""

    version: int
    files: tuple[str, ...] = ()


def back_up(home: Home, target: Path) -> list[str]:
    """Safe while the daemon plays. Returns the names of what went in."""
    if target.exists():
        raise BadInputError(f"{target} is already there. Give the backup another name.")
    if not (parts := [part.name for part in _parts(home) if part.exists()]):
        raise BadInputError(f"There is nothing to back up in {home.root}. Is DICECUP_HOME right?")
    # A backup that could not be restored would be worse than none.
    read_settings(home)
    try:
        with writing_durably(target) as file, _archive(file) as archive:
            for path in (home.settings, *sorted(home.rigs.rglob("*"))):
                if path.is_file():
                    archive.write(path, path.relative_to(home.root))
            if home.journal.exists():
                _add_journal(archive, home.journal, target.parent)
            archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, tuple(archive.namelist()))))
    except (OSError, sqlite3.Error) as error:
        raise BadInputError(f"{target} was not written: {error}. Check the space and permissions.") from None
    return parts


def restore(home: Home, source: Path) -> Path | None:
    """Checks the whole backup before it changes anything. Returns where what it replaced is kept.

    No daemon may be running on the home.
    """
    try:
        home.root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".restoring-", dir=home.root) as scratch:
            unpacked = Home(Path(scratch))
            _unpack(source, unpacked)
            _check(source, unpacked)
            return _swap(home, unpacked)
    except OSError as error:
        raise BadInputError(
            f"{source} was not restored: {error}. Check its name and the free space."
        ) from None


def _parts(home: Home) -> tuple[Path, ...]:
    return home.settings, home.rigs, home.journal


def _archive(file: BinaryIO) -> zipfile.ZipFile:
    # A Pi with no clock battery dates its files 1970, which zip cannot hold.
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)


def _add_journal(archive: zipfile.ZipFile, journal: Path, scratch_in: Path) -> None:
    # Not in /tmp, which on a Pi may be memory.
    with tempfile.TemporaryDirectory(prefix=".backing-up-", dir=scratch_in) as scratch:
        copy = Path(scratch, journal.name)
        with closing(database.connect(journal)) as db:
            try:
                database.copy(db, copy)
            except sqlite3.Error as error:
                raise database.DamagedError(journal, error) if database.is_damage(error) else error from None
        archive.write(copy, journal.name)


def _unpack(source: Path, into: Home) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.version > FORMAT:
                raise NewerFormatError(source, manifest.version, FORMAT)
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(into.root).free:
                raise BadInputError(f"There is no room to unpack {source}. Free some space on the card.")
            archive.extractall(into.root, manifest.files)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, msgspec.DecodeError):
        raise BadInputError(
            f"{source} is not a whole backup. Give a file made by `dicecup backup`."
        ) from None
    # Files sync as folders do, and all must be on the card before the old ones make way.
    for path in into.root.rglob("*"):
        sync_folder(path)


def _check(source: Path, unpacked: Home) -> None:
    if not any(part.exists() for part in _parts(unpacked)):
        raise BadInputError(f"{source} holds nothing to restore. Give a file made by `dicecup backup`.")
    try:
        read_settings(unpacked)
        if unpacked.journal.exists():
            database.check(unpacked.journal)
    except BadInputError as error:
        raise BadInputError(
            f"Nothing was restored. {error}".replace(str(unpacked.root), str(source))
        ) from None


def _swap(home: Home, unpacked: Home) -> Path | None:
    # The old last-good copies and write-ahead log go too, or they would be taken for the new files'.
    journals = home.journal, last_good(home.journal)
    logs = [log for journal in journals for log in database.companions(journal)]
    old = [*_parts(home), last_good(home.settings), last_good(home.journal), *logs]
    replaced = [path for path in old if path.exists()]
    kept = aside(home.root / "before", "restore") if replaced else None
    if kept:
        kept.mkdir()
        for path in replaced:
            path.rename(kept / path.name)
    # Pictures are found by the throw's number, which means another throw in another journal.
    shutil.rmtree(home.evidence, ignore_errors=True)
    for new, place in zip(_parts(unpacked), _parts(home), strict=True):
        if new.exists():
            new.rename(place)
    sync_folder(home.root)
    return kept
