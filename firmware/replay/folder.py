"""A recording on disk. Only the video is needed: the other files add to it."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

import msgspec

from firmware.errors import BadInputError
from firmware.files import NewerFormatError
from firmware.table.commands import Command
from hw.columns import read_columns, seconds
from hw.devices import RecordingError
from rules import House, RulesError

FORMAT = 1
VIDEO, SENSOR, FRAMES = "video.mp4", "sensor.csv", "frames.csv"
COMMANDS, LABEL, RIG = "commands.jsonl", "recording.json", "rig"


class Label(msgspec.Struct):
    format: int
    house: str = ""


class Tap(msgspec.Struct, omit_defaults=True):
    """A command from the page or a press of a button, made before the frame at `t_s`."""

    t_s: float
    command: Command | None = None
    button: Literal["stand", "undo"] | None = None


@dataclass(frozen=True)
class Recording:
    """`taps` is None if people's commands were not recorded, and `times_s` if the frames' times were not."""

    folder: Path
    house: House
    times_s: list[float] | None
    taps: list[Tap] | None

    @classmethod
    def open(cls, folder: Path) -> "Recording":
        if not folder.is_dir():
            raise BadInputError(f"{folder} is not a folder. Give the one that holds {VIDEO}.")
        try:
            house = _read_house(folder / LABEL) if (folder / LABEL).exists() else House()
            times_s = _read_times(folder / FRAMES) if (folder / FRAMES).exists() else None
            taps = _read_taps(folder / COMMANDS) if (folder / COMMANDS).exists() else None
        except RecordingError as error:
            raise BadInputError(error) from error
        return cls(folder, house, times_s, taps)


def _read_house(path: Path) -> House:
    try:
        label = msgspec.json.decode(_read_text(path))
        if isinstance(label, dict) and isinstance(found := label.get("format"), int) and found > FORMAT:
            raise NewerFormatError(path.parent, found, FORMAT)
        return House.parse(msgspec.convert(label, Label).house)
    except (msgspec.DecodeError, RulesError) as error:
        raise BadInputError(f"{path} is damaged ({error}). Copy the recording again.") from error


def _read_times(path: Path) -> list[float]:
    rows = [(line, seconds(text, path, line)) for line, (text,) in read_columns(path, ("t_s",))]
    for (_, before_s), (line, t_s) in pairwise(rows):
        if t_s < before_s:
            raise BadInputError(
                f"{path}, line {line}: time goes backward. Put the rows in the frames' order."
            )
    return [t_s for _, t_s in rows]


def _read_taps(path: Path) -> list[Tap]:
    taps = []
    for line, text in enumerate(_read_text(path).split("\n"), 1):
        try:
            taps += [msgspec.json.decode(text, type=Tap)] if text.strip() else []
        except msgspec.DecodeError as error:
            raise BadInputError(f"{path}, line {line}: {error}. Mend or remove the line.") from error
    return taps


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise BadInputError(f"{path} cannot be read ({error}). Copy the recording again.") from error
