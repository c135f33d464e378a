"""Sets the system's clock."""

import subprocess
from contextlib import suppress
from datetime import datetime

from firmware.errors import BadInputError

_FAILURES = (OSError, subprocess.SubprocessError)


def set_clock(when: datetime) -> None:
    # systemd refuses while network time is on, network or no network.
    with suppress(*_FAILURES):
        _timedatectl("set-ntp", "false")
    try:
        _timedatectl("set-time", f"@{when.timestamp():.0f}")
    except _FAILURES as error:
        raise BadInputError(
            "This machine does not let dicecup set its clock. On a table, have the installer run again."
        ) from error
    finally:
        with suppress(*_FAILURES):
            _timedatectl("set-ntp", "true")


def _timedatectl(*words: str) -> None:
    subprocess.run(["timedatectl", "--no-ask-password", *words], capture_output=True, timeout=10, check=True)
