"""Finds a USB stick."""

import os
import shutil
from pathlib import Path

from firmware.errors import BadInputError

# Where the installer's udev rule mounts one, and then where desktops do.
PLACES = ("media/*", "media/*/*", "run/media/*/*", "Volumes/*")


def find_stick(root: Path = Path("/")) -> Path:
    """Of several partitions the largest, which is the one that its owner sees."""
    for place in PLACES:
        mounted = [path for path in sorted(root.glob(place)) if os.path.ismount(path) and path.name != "EFI"]
        if writable := [path for path in mounted if os.access(path, os.W_OK)]:
            return max(writable, key=lambda path: shutil.disk_usage(path).total)
    raise BadInputError(
        "No USB stick is plugged in. Plug one in (FAT or exFAT), count to five, and try again."
    )
