"""One daemon to a home. The lock is on the folder itself, so it works on a full or read-only card."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.settings import Settings, read_settings

_TRIES, _PAUSE_S = 5, 0.02


@contextmanager
def holding(home: Home) -> Iterator[None]:
    """Raises `BadInputError` if another program holds the home. The lock ends with its process."""
    with suppress(OSError):
        home.root.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # Whoever only asks for the port holds the lock for an instant.
        for _ in range(_TRIES):
            if _take(home, stack):
                break
            time.sleep(_PAUSE_S)
        else:
            raise BadInputError(
                f"dicecup is already running on {home.root}. Stop it first (sudo systemctl stop dicecup), "
                "or give this one a folder of its own in DICECUP_HOME."
            )
        with suppress(OSError):
            home.lock.unlink()
        yield


def announce_port(home: Home, port: int) -> None:
    with suppress(OSError):
        home.lock.write_text(f"{port}\n", encoding="utf-8")


def running_port(home: Home) -> int | None:
    """The port of the daemon that holds this home, or None if none does."""
    with ExitStack() as stack:
        if _take(home, stack):
            return None
    with suppress(OSError, ValueError):
        return int(home.lock.read_text(encoding="utf-8"))
    with suppress(BadInputError):
        return read_settings(home).display.port
    return Settings().display.port


def _take(home: Home, stack: ExitStack) -> bool:
    # Windows cannot lock a folder. There the port refuses a second daemon.
    if sys.platform != "win32" and home.root.is_dir():
        import fcntl

        try:
            folder = os.open(home.root, os.O_RDONLY)
        except OSError as error:
            raise BadInputError(f"{home.root} cannot be opened: {error.strerror}. Check its owner.") from None
        stack.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
