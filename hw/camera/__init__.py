"""The live camera: a Pi camera module or a USB webcam, run in a process of its own."""

from hw.camera.live import LiveCamera
from hw.camera.mode import Choice, Mode

__all__ = ["Choice", "LiveCamera", "Mode"]
