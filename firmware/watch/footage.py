"""Each time dice come to rest in any video: the watcher's settle stage, with no cup and no rig."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from firmware.errors import BadInputError
from firmware.watch.look import faces_of, scaled
from firmware.watch.motion import CELL_PX, Motion
from firmware.watch.steady import Steadier
from hw.devices import Frame, Picture, RecordingError
from hw.recording import RecordedCamera
from vision import Die, Reader, Reading

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".webm", ".wmv"}
)

REST_S = 0.12
LOOK_EVERY_S = 0.13
LOOKS = 3  # For dice that stay in doubt.
UNCOVERED_S = 3.0
MARGIN_PX = 2 * CELL_PX
LEAST_CELLS = 2
SAME_PLACE = 0.4  # In widths of a die.

Rest = tuple[float, Reading, Picture]


def rests(
    path: Path,
    reader: Reader,
    expect: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Rest]:
    """The time, best reading and picture of each throw. `progress` is told frames done and in all."""
    settling = Settling(reader, expect)
    try:
        with closing(RecordedCamera(path)) as camera:
            while frame := camera.capture():
                yield from settling.see(frame)
                if progress:
                    progress(camera.played, max(camera.played, camera.frames))
    except RecordingError as error:
        yield from settling.close()
        raise BadInputError(error) from error
    yield from settling.close()


@dataclass(frozen=True)
class View:
    """A reading in which every die was at rest. `dice` are in pixels of the steadied small stream."""

    t_s: float
    reading: Reading
    picture: Picture
    dice: tuple[Die, ...]


class Layout:
    """One throw, in all the views of it: a hand may hide some dice, and one may roll on after the rest."""

    def __init__(self, view: View) -> None:
        self.best, self.began_s = view, view.t_s
        self.places = list(view.dice)
        self.cleared = False
        self._votes = Counter({view.reading.faces: 1})

    @property
    def settled(self) -> bool:
        return (
            self.best.reading.verdict != "unsure" and self._votes.total() > 1
        ) or self._votes.total() >= LOOKS

    @property
    def real(self) -> bool:
        """What looks like dice in one doubtful view is more likely a hand that holds them."""
        verdict = self.best.reading.verdict
        return verdict == "fair" or (self._votes.total() > 1 and verdict != "blocked")

    def takes(self, view: View) -> bool:
        """Whether the view shows this throw still, perhaps handled, and not another."""
        unmoved = [die for die in view.dice if self._was_there(die)]
        moved = [die for die in view.dice if die not in unmoved and die.sure]
        if self.cleared:
            # Dice that are back just where they were had only been covered.
            return bool(unmoved) and not moved
        if not unmoved:
            # Swept together they keep their faces; one or two dice may well land the same again.
            return (
                len(self.places) > 2
                and faces_of(moved or view.dice) <= faces_of(self.places)
                and len(view.dice) > 2
            )
        if len(unmoved) >= len(self.places):
            return not moved or view.t_s - self.began_s < UNCOVERED_S
        return faces_of(moved) <= faces_of(self.places) - faces_of(unmoved)

    def add(self, view: View) -> None:
        self.cleared = False
        if len(view.dice) >= len(self.places):
            self.places = list(view.dice)
        self._votes[view.reading.faces] += 1
        if view.t_s - self.began_s < UNCOVERED_S and self._merit(view) > self._merit(self.best):
            self.best = view

    def _merit(self, view: View) -> tuple[int, bool, int, int]:
        fair = view.reading.verdict == "fair"
        return sum(die.sure for die in view.dice), fair, len(view.dice), self._votes[view.reading.faces]

    def _was_there(self, die: Die) -> bool:
        return any(
            math.hypot(die.x - old.x, die.y - old.y) < SAME_PLACE * die.size
            and (die.face == old.face or not (die.sure and old.sure))
            for old in self.places
        )


class Settling:
    def __init__(self, reader: Reader, expect: int | None) -> None:
        self._reader, self._expect = reader, expect
        self._stages: tuple[Steadier, Motion] | None = None
        self._layout: Layout | None = None
        self._looked_s = -math.inf
        self._looks_owed = 0

    def see(self, frame: Frame) -> Iterator[Rest]:
        if not self._stages:
            steadier = Steadier(frame.small)
            self._stages = steadier, Motion(frame.t_s, steadier.steady(frame.small))
            return
        steadier, motion = self._stages
        motion.see(frame.t_s, steadier.steady(frame.small))
        if frame.t_s - self._looked_s < LOOK_EVERY_S:
            return
        if motion.arrived(MARGIN_PX, REST_S).sum() >= LEAST_CELLS or self._lost_dice(motion):
            self._looks_owed = LOOKS
        if self._looks_owed:
            self._looked_s, self._looks_owed = frame.t_s, self._looks_owed - 1
            yield from self._look(frame, steadier, motion)

    def close(self) -> Iterator[Rest]:
        layout, self._layout = self._layout, None
        if layout and layout.real:
            yield layout.best.t_s, layout.best.reading, layout.best.picture

    def _lost_dice(self, motion: Motion) -> bool:
        """Once when all is calm again after the dice were disturbed: they may have gone."""
        if not self._layout or self._layout.cleared or motion.calm_s < REST_S:
            return False
        since_s = motion.now.t_s - self._looked_s
        return any(motion.still_s(die.x, die.y, 0) < since_s for die in self._layout.places)

    def _look(self, frame: Frame, steadier: Steadier, motion: Motion) -> Iterator[Rest]:
        picture = frame.full()
        reading = self._reader.read(picture, expect=self._expect)
        dice = tuple(
            _steadied(scaled(die, frame.small.shape[1] / picture.shape[1]), steadier) for die in reading.dice
        )
        motion.take_in(MARGIN_PX, REST_S)
        if not dice:
            self._looks_owed = 0
            if self._layout and motion.calm_s >= REST_S:
                self._layout.cleared = True
            return
        if any(motion.still_s(die.x, die.y, die.size / 2) < REST_S for die in dice):
            return
        view = View(frame.t_s, reading, picture, dice)
        if self._layout and self._layout.takes(view):
            self._layout.add(view)
        else:
            yield from self.close()
            self._layout = Layout(view)
        if self._layout.settled:
            self._looks_owed = 0


def _steadied(die: Die, steadier: Steadier) -> Die:
    x, y, _ = (steadier.to_first @ (die.x, die.y, 1)).tolist()
    return replace(die, x=x, y=y)
