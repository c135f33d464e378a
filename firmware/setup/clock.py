"""Sets the system's clock, through the one unit that the installer lets the daemon start for it."""

import subprocess
from datetime import datetime

from firmware.errors import BadInputError

TIMEOUT_S = 60


def set_clock(when: datetime) -> None:
    if when.timestamp() < 0:
        raise BadInputError(f"The clock cannot be set to {when.year}. Check the year.")
    command = ["systemctl", "--no-ask-password", "start", f"dicecup-set-clock@{when.timestamp():.0f}.service"]
    try:
        subprocess.run(command, capture_output=True, timeout=TIMEOUT_S, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise BadInputError(
            "This machine does not let dicecup set its clock. On a table, have the installer run again."
        ) from error
