"""Frames and edges in, verdicts out. It takes time as data, so a recording replays as it played."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import Any, TypeVar

from firmware.throw import Context, SeenDie, SetAside, Throw
from firmware.watch.cup import Cup
from firmware.watch.judge import judge
from firmware.watch.look import Look
from firmware.watch.quality import Quality
from firmware.watch.scene import Judge, Judged, Scene
from firmware.watch.sensor import Mounting, Sensor, SensorHealth
from firmware.watch.steady import DARK, Shot, Steadier, brightness
from hw.cup import Felt, Sample
from hw.devices import Edge, Frame, Picture
from hw.small_stream import small_of
from vision import Reader, Reading

T = TypeVar("T")

GAP_S = 2.0  # After so long with no picture, anything may have happened to the dice.
MOST_DRIFT, MOVED_S = 0.08, 1.0
# While it reads, a full picture is kept so often, and they are thinned out to so many.
KEEP_EVERY_S, MOST_KEPT = 0.25, 8


@dataclass(frozen=True)
class Call(Judged):
    """A verdict of a throw, as the table is told of it."""

    after_gap: bool = False

    @property
    def throw(self) -> Throw:
        seen, verdict = self.seen, self.verdict

        return Throw(
            seen.t_s,
            seen.new,
            seen.kept,
            seen.lone_toss,
            verdict.foul,
            verdict.unsure,
            verdict.reason,
            seen.arrival.arm_deg,
            self.after_gap,
        )


Event = Judged | SetAside


@dataclass(frozen=True)
class _Input:
    """With no `small` picture, only time has passed. `full` is None if that picture can no longer be had."""

    t_s: float
    edges: tuple[Edge, ...]
    motion: tuple[Sample, ...]
    small: Picture | None = None
    full: Callable[[], Picture] | None = None


class _AtOnce(Executor):
    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(work(*args, **kwargs))
        return done


class Watcher:
    """Watches one fixed camera, with or without a calibration. `mounting` is where the switch is.

    The reader runs on the `worker`, which must have one thread, or else at once. Frames that come meanwhile
    wait their turn, so a slow read costs none and changes nothing of what is made of them.
    """

    def __init__(
        self, reader: Reader, mounting: Mounting = "cup", worker: Executor | None = None, judge: Judge = judge
    ) -> None:
        self._reader, self._worker, self._judge = reader, worker or _AtOnce(), judge
        self.mounting = mounting
        self._sensor, self._cup, self._quality = Sensor(mounting), Cup(), Quality()
        self._view: tuple[Steadier, Scene] | None = None
        self._size: tuple[int, ...] = ()
        self._waiting: deque[_Input] = deque()
        self._chores: deque[Future[None]] = deque()
        self._reading: tuple[Future[Reading], Callable[[Reading], Look]] | None = None
        self._kept_s = self._called_s = -math.inf
        self._called: tuple[SeenDie, ...] = ()
        self._after_gap = self._on_rig = False

    def see(
        self, frame: Frame, edges: Iterable[Edge], context: Context, motion: Iterable[Sample] = ()
    ) -> list[Event]:
        """Takes the next frame, and the edges and the cordless cup's motion up to its time."""
        return self._catch_up(
            _Input(frame.t_s, tuple(edges), tuple(motion), frame.small, frame.full), context
        )

    def tick(
        self, t_s: float, edges: Iterable[Edge], context: Context, motion: Iterable[Sample] = ()
    ) -> list[Event]:
        """Lets time pass with no frame, so that no throw waits for ever on a dead camera."""
        return self._catch_up(_Input(t_s, tuple(edges), tuple(motion)), context)

    def tell_reader(self, chore: Callable[[Reader], None]) -> Future[None]:
        """Does it between two reads."""
        self._chores.append(self._worker.submit(chore, self._reader))
        return self._chores[-1]

    def reset(self) -> None:
        self._after_gap |= self._view is not None
        self._view = self._reading = None
        self._waiting.clear()

    @property
    def sensor(self) -> SensorHealth:
        return self._sensor.health

    @property
    def felt(self) -> tuple[Felt, ...]:
        """By the cordless cup, lately."""
        return tuple(self._cup.felt)

    @property
    def trouble(self) -> str:
        """Why the picture is too poor to referee, and what to do about it. Empty if it is not."""
        return self._quality.trouble

    def _catch_up(self, newest: _Input, context: Context) -> list[Event]:
        self._waiting.append(newest)
        while self._chores and self._chores[0].done():
            self._chores.popleft().result()
        events: list[Event] = []
        # A call changes what the table expects, so later frames wait until it has said what that is.
        while not (events and self._waiting):
            if self._reading and self._reading[0].done():
                events += self._take_reading()
            elif self._waiting and not self._reading:
                events += self._take(self._waiting.popleft(), context)
            else:
                break
        if self._waiting:
            self._keep_picture()
        return events

    def _keep_picture(self) -> None:
        """Of the newest frame, since a camera's full picture is gone once it is asked for the next."""
        waiting, newest = self._waiting, self._waiting[-1]
        if not newest.full or newest.t_s - self._kept_s < KEEP_EVERY_S:
            waiting[-1] = replace(newest, full=None)
            return
        waiting[-1], self._kept_s = replace(newest, full=newest.full().copy), newest.t_s
        kept = [n for n, one in enumerate(waiting) if one.full]
        if len(kept) > MOST_KEPT:
            gaps = zip(kept, kept[1:], kept[2:], strict=False)
            _, crowded = min((waiting[after].t_s - waiting[before].t_s, n) for before, n, after in gaps)
            waiting[crowded] = replace(waiting[crowded], full=None)

    def _take(self, seen: _Input, context: Context) -> list[Event]:
        self._sensor.hear(seen.edges, seen.t_s)
        self._cup.hear(seen.motion)
        events: list[Event] = []
        small, resized = seen.small, seen.small is not None and seen.small.shape != self._size
        if self._view and (resized or seen.t_s - self._view[1].motion.now.t_s >= GAP_S):
            events = self._told(self._view[1].tick(seen.t_s, over=True))
            self._view, self._after_gap = None, True
        if small is not None and brightness(small) < DARK:
            self._quality.see(seen.t_s, None)
        elif small is not None and self._view:
            return self._watch(seen, small, *self._view, context)
        elif small is not None and seen.full:
            self._start(seen.t_s, small, seen.full())
        return events + self._told(self._view[1].tick(seen.t_s)) if self._view else events

    def _start(self, t_s: float, small: Picture, picture: Picture) -> None:
        """The table's coordinates are its rig's if the camera still has that view, or else this one's."""
        on_rig, rig = self._rigs_view(t_s, small, picture), self._reader.rig
        steadier = on_rig or Steadier(small)
        self._size, self._on_rig = small.shape, on_rig is not None
        self._grow = picture.shape[1] / small.shape[1] * steadier.shrink
        self.tell_reader(methodcaller("watch", None if on_rig else picture))
        die_px = rig.die_px / self._grow if rig and on_rig else None
        self._view = (
            steadier,
            Scene(steadier.steady(t_s, small), self._sensor, self._cup, self._judge, die_px),
        )

    def _rigs_view(self, t_s: float, small: Picture, picture: Picture) -> Steadier | None:
        rig = self._reader.rig
        if rig is None or rig.empty.shape != picture.shape:
            return None
        steadier = Steadier(small_of(rig.empty))
        shot = steadier.steady(t_s, small)
        return steadier if shot.aligned and shot.drift < MOST_DRIFT else None

    def _watch(
        self, seen: _Input, small: Picture, steadier: Steadier, scene: Scene, context: Context
    ) -> list[Event]:
        shot = steadier.steady(seen.t_s, small)
        self._quality.see(seen.t_s, shot)
        scene.see(shot, context)
        if seen.full and scene.wants_look():
            self._read(shot, seen.full(), scene, context)
            return []
        if (
            seen.full
            and not scene.busy
            and scene.motion.calm_s > MOVED_S
            and (not shot.aligned or shot.drift > MOST_DRIFT)
        ):
            self._start(seen.t_s, small, seen.full())
            return []
        if seen.full and shot.aligned and scene.shows_empty_table():
            self.tell_reader(methodcaller("see_empty", shot.steadied(seen.full(), self._grow)))
        return self._told(scene.tick(seen.t_s))

    def _read(self, shot: Shot, full: Picture, scene: Scene, context: Context) -> None:
        picture, clean = shot.steadied(full, self._grow), shot.aligned and not shot.noisy

        def look(reading: Reading) -> Look:
            return Look.of(reading, picture, self._reader.rig, scene.motion, self._grow, clean=clean)

        self._reading = (
            self._worker.submit(self._reader.read, picture, scene.expected, context.off_mat_counts),
            look,
        )

    def _take_reading(self) -> list[Event]:
        assert self._reading and self._view
        (reading, look_of), scene, self._reading = self._reading, self._view[1], None
        look = look_of(reading.result())
        return self._told([*scene.take(look), *scene.tick(look.t_s)])

    def _told(self, events: Iterable[Event]) -> list[Event]:
        """Throws become calls, and teach the reader."""
        told: list[Event] = []
        for event in events:
            if isinstance(event, Judged) and event.verdict.kind == "throw":
                if event.seen.arrival.cup == "shaken" and self._cup.threw_once_since(self._called_s):
                    self._after_gap = False
                event, self._after_gap = Call(event.seen, event.verdict, event.look, self._after_gap), False
                self._called, self._called_s = event.seen.new + event.seen.kept, event.seen.t_s
                if event.look:
                    self._quality.note_throw(event.look)
                    places = [(die.x, die.y) for die in event.seen.new]
                    self.tell_reader(methodcaller("see_thrown", places))
            elif isinstance(event, Judged) and event.seen.arrival.at_start:
                self._after_gap &= not _lie_alike(event.seen.new, self._called)
            told.append(event)
        return told


def _lie_alike(dice: Sequence[SeenDie], others: Sequence[SeenDie]) -> bool:
    """If dice lie after a gap as they did before it, nothing was missed."""
    return len(dice) == len(others) and all(
        any(die.face == old.face and math.hypot(die.x - old.x, die.y - old.y) < die.size for old in others)
        for die in dice
    )
