"""From frames and the sensor's edges to throws. docs/watching.md tells how."""

from firmware.watch.footage import VIDEO_SUFFIXES, rests
from firmware.watch.landing import Call
from firmware.watch.sensor import Mounting, SensorHealth
from firmware.watch.states import Explain
from firmware.watch.watcher import Watcher

__all__ = ["VIDEO_SUFFIXES", "Call", "Explain", "Mounting", "SensorHealth", "Watcher", "rests"]
