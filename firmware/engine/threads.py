"""How other threads reach the engine's: tasks to run, and functions to be told."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)


class TaskQueue:
    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def add(self, task: Callable[[], T], harmless: type[Exception] = Exception) -> Future[T]:
        """A `harmless` exception goes to the future. Any other stops the engine."""
        future: Future[T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except harmless as error:
                    future.set_exception(error)

        self._waiting.put(run)
        return future

    def run(self) -> None:
        """Only those that wait now, so that a flood of them cannot keep the camera waiting."""
        for _ in range(self._waiting.qsize()):
            self._waiting.get()()


class Listeners(Generic[T]):
    """One that fails is logged, and holds up neither the others nor the game."""

    def __init__(self) -> None:
        self._listeners: tuple[Callable[[T], object], ...] = ()
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def add(self, listener: Callable[[T], object]) -> Callable[[], None]:
        """Gives the function that removes it again."""

        def remove() -> None:
            with self._lock:
                self._listeners = tuple(other for other in self._listeners if other is not listener)

        with self._lock:
            self._listeners += (listener,)
        return remove

    def tell(self, value: T) -> None:
        for listener in self._listeners:
            try:
                listener(value)
            except Exception:
                log.exception("%s failed.", getattr(listener, "__qualname__", "A listener"))
