"""A zip file for whoever gives support: no names, no PIN, no history and no pictures of play."""

import io
import re
import sqlite3
import time
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from firmware.doctor.checks import run_checks
from firmware.doctor.context import Context
from firmware.doctor.machine import log_command
from firmware.doctor.status import status_of
from firmware.errors import BadInputError
from firmware.files import last_good, write_durably
from firmware.setup import Rigs
from firmware.store import database, regulars

LOG_LINES = 5000
NO_LOG = "There is no system log here.\n"


def bundle_name() -> str:
    return time.strftime("dicecup-support-%Y%m%d-%H%M%S.zip")


def save_bundle(context: Context, target: Path) -> None:
    if target.exists():
        raise BadInputError(f"{target} is already there. Give the bundle another name.")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in _contents(context).items():
            # With no date, since zip refuses that of a Pi whose clock says 1970.
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    try:
        write_durably(target, data.getvalue())
    except OSError as error:
        raise BadInputError(f"{target} was not written: {error.strerror}. Is it full or locked?") from error


def _contents(context: Context) -> dict[str, str | bytes]:
    home, machine = context.home, context.machine
    settings = context.settings.public()
    del settings["bar"]["name"], settings["sound"]["piper_voice"]
    try:
        status: object = status_of(home)
    except (BadInputError, sqlite3.Error) as error:
        status = {"error": str(error)}
    # An error in the settings may quote any line of them.
    findings = [
        msgspec.structs.replace(finding, detail="The file is not valid.")
        if (finding.check, finding.status) == ("settings", "fail")
        else finding
        for finding in run_checks(context)
    ]
    contents: dict[str, str | bytes] = {
        f"{name}.json": msgspec.json.format(msgspec.json.encode(value))
        for name, value in {"doctor": findings, "status": status, "settings": settings}.items()
    }
    contents["machine.txt"] = "\n".join(
        machine.read(path) or ""
        for path in ("proc/device-tree/model", "proc/sys/kernel/osrelease", "etc/os-release")
    )
    names = _names(context)
    for name, kiosk in (("daemon.log", False), ("kiosk.log", True)):
        contents[name] = _without(names, machine.run(*log_command(LOG_LINES, kiosk=kiosk)) or NO_LOG)
    if current := Rigs(home.rigs).current():
        contents |= {f"rig/{file.name}": file.read_bytes() for file in current.folder.iterdir()}
    return contents


def _names(context: Context) -> list[str]:
    names = [context.settings.bar.name]
    for path in (context.home.journal, last_good(context.home.journal)):
        with suppress(BadInputError, sqlite3.Error), closing(database.connect(path)) as db:
            names += [regular.name for regular in regulars.recent(db, limit=-1)]
    return names


def _without(names: list[str], log: str) -> str:
    """The daemon logs no names on purpose, but an error's message could hold one."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    if not longest_first:
        return log
    return re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", "[name]", log)
