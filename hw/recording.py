"""The recorded twins of the camera and the shake sensor: a video, and a table of edges."""

import csv
import math
import os
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from hw.devices import Edge, Frame, Picture, small_of

MOST_PIXELS = 7680 * 4320
LEVELS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}

# FFmpeg's own complaints would come before ours, and name no cure. It reads this once, at its first use.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class RecordingError(Exception):
    """Its message names the file, the cause and the cure."""


class RecordedCamera:
    """Plays a video. Without `times_s`, one for each frame, they follow from the video's rate."""

    def __init__(self, path: Path, times_s: Sequence[float] | None = None) -> None:
        self._path, self._times_s = path, times_s
        self._video = _open_video(path)
        self._fps = self._video.get(cv2.CAP_PROP_FPS)
        self.frames = max(0, round(self._video.get(cv2.CAP_PROP_FRAME_COUNT)))
        self.played = 0

    def capture(self, timeout_s: float = 0) -> Frame | None:
        found, decoded = self._video.read()
        if not found:
            self._require_whole()
            return None
        if self._times_s is not None and self.played >= len(self._times_s):
            raise RecordingError(f"{self._path} has more frames than times. Copy the whole recording again.")
        t_s = self.played / self._fps if self._times_s is None else self._times_s[self.played]
        self.played += 1
        picture = np.asarray(decoded, np.uint8)
        return Frame(t_s, small_of(picture), lambda: picture)

    def close(self) -> None:
        self._video.release()

    def _require_whole(self) -> None:
        # A trimmed MP4 counts frames that it does not show, and other kinds only estimate their number.
        missing_bytes = _mp4_missing_bytes(self._path)
        short = self.played < 0.75 * self.frames if missing_bytes is None else missing_bytes > 0
        if short or not self.played:
            raise RecordingError(
                f"{self._path} is cut off after {self.played} of its {self.frames} frames. Copy it again."
            )


def _open_video(path: Path) -> cv2.VideoCapture:
    cv2.setLogLevel(0)
    try:
        with path.open("rb") as file:
            if not path.stat().st_size:
                raise RecordingError(f"{path} is empty. Copy it again.")
            name = _for_opencv(path, file)
            if cv2.haveImageReader(name):
                raise RecordingError(f"{path} is a still picture, not a video. Give it a picture's ending.")
            # One thread: each further one holds its own decoded frames.
            video = cv2.VideoCapture(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    except OSError as error:
        raise RecordingError(f"{path}: {error.strerror}. Check the name.") from error
    if not video.isOpened() or not video.get(cv2.CAP_PROP_FPS) > 0:
        raise RecordingError(f"{path} is not a video, or is cut off. Copy it again, or save it as an MP4.")
    if video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        raise RecordingError(f"{path} is larger than 8K, which is the limit. Save it smaller.")
    return video


def _for_opencv(path: Path, opened: BinaryIO) -> str:
    """Absolute, so that FFmpeg takes no name for an address. OpenCV crashes on one that is not Unicode."""
    name = str(path.absolute())
    return name if name.encode(errors="replace").decode() == name else f"/dev/fd/{opened.fileno()}"


def _mp4_missing_bytes(path: Path) -> int | None:
    """How much longer the file's boxes say that it is, or None if it is no MP4."""
    size, end = path.stat().st_size, 0
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            return None
        while end + 8 <= size:
            file.seek(end)
            head = file.read(16)
            length = int.from_bytes(head[8:16] if head[:4] == b"\0\0\0\1" else head[:4])
            if length < 8 or not head[4:8].isalnum():
                return 0
            end += length
    return end - size


class VideoWriter:
    def __init__(self, path: Path, size: tuple[int, int], fps: float) -> None:
        with path.open("wb") as file:
            self._video = cv2.VideoWriter(_for_opencv(path, file), cv2.VideoWriter.fourcc(*"mp4v"), fps, size)
        if not self._video.isOpened():
            raise RecordingError(f"{path} cannot be written. Check the folder and the free space.")

    def write(self, picture: Picture) -> None:
        self._video.write(picture)

    def close(self) -> None:
        self._video.release()


class RecordedSensor:
    """Plays a table with the columns `t_s` and `level`."""

    def __init__(self, path: Path) -> None:
        edges = []
        for line, (t_s, level) in read_columns(path, ("t_s", "level")):
            if level.lower() not in LEVELS:
                raise RecordingError(f"{path}, line {line}: the level is {level!r}. It must be 0 or 1.")
            edges.append(Edge(seconds(t_s, path, line), LEVELS[level.lower()]))
        self._edges = sorted(edges, key=lambda edge: edge.t_s)
        self._given = 0

    def edges(self, until_s: float) -> list[Edge]:
        start, self._given = self._given, bisect_right(self._edges, until_s, self._given, key=lambda e: e.t_s)
        return self._edges[start : self._given]

    def close(self) -> None:
        pass


def read_columns(path: Path, names: tuple[str, ...]) -> list[tuple[int, list[str]]]:
    """Each row's line and its cells under those headings, in a table as a spreadsheet may have saved it."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except OSError as error:
        raise RecordingError(f"{path}: {error.strerror}. Copy the whole recording again.") from error
    except UnicodeDecodeError as error:
        raise RecordingError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    try:
        for delimiter in ",;\t|":
            rows = [
                [cell.strip() for cell in row]
                for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            ]
            for top, row in enumerate(rows):
                if set(names) <= set(headings := [cell.lower() for cell in row]):
                    return _cells(path, rows, top, headings, names)
    except csv.Error as error:
        raise RecordingError(f"{path} is not a table ({error}). Save it as CSV.") from error
    raise RecordingError(f"{path} has no heading row. Its first line should be: {','.join(names)}")


def _cells(
    path: Path, rows: list[list[str]], top: int, headings: list[str], names: tuple[str, ...]
) -> list[tuple[int, list[str]]]:
    columns, table = [headings.index(name) for name in names], []
    for line, row in enumerate(rows[top + 1 :], top + 2):
        if not any(row) or row == rows[top] or row[0].startswith("# "):
            continue
        if len(row) <= max(columns) or any(row[len(headings) :]):
            raise RecordingError(
                f"{path}, line {line}: there are {len(row)} cells under {len(headings)} headings. "
                "Mend or remove the line."
            )
        table.append((line, [row[column] for column in columns]))
    return table


def seconds(text: str, path: Path, line: int) -> float:
    try:
        # Where the semicolon parts the cells, the comma is the decimal mark.
        t_s = float(text.replace(",", "."))
    except ValueError:
        t_s = math.nan
    if not math.isfinite(t_s):
        raise RecordingError(f"{path}, line {line}: the time is {text!r}. Give seconds, such as 12.345.")
    return t_s
