"""Plays a recording in place of the camera and the shake sensor: a video, and a table of edges."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from hw.csv_table import read_columns, seconds
from hw.devices import Edge, Frame, Picture, RecordingError

KEY_EVERY_FRAMES = 15
LEVELS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}


class RecordedCamera:
    """Plays a video. Without `times_s`, one for each frame, each has the video's own time."""

    def __init__(self, path: Path, times_s: Sequence[float] | None = None) -> None:
        from hw.video import Video  # The daemon plays no video, and is 20 MB smaller without the decoder.

        self._path, self._times_s = path, times_s
        self._video = Video(path)
        self._decoded = self._video.timed()
        self.frames, self.played = self._video.frames, 0

    def capture(self, timeout_s: float = 0) -> Frame | None:
        video, (own_s, decoded) = self._video, next(self._decoded, (0.0, None))
        if decoded is None:
            return None
        if self._times_s is not None and self.played >= len(self._times_s):
            raise RecordingError(f"{self._path} has more frames than times. Copy the whole recording again.")
        t_s = own_s if self._times_s is None else self._times_s[self.played]
        self.played += 1
        return Frame(t_s, video.small(decoded), lambda: video.full(decoded))

    def close(self) -> None:
        self._video.close()


class VideoWriter:
    """Writes an MP4 in pieces of about a second, so that it plays even if it is never closed."""

    def __init__(self, path: Path, size: tuple[int, int], fps: int) -> None:
        import av

        self._frame_of = av.VideoFrame.from_ndarray
        pieces = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}
        with ExitStack() as stack:
            file = stack.enter_context(path.open("wb", buffering=0))
            self._video = stack.enter_context(av.open(file, "w", "mp4", pieces))
            # MPEG-4 at a fixed quality: H.264 would take more of a Pi than the referee does.
            self._stream = self._video.add_stream("mpeg4", fps, {"qmin": "2", "qmax": "3"})
            self._stream.width, self._stream.height = size
            self._stream.gop_size = KEY_EVERY_FRAMES
            stack.callback(lambda: self._video.mux(self._stream.encode(None)))
            self.close = stack.pop_all().close

    def write(self, picture: Picture) -> None:
        """A BGR picture, or a grey one."""
        frame = self._frame_of(picture, "bgr24" if picture.ndim == 3 else "gray")
        self._video.mux(self._stream.encode(frame))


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
