"""The recorded twins of the camera and the shake sensor: a video, and a table of edges."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import cv2

from hw.columns import read_columns, seconds
from hw.devices import Edge, Frame, Picture, RecordingError

LEVELS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}


class RecordedCamera:
    """Plays a video. Without `times_s`, one for each frame, they follow from the video's rate."""

    def __init__(self, path: Path, times_s: Sequence[float] | None = None) -> None:
        from hw.video import Video  # The daemon plays no video, and is 20 MB smaller without the decoder.

        self._path, self._times_s = path, times_s
        self._video = Video(path)
        self._decoded = iter(self._video)
        self.frames, self.played = self._video.frames, 0

    def capture(self, timeout_s: float = 0) -> Frame | None:
        video, decoded = self._video, next(self._decoded, None)
        if decoded is None:
            return None
        if self._times_s is not None and self.played >= len(self._times_s):
            raise RecordingError(f"{self._path} has more frames than times. Copy the whole recording again.")
        t_s = self.played / video.fps if self._times_s is None else self._times_s[self.played]
        self.played += 1
        return Frame(t_s, video.small(decoded), lambda: video.full(decoded))

    def close(self) -> None:
        self._video.close()


class VideoWriter:
    def __init__(self, path: Path, size: tuple[int, int], fps: float) -> None:
        cv2.setLogLevel(0)
        with path.open("wb") as file:
            self._video = cv2.VideoWriter(_for_opencv(path, file), cv2.VideoWriter.fourcc(*"mp4v"), fps, size)
        if not self._video.isOpened():
            raise RecordingError(f"{path} cannot be written. Check the folder and the free space.")

    def write(self, picture: Picture) -> None:
        self._video.write(picture)

    def close(self) -> None:
        self._video.release()


def _for_opencv(path: Path, opened: BinaryIO) -> str:
    """Absolute, so that FFmpeg takes no name for an address. OpenCV crashes on one that is not Unicode."""
    name = str(path.absolute())
    return name if name.encode(errors="replace").decode() == name else f"/dev/fd/{opened.fileno()}"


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
