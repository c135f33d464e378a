"""The engine on live devices, with its display."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.daemon.daemon import Daemon, running

__all__ = ["Daemon", "running"]


def __getattr__(name: str) -> object:
    # Commands that only want the lock must not load OpenCV and the server.
    if name in __all__:
        return getattr(import_module("firmware.daemon.daemon"), name)
    raise AttributeError(name)
