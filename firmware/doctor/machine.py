"""The operating system, as far as the checks look at it."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

COMMAND_S = 30


def run_command(*command: str) -> str | None:
    """What it printed, whatever its status; None if it is missing, hangs or prints nothing."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=COMMAND_S)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.strip() or None


def _identity() -> tuple[int, set[int]] | None:
    return (os.geteuid(), {os.getegid(), *os.getgroups()}) if os.name == "posix" else None


@dataclass(frozen=True)
class Machine:
    """`identity` is this process's user and groups, on a system that has them."""

    root: Path = Path("/")
    run: Callable[..., str | None] = run_command
    now: Callable[[], float] = time.time
    free_bytes: Callable[[Path], int] = lambda path: shutil.disk_usage(path).free
    identity: tuple[int, set[int]] | None = _identity()

    def read(self, path: str | Path) -> str | None:
        try:
            return (self.root / path).read_text(encoding="utf-8", errors="replace").strip("\0\n ")
        except OSError:
            return None

    def unit(self, name: str) -> dict[str, str] | None:
        """What systemd knows of a unit, or None where systemd is not running."""
        said = self.run("systemctl", "show", name, "--property=LoadState,ActiveState,UnitFileState,NRestarts")
        return dict(line.partition("=")[::2] for line in said.splitlines()) if said else None


def log_command(lines: int, *, kiosk: bool = False) -> list[str]:
    # The kiosk runs in a login session, where the journal files its lines under no unit.
    source = "--identifier=dicecup-kiosk" if kiosk else "--unit=dicecup.service"
    return ["journalctl", source, f"--lines={lines}", "--output=short-iso", "--no-hostname", "--no-pager"]
