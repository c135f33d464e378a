"""The settings file: strict for a technician at a shell, and never in the way of a game."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from firmware.errors import BadInputError
from firmware.files import NewerFormatError, aside, last_good, write_durably
from firmware.home import Home
from firmware.settings.keys import (
    PIN_HASH,
    PIN_HASHES,
    STAFF_PIN_HASH,
    checked_values,
    settings_from,
    values_of,
)
from firmware.settings.model import Settings
from firmware.settings.pin import hash_pin
from firmware.settings.text import parse_settings, write_settings


def read_settings(home: Home) -> Settings:
    """Changes nothing on disk. With no file the defaults apply; a damaged one is a `BadInputError`."""
    return read_settings_file(home.settings) or Settings()


def read_settings_file(path: Path) -> Settings | None:
    data = _read(path)
    return None if data is None else parse_settings(data, path)


def change_settings(home: Home, changes: Mapping[str, object]) -> Settings:
    """Saves the changes, or raises `BadInputError` and leaves the file as it was."""
    changes, old = checked_values(changes), _read(home.settings)
    settings = settings_from(changes) if old is None else parse_settings(old, home.settings, changes)
    try:
        _save(home.settings, write_settings(settings, old))
    except OSError as error:
        raise BadInputError(
            f"{home.settings} cannot be written: {error.strerror}. Check the card's space and permissions."
        ) from None
    return settings


class SettingsFile:
    """The daemon's settings, for any thread.

    A damaged file is kept aside and the last good copy is used; `notice` then tells people so. A change
    that cannot be saved applies all the same, and stays `unsaved` until a `refresh` can write it.
    """

    def __init__(self, home: Home) -> None:
        self.current = Settings()
        self.notice = ""
        self.unsaved = False
        self._path = home.settings
        self._lock = threading.RLock()
        self._seen: tuple[int, ...] | None = None
        self._sound: bytes | None = None
        self._damaged = False
        self._newer: NewerFormatError | None = None
        self._changes: dict[str, object] = {}
        self.refresh()
        if self._newer:
            raise self._newer

    def refresh(self) -> bool:
        """Takes up a change that another program made to the file. True if there is anything new."""
        with self._lock:
            before = self.current, self.notice, self.unsaved
            if (stamp := _stamp(self._path)) != self._seen:
                self._seen = stamp
                self._load()
            if self.unsaved and not self._newer:
                with suppress(OSError):
                    self._write()
            return before != (self.current, self.notice, self.unsaved)

    def update(self, changes: Mapping[str, object]) -> Settings:
        """Applies values by dotted key: all of them or, with a `BadInputError`, none."""
        changes = checked_values(changes)
        if hashes := changes.keys() & PIN_HASHES:
            raise BadInputError(f"{min(hashes)} cannot be set by hand. Choose a new PIN instead.")
        return self._apply(changes)

    def set_pin(self, pin: str | None) -> Settings:
        if pin and self.current.owner.accepts_staff(pin):
            raise BadInputError("That is the staff PIN. Choose another.")
        return self._apply({PIN_HASH: "" if pin is None else hash_pin(pin)})

    def set_staff_pin(self, pin: str | None) -> Settings:
        if pin and not self.current.owner.has_pin:
            raise BadInputError("Set the owner's PIN first, or anyone could remove the staff PIN.")
        if pin and self.current.owner.accepts(pin):
            raise BadInputError("That is the owner's PIN. Choose another.")
        return self._apply({STAFF_PIN_HASH: "" if pin is None else hash_pin(pin)})

    def _apply(self, changes: Mapping[str, object]) -> Settings:
        with self._lock:
            self.refresh()
            if self._newer:
                raise self._newer
            self.current = settings_from({**values_of(self.current), **changes})
            self._changes.update(changes)
            self.notice, self.unsaved = "", True
            self.refresh()
            return self.current

    def _load(self) -> None:
        self._newer, self._damaged = None, False
        try:
            self._adopt(self._path)
        except NewerFormatError as error:
            self._newer, self.notice = error, str(error)
        except BadInputError as error:
            self._damaged = self.unsaved = True
            with suppress(BadInputError):
                self._adopt(last_good(self._path))
            used = "the defaults" if self._sound is None else "the last good copy"
            self.notice = f"The settings file was damaged and is kept aside; using {used}. {error}"
        else:
            self.notice, self.unsaved = "", bool(self._changes)
            if self._sound is not None and not self.unsaved:
                _remember(self._path, self._sound)

    def _adopt(self, path: Path) -> None:
        data = _read(path)
        self.current = (
            settings_from(self._changes) if data is None else parse_settings(data, path, self._changes)
        )
        self._sound = data

    def _write(self) -> None:
        if self._damaged:
            # A copy, not a move: a power cut in between must not leave no file, which means the defaults.
            write_durably(aside(self._path), self._path.read_bytes())
            self._damaged = False
        data = write_settings(self.current, self._sound)
        _save(self._path, data)
        self._sound, self._seen = data, _stamp(self._path)
        self._changes, self.unsaved = {}, False


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None


def _save(path: Path, data: bytes) -> None:
    write_durably(path, data)
    _remember(path, data)


def _remember(path: Path, data: bytes) -> None:
    with suppress(OSError, BadInputError):
        if _read(last_good(path)) != data:
            write_durably(last_good(path), data)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        stat = path.stat()
    except OSError:
        return ()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size
