"""How other threads reach the engine's: errands to run, and functions to be told."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)


class Errands:
    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()

    def add(self, errand: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.put((errand, future))
        return future

    def run(self) -> None:
        """Only those that wait now, so that a flood of them cannot keep the camera waiting."""
        for _ in range(self._waiting.qsize()):
            errand, future = self._waiting.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(errand())
                except Exception as error:
                    future.set_exception(error)


class Audience(Generic[T]):
    """One that fails is logged, and holds up neither the others nor the game."""

    def __init__(self) -> None:
        self._members: tuple[Callable[[T], object], ...] = ()
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._members)

    def add(self, member: Callable[[T], object]) -> Callable[[], None]:
        """Gives the function that removes it again."""

        def remove() -> None:
            with self._lock:
                self._members = tuple(other for other in self._members if other is not member)

        with self._lock:
            self._members += (member,)
        return remove

    def tell(self, value: T) -> None:
        for member in self._members:
            try:
                member(value)
            except Exception:
                log.exception("%s failed.", getattr(member, "__qualname__", "A listener"))
