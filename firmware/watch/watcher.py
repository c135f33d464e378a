"""Frames and edges in, throws out. It takes time as data, so a recording replays as it played."""

from collections.abc import Iterable
from typing import Literal

from firmware.throw import Context, SetAside
from firmware.watch.landing import Call
from firmware.watch.motion import DARK, brightness
from firmware.watch.scene import Scene
from firmware.watch.sensor import Sensor, SensorHealth
from hw.devices import Edge, Frame
from vision import Reader

Phase = Literal["rest", "shake", "slam", "lift", "settle"]

GAP_S = 2.0  # After so long with no picture, anything may have happened to the dice.


class Watcher:
    """Watches one calibrated rig. Dice that lie there when it starts are never a throw."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sensor = Sensor()
        self._scene: Scene | None = None
        self._context = Context()

    def see(self, frame: Frame, edges: Iterable[Edge], context: Context) -> list[Call | SetAside]:
        """Takes the next frame and the edges up to its time."""
        self._context = context
        events = self._pass_time(frame.t_s, edges)
        if brightness(frame.small) < DARK:
            return events
        if self._scene:
            return events + self._scene.see(frame, context)
        if self._reader.rig:
            self._scene = Scene(frame, self._reader, self._reader.rig, self._sensor)
        return events

    def tick(self, t_s: float, edges: Iterable[Edge] = ()) -> list[Call | SetAside]:
        """Lets time pass with no frame, so that no throw waits for ever on a dead camera."""
        events = self._pass_time(t_s, edges)
        return events + self._scene.tick(t_s, self._context) if self._scene else events

    def reset(self) -> None:
        self._scene = None

    def _pass_time(self, t_s: float, edges: Iterable[Edge]) -> list[Call | SetAside]:
        self._sensor.hear(edges, t_s)
        if not self._scene or t_s - self._scene.motion.now.t_s < GAP_S:
            return []
        calls = self._scene.close(t_s, self._context)
        self.reset()
        return list(calls)

    @property
    def sensor(self) -> SensorHealth:
        return self._sensor.health

    @property
    def phase(self) -> Phase:
        scene = self._scene
        if scene and scene.landing:
            return "settle"
        if scene and scene.slam.lifted:
            return "lift"
        if scene and scene.slam.just_down:
            return "slam"
        return "shake" if self._sensor.shaking else "rest"
