"""From frames and the sensor's edges to throws. docs/watching.md tells how."""

from firmware.watch.any_video.rests import VIDEO_SUFFIXES, rests
from firmware.watch.judging.pending_throw import Call
from firmware.watch.states import Explain
from firmware.watch.tracking.sensor import Mounting, SensorHealth
from firmware.watch.watcher import Watcher

__all__ = ["VIDEO_SUFFIXES", "Call", "Explain", "Mounting", "SensorHealth", "Watcher", "rests"]
