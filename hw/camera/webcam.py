"""A USB webcam, through OpenCV. It keeps its own exposure, which OpenCV cannot set alike everywhere."""

import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from hw.camera.mode import Mode, Shot
from hw.devices import DeviceError, Picture
from hw.small import small_of

MODEL = "usb"
WISH = (1920, 1080)  # A webcam gives the nearest size that it has.
PLUG_IN = "Plug it in firmly, or choose another in the camera settings."


class Webcam:
    def __init__(self, index: int, held: Mode | None, dev: Path = Path("/dev")) -> None:
        node = dev / f"video{index}"
        if sys.platform == "linux" and not node.exists():
            raise DeviceError(
                "absent", f"No camera is connected: there is no {node}.", "Plug in a USB webcam."
            )
        if node.exists() and not os.access(node, os.R_OK | os.W_OK):
            raise DeviceError("denied", f"This user may not open {node}.", "Add it to the group video.")
        self._video = cv2.VideoCapture(index)
        width, height = (held.width, held.height) if held and held.model == MODEL else WISH
        # Uncompressed, USB 2 carries only a few such frames a second.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        self._locked: bool | None = None
        if not self._video.grab():
            self.close()
            if node.exists():
                raise DeviceError("busy", f"{node} gives no picture.", "Close any program that is using it.")
            raise DeviceError("absent", f"Webcam {index} is missing, in use or not allowed.", PLUG_IN)

    def shoot(self, held: Mode | None) -> Shot:
        if (lock := held is not None) != self._locked:
            self._locked = lock
            self._video.set(cv2.CAP_PROP_AUTOFOCUS, float(not lock))
            self._video.set(cv2.CAP_PROP_AUTO_WB, float(not lock))
            if held and held.model == MODEL:
                self._video.set(cv2.CAP_PROP_FOCUS, held.lens_position)
        got, picture = self._video.read()
        if not got:
            raise DeviceError("stalled", "The webcam stopped sending pictures.", PLUG_IN)
        self._picture = np.asarray(picture, np.uint8)
        height, width = picture.shape[:2]
        focus = held.lens_position if held else max(0.0, self._video.get(cv2.CAP_PROP_FOCUS))
        return Shot(time.monotonic(), small_of(self._picture), Mode(MODEL, width, height, focus))

    def full(self) -> Picture:
        return self._picture

    def close(self) -> None:
        self._video.release()
