"""Simulated devices, which give what they are told to and remember what they were asked."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from hw.devices import DeviceError, Edge, Frame, Glow, Picture, Press
from hw.event_queue import EventQueue
from hw.small_stream import small_of


class SimulatedCamera:
    """Gives the picture it was last shown, at its rate, or raises `fault` while one is set."""

    def __init__(
        self,
        picture: Picture,
        fps: float = 30,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.fault: DeviceError | None = None
        self._period_s = 1 / fps
        self._clock = clock
        self._sleep = sleep
        self.show(picture)

    def show(self, picture: Picture) -> None:
        self._view = (small_of(picture), picture)

    def capture(self, timeout_s: float) -> Frame:
        self._sleep(min(self._period_s, timeout_s))
        if self.fault:
            raise self.fault
        small, picture = self._view
        return Frame(self._clock(), small, lambda: picture)

    def close(self) -> None:
        pass


class SimulatedSensor:
    def __init__(self) -> None:
        self._edges: EventQueue[Edge] = EventQueue()

    def add(self, edge: Edge) -> None:
        self._edges.add(edge)

    def edges(self, until_s: float) -> list[Edge]:
        return self._edges.take(until_s)

    def close(self) -> None:
        pass


class SimulatedButtons:
    def __init__(self) -> None:
        self._presses: EventQueue[Press] = EventQueue()

    def press(self, button: Literal["stand", "undo"], t_s: float) -> None:
        self._presses.add(Press(t_s, button))

    def presses(self, until_s: float) -> list[Press]:
        return self._presses.take(until_s)

    def close(self) -> None:
        pass


class SimulatedLamp:
    def __init__(self) -> None:
        self.glows: list[Glow] = ["off"]

    def show(self, glow: Glow) -> None:
        if glow != self.glows[-1]:
            self.glows.append(glow)

    def close(self) -> None:
        self.show("off")


class SimulatedSpeaker:
    def __init__(self) -> None:
        self.played: list[tuple[Path, float, str]] = []

    def play(self, wav: Path, volume: float, device: str = "default") -> None:
        self.played.append((wav, volume, device))

    def stop(self) -> None:
        pass
