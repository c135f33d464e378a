"""Frames and edges in, throws out. It takes time as data, so a recording replays as it played."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from firmware.throw import Context, SetAside
from firmware.watch.judging.pending_throw import Call
from firmware.watch.scene import Scene
from firmware.watch.states import Explain, Fact, State, StateMachine
from firmware.watch.tracking.motion import DARK, brightness
from firmware.watch.tracking.sensor import Mounting, Sensor, SensorHealth
from hw.devices import Edge, Frame
from vision import Reader

Phase = Literal["rest", "shake", "slam", "lift", "settle"]

GAP_S = 2.0  # After so long with no picture, anything may have happened to the dice.

_PHASES: dict[State, Phase] = {State.CUP_DOWN: "slam", State.CUP_LIFTED: "lift", State.LANDING: "settle"}


class Watcher:
    """Watches one calibrated rig. Dice that lie there when it starts are never a throw.

    `mounting` is where the switch is. `explain` is told the time and the reason of all that it decides.
    """

    def __init__(self, reader: Reader, mounting: Mounting = "cup", explain: Explain | None = None) -> None:
        self._reader = reader
        self._sensor = Sensor(mounting)
        self._machine = StateMachine(explain)
        self._scene: Scene | None = None
        self._after_gap = False

    def see(self, frame: Frame, edges: Iterable[Edge], context: Context) -> list[Call | SetAside]:
        """Takes the next frame and the edges up to its time."""
        events = self._pass_time(frame.t_s, edges)
        if brightness(frame.small) < DARK:
            return events
        if self._scene:
            return events + self._marked(self._scene.see(frame, context))
        if self._reader.rig:
            self._scene = Scene(frame, self._reader, self._reader.rig, self._sensor, self._machine)
            self._machine.advance(frame.t_s, {Fact.PICTURE})
        return events

    def tick(self, t_s: float, edges: Iterable[Edge] = ()) -> list[Call | SetAside]:
        """Lets time pass with no frame, so that no throw waits for ever on a dead camera."""
        events = self._pass_time(t_s, edges)
        return events + self._marked(self._scene.tick(t_s)) if self._scene else events

    def reset(self) -> None:
        if self._scene:
            self._machine.advance(self._scene.motion.now.t_s, {Fact.NO_PICTURE})
            self._scene, self._after_gap = None, True

    def _pass_time(self, t_s: float, edges: Iterable[Edge]) -> list[Call | SetAside]:
        self._sensor.hear(edges, t_s)
        if not self._scene or t_s - self._scene.motion.now.t_s < GAP_S:
            return []
        calls = self._marked(self._scene.close(t_s))
        self.reset()
        return calls

    def _marked(self, events: Sequence[Call | SetAside]) -> list[Call | SetAside]:
        """The first throw after a gap says so."""
        marked = list(events)
        for n, event in enumerate(events):
            if self._after_gap and isinstance(event, Call):
                marked[n] = replace(event, throw=structs.replace(event.throw, after_gap=True))
                self._after_gap = False
        return marked

    @property
    def sensor(self) -> SensorHealth:
        return self._sensor.health

    @property
    def state(self) -> State:
        return self._machine.state

    @property
    def phase(self) -> Phase:
        return _PHASES.get(self.state, "shake" if self._sensor.shaking else "rest")
