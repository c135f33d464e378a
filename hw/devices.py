"""What the devices give and take. Every `t_s` is seconds on one monotonic clock, or a recording's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

SMALL_WIDTH_PX = 320


@dataclass(frozen=True)
class Frame:
    """One exposure in both streams.

    `small` is grey, `SMALL_WIDTH_PX` wide, and shows the same view as the full BGR picture. `full` is
    a call because few frames are ever read in full; make it before asking the camera for another frame.
    """

    t_s: float
    small: Picture
    full: Callable[[], Picture]


@dataclass(frozen=True)
class Edge:
    """The shake switch changed to `level`. Which level means rest depends on the switch."""

    t_s: float
    level: int


@dataclass(frozen=True)
class Press:
    t_s: float
    button: Literal["stand", "undo"]


class Camera(Protocol):
    def capture(self, timeout_s: float) -> Frame | None:
        """The next frame (a live camera gives its newest), or None at the end of a recording."""

    def close(self) -> None: ...


class ShakeSensor(Protocol):
    def edges(self, until_s: float) -> list[Edge]:
        """The edges up to that time that have not been given yet, oldest first."""

    def close(self) -> None: ...


class Buttons(Protocol):
    def presses(self, until_s: float) -> list[Press]: ...

    def close(self) -> None: ...
