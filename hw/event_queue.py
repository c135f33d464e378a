"""Timed events on their way from a device's thread to the engine's."""

from collections import deque
from typing import Generic, TypeVar

from hw.devices import Edge, Press

Event = TypeVar("Event", Edge, Press)

# Many seconds of the worst chatter. If nobody collects them, the oldest go.
MOST_EVENTS = 20_000


class EventQueue(Generic[Event]):
    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=MOST_EVENTS)

    def add(self, event: Event) -> None:
        self._events.append(event)

    def take(self, until_s: float) -> list[Event]:
        taken = []
        while self._events and self._events[0].t_s <= until_s:
            taken.append(self._events.popleft())
        return taken
