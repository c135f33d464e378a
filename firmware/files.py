"""Files that survive being switched off at the wall."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from firmware.errors import BadInputError

DRAFT = ".draft"


class NewerFormatError(BadInputError):
    """A later dicecup wrote it. It is refused and left untouched."""

    def __init__(self, what: object, found: int, known: int) -> None:
        super().__init__(
            f"{what} is in format {found}, and this dicecup reads up to format {known}. "
            "It was left untouched. Upgrade dicecup."
        )


def write_durably(path: Path, data: bytes) -> None:
    with writing_durably(path) as file:
        file.write(data)


@contextmanager
def writing_durably(path: Path) -> Iterator[BinaryIO]:
    """After a power cut or an error the file is whole: either as it was, or all that was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(4)}{DRAFT}")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A rename is not on the card until its folder is. Windows cannot open a folder to sync it."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def last_good(path: Path) -> Path:
    return path.with_name(f"{path.name}.last-good")


def aside(path: Path, why: str = "damaged") -> Path:
    """A free name beside the file or folder, such as `settings.toml.damaged-1`."""
    names = (path.with_name(f"{path.name}.{why}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def keep_copy_aside(path: Path, *companions: Path) -> None:
    """For a damaged file that is to be mended in place. The companions' names go on from its own."""
    kept = aside(path)
    for file in (path, *companions):
        if file.exists():
            with (
                file.open("rb") as source,
                writing_durably(Path(f"{kept}{file.name[len(path.name) :]}")) as copy,
            ):
                shutil.copyfileobj(source, copy)


def keep_aside(path: Path) -> Path:
    """Moves a damaged file or folder out of the way, for the technician to look at."""
    kept = path.rename(aside(path))
    sync_folder(path.parent)
    return kept
