"""Finds a USB stick."""

import os
from pathlib import Path

from firmware.errors import BadInputError

# Where the installer's udev rule mounts one, and then where desktops do.
PLACES = ("media/*", "media/*/*", "run/media/*/*", "Volumes/*")


def find_stick(root: Path = Path("/")) -> Path:
    for place in PLACES:
        for folder in sorted(root.glob(place)):
            if os.path.ismount(folder) and os.access(folder, os.W_OK):
                return folder
    raise BadInputError(
        "No USB stick is plugged in. Plug one in (FAT or exFAT), count to five, and try again."
    )
