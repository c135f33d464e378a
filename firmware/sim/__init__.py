"""A simulated bar: hands, cup and dice that the real watcher and reader see only as pictures and edges."""

from firmware.sim.bar import Bar, Wish
from firmware.sim.live import LiveBar

__all__ = ["Bar", "LiveBar", "Wish"]
