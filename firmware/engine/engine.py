"""Frames, edges, presses and commands in; snapshots out. Time is whatever the caller says it is."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Self, TypeVar

from msgspec import structs

import rules
from firmware.engine.banners import Troubles
from firmware.engine.hooks import Audience, Errands
from firmware.home import Home
from firmware.settings import Settings, SettingsFile
from firmware.store.evidence import Evidence
from firmware.store.journal import Journal
from firmware.table.commands import Command, RefusedError, Stand, Undo
from firmware.table.snapshot import Shown, Snapshot
from firmware.table.table import Table
from firmware.throw import SetAside, Throw
from firmware.watch import Call, SensorHealth, Watcher
from hw.devices import DeviceError, Edge, Frame, Picture, Press
from vision import Reader, Rig, VisionError

T = TypeVar("T")

DOUBLE_PRESS_S = 0.4
_SETTINGS_EVERY_S = 1.0
_FAILURE_SHOWN_S = 10.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """What the engine is about to take in. `commands` are those applied since the step before."""

    t_s: float
    frame: Frame | None
    edges: Sequence[Edge]
    presses: Sequence[Press]
    commands: Sequence[Command]


class Engine:
    """Owns watcher, reader, table and journal. With no `home` nothing is stored.

    One thread calls `step`, `apply`, `hear` and `finish`. Any thread may read the attributes and use the
    other methods. `house` takes the place of the settings' house rules. A `live` engine outlasts a failure
    in reading dice, where a replay reports it.
    """

    def __init__(
        self,
        home: Home | None,
        reader: Reader | None = None,
        house: rules.House | None = None,
        *,
        live: bool = False,
    ) -> None:
        with ExitStack() as stack:
            self.home = home or Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            self.settings_file = SettingsFile(self.home)
            self._journal = stack.enter_context(closing(Journal(home.journal if home else None)))
            kept = self.settings.evidence
            self.evidence = stack.enter_context(closing(Evidence(self.home.evidence, kept.throws, kept.days)))
            self._table = Table(self._journal, house or self.settings.house)
            self._closing = stack.pop_all()
        self.reader = reader
        self.rig_notice = ""
        self.camera_fault: DeviceError | None = None
        self.sensor_fitted = False
        self.snapshot = Snapshot()
        self.state: rules.State | None = None
        self._stores_pictures, self._house, self._live = home is not None, house, live
        self._watching: tuple[Reader, Watcher] | None = None
        self._errands = Errands()
        self._subscribers: Audience[Snapshot] = Audience()
        self._listeners: Audience[Step] = Audience()
        self._borrowers: Audience[Step] = Audience()
        self._commands: list[Command] = []
        self._shown_with: tuple[Troubles, Settings] | None = None
        self._now_s = self._settings_due_s = self._failed_s = -inf
        self._pressed_s: dict[str, float] = {}
        self._failure = ""
        self._has_seen = False
        self._publish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._closing.close()

    @property
    def settings(self) -> Settings:
        return self.settings_file.current

    @property
    def rig(self) -> Rig | None:
        return self.reader.rig if self.reader else None

    @property
    def sensor(self) -> SensorHealth:
        watching = self._watching
        return "unheard" if watching is None else watching[1].sensor

    def step(
        self,
        t_s: float,
        frame: Frame | None = None,
        edges: Sequence[Edge] = (),
        presses: Sequence[Press] = (),
    ) -> list[Shown]:
        """Takes in all that happened up to `t_s`, and gives the throws that were called."""
        self.run_errands()
        step, self._commands = Step(t_s, frame, edges, presses, self._commands), []
        self._listeners.tell(step)
        self._has_seen |= frame is not None
        self._pass_time(t_s)
        called = []
        if self._borrowers:
            self._borrowers.tell(step)
            if self._watching:
                self._watching[1].reset()
        else:
            for press in presses:
                self._press(press)
            for seen in self._watch(step):
                if isinstance(seen, SetAside):
                    self._table.see(seen)
                else:
                    called.append(self.hear(seen.throw, seen.picture))
        self._publish()
        return called

    def hear(self, throw: Throw, picture: Picture | None = None) -> Shown:
        shown = self._table.hear(throw, pictured=picture is not None and self._stores_pictures)
        if shown.picture is not None and picture is not None:
            self.evidence.save(shown.picture, picture, self.rig.corners if self.rig else None)
        self._publish()
        return shown

    def apply(self, command: Command, revision: int | None = None) -> None:
        """Raises `RefusedError`, or `StaleError` if the table is no longer at `revision`."""
        self._table.house = self._house or self.settings.house
        self._table.apply(command, revision)
        self._commands.append(command)
        self._publish()

    def finish(self) -> dict[str, object]:
        """At the end of a recording: lets a countdown run out, and gives the game's result."""
        self._table.run_out_countdown()
        self._publish()
        return {} if self.state is None else self.state.result()

    def run_errands(self) -> None:
        """Applies what other threads have asked for. `step` does so too."""
        self._errands.run()

    def submit(self, command: Command, revision: int | None) -> Future[None]:
        """After a failure that is no refusal, only a restart from the journal can be trusted."""
        return self._errands.add(lambda: self.apply(command, revision), harmless=RefusedError)

    def call(self, errand: Callable[[], T]) -> Future[T]:
        """Runs it on the engine's thread."""
        return self._errands.add(errand)

    def subscribe(self, show: Callable[[Snapshot], object]) -> Callable[[], None]:
        """`show` gets each new snapshot on the engine's thread. Gives the function that ends this."""
        return self._subscribers.add(show)

    @contextmanager
    def listening(self, listen: Callable[[Step], object], pause: bool = False) -> Iterator[None]:
        """`listen` gets each step on the engine's thread. With `pause`, the game gets none of it."""
        stop = (self._borrowers if pause else self._listeners).add(listen)
        try:
            yield
        finally:
            stop()

    def use_reader(self, reader: Reader) -> None:
        self.reader, self.rig_notice = reader, ""

    def _pass_time(self, t_s: float) -> None:
        # A frame is stamped at its exposure, which may be before the tick that waited for it.
        self._now_s = now_s = max(t_s, self._now_s)
        if now_s >= self._settings_due_s:
            self._settings_due_s = now_s + _SETTINGS_EVERY_S
            self.settings_file.refresh()
        if self._journal.tend(now_s):
            self._table.rename_regulars()
        if now_s - self._failed_s > _FAILURE_SHOWN_S:
            self._failure = ""
        self._table.tick(now_s)

    def _press(self, press: Press) -> None:
        last_s, self._pressed_s[press.button] = self._pressed_s.get(press.button, -inf), press.t_s
        if press.t_s - last_s >= DOUBLE_PRESS_S:
            with suppress(RefusedError):
                self._table.apply(Stand() if press.button == "stand" else Undo())

    def _watch(self, step: Step) -> Sequence[Call | SetAside]:
        reader = self.reader
        if reader is None:
            return ()
        if self._watching is None or self._watching[0] is not reader:
            self._watching = reader, Watcher(reader)
        watcher = self._watching[1]
        try:
            if step.frame is None:
                return watcher.tick(step.t_s, step.edges)
            return watcher.see(step.frame, step.edges, self._table.context)
        except DeviceError as fault:
            self.camera_fault = fault
        except Exception as error:
            if not self._live:
                raise
            if not self._failure:
                log.error("Reading the dice failed: %s", error, exc_info=not isinstance(error, VisionError))
            self._failure, self._failed_s = f"{str(error).strip().rstrip('.')}.", self._now_s
            watcher.reset()
        return ()

    def _publish(self) -> None:
        settings, table = self.settings, self._table
        troubles = Troubles(
            not_set_up=self.reader is None and self._has_seen,
            camera=str(self.camera_fault or ""),
            engine=self._failure,
            sensor=self.sensor if self.sensor_fitted else "",
            unsaved=self._journal.unsaved or self.settings_file.unsaved,
            journal=self._journal.notice,
            rig=self.rig_notice,
            settings=self.settings_file.notice,
        )
        if not table.changed and (troubles, settings) == self._shown_with:
            return
        self.evidence.keep, self.evidence.days = settings.evidence.throws, settings.evidence.days
        table.house, table.changed = self._house or settings.house, False
        self._shown_with, self.state = (troubles, settings), table.state
        self.snapshot = structs.replace(table.snapshot(), banners=troubles.banners())
        self._subscribers.tell(self.snapshot)
