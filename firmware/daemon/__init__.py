"""The engine on live devices, with its display: `firmware.daemon.running`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.daemon.daemon import running

__all__ = ["running"]


def __getattr__(name: str) -> object:
    # Commands that only want the lock must not load OpenCV and the server.
    if name == "running":
        from firmware.daemon.daemon import running

        return running
    raise AttributeError(name)
