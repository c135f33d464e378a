"""A clip's full pictures. Its video is only the small stream, in which no pip can be read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2

from firmware.errors import BadInputError
from hw.devices import Frame, Picture
from hw.small_stream import small_of

NEAREST = 4


def still_name(frame_number: int) -> str:
    return f"{frame_number:05}.jpg"


class Stills:
    def __init__(self, folder: Path, times_s: Sequence[float]) -> None:
        self._times_s = {
            path: t_s for n, t_s in enumerate(times_s) if (path := folder / still_name(n)).exists()
        }
        if not self._times_s:
            raise BadInputError(f"{folder} has no picture of any frame. Copy the whole clip again.")

    def sharpened(self, frame: Frame) -> Frame:
        return replace(frame, full=partial(self._most_like, frame))

    def _most_like(self, frame: Frame) -> Picture:
        nearest = sorted(self._times_s, key=lambda path: abs(self._times_s[path] - frame.t_s))[:NEAREST]
        from firmware.pictures import load_picture  # Only a clip has stills, and Pillow takes 2 MB.

        return min(map(load_picture, nearest), key=lambda picture: cv2.norm(small_of(picture), frame.small))
