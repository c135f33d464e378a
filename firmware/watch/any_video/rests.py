"""Each time dice come to rest in any video: the watcher's settle stage, with no cup and no rig."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from firmware.errors import BadInputError
from firmware.watch.any_video.same_throw import LOOKS, SameThrow, View
from firmware.watch.any_video.stabiliser import Stabiliser
from firmware.watch.tracking.look import scaled
from firmware.watch.tracking.motion import CELL_PX, Motion
from hw.devices import Frame, Picture, RecordingError
from hw.recording import RecordedCamera
from vision import Die, Reader, Reading

VIDEO_SUFFIXES = frozenset(
    {
        ".264",
        ".h264",
        ".h265",
        ".hevc",
        ".ts",
        ".3gp",
        ".avi",
        ".m4v",
        ".mkv",
        ".mov",
        ".mp4",
        ".mpeg",
        ".mpg",
        ".mts",
        ".ogv",
        ".webm",
        ".wmv",
    }
)

REST_S = 0.12
LOOK_EVERY_S = 0.13
MARGIN_PX = 2 * CELL_PX
LEAST_CELLS = 2

Rest = tuple[float, Reading, Picture]


def rests(
    path: Path,
    reader: Reader,
    expect: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Rest]:
    """The time, best reading and picture of each throw. `progress` is told frames done and in all."""
    finder = RestFinder(reader, expect)
    try:
        with closing(RecordedCamera(path)) as camera:
            while frame := camera.capture():
                yield from finder.see(frame)
                if progress:
                    progress(camera.played, max(camera.played, camera.frames))
    except RecordingError as error:
        yield from finder.close()
        raise BadInputError(error) from error
    yield from finder.close()


class RestFinder:
    def __init__(self, reader: Reader, expect: int | None) -> None:
        self._reader, self._expect = reader, expect
        self._stages: tuple[Stabiliser, Motion] | None = None
        self._throw: SameThrow | None = None
        self._looked_s = -math.inf
        self._looks_owed = 0

    def see(self, frame: Frame) -> Iterator[Rest]:
        if not self._stages:
            stabiliser = Stabiliser(frame.small)
            self._stages = stabiliser, Motion(frame.t_s, stabiliser.steady(frame.small))
            return
        stabiliser, motion = self._stages
        motion.see(frame.t_s, stabiliser.steady(frame.small))
        if frame.t_s - self._looked_s < LOOK_EVERY_S:
            return
        if motion.arrived(MARGIN_PX, REST_S).sum() >= LEAST_CELLS or self._lost_dice(motion):
            self._looks_owed = LOOKS
        if self._looks_owed:
            self._looked_s, self._looks_owed = frame.t_s, self._looks_owed - 1
            yield from self._look(frame, stabiliser, motion)

    def close(self) -> Iterator[Rest]:
        throw, self._throw = self._throw, None
        if throw and throw.real:
            yield throw.best.t_s, throw.best.reading, throw.best.picture

    def _lost_dice(self, motion: Motion) -> bool:
        """Once when all is calm again after the dice were disturbed: they may have gone."""
        if not self._throw or self._throw.cleared or motion.calm_s < REST_S:
            return False
        since_s = motion.now.t_s - self._looked_s
        return any(motion.still_s(die.x, die.y, 0) < since_s for die in self._throw.places)

    def _look(self, frame: Frame, stabiliser: Stabiliser, motion: Motion) -> Iterator[Rest]:
        picture = frame.full()
        reading = self._reader.read(picture, expect=self._expect)
        dice = tuple(
            _steadied(scaled(die, frame.small.shape[1] / picture.shape[1]), stabiliser)
            for die in reading.dice
        )
        motion.mark_seen(MARGIN_PX, REST_S)
        if not dice:
            self._looks_owed = 0
            if self._throw and motion.calm_s >= REST_S:
                self._throw.cleared = True
            return
        if any(motion.still_s(die.x, die.y, die.size / 2) < REST_S for die in dice):
            return
        view = View(frame.t_s, reading, picture, dice)
        if self._throw and self._throw.takes(view):
            self._throw.add(view)
        else:
            yield from self.close()
            self._throw = SameThrow(view)
        if self._throw.settled:
            self._looks_owed = 0


def _steadied(die: Die, stabiliser: Stabiliser) -> Die:
    x, y, _ = (stabiliser.to_first @ (die.x, die.y, 1)).tolist()
    return replace(die, x=x, y=y)
