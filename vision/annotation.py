"""Draws a reading on its picture."""

import textwrap

import cv2
import numpy as np

from vision.reading import Picture, Reading
from vision.rig import Rig

_GOOD, _DOUBT, _FOUL, _EDGE = (90, 230, 90), (0, 200, 255), (70, 70, 255), (255, 220, 120)


def annotate(picture: Picture, reading: Reading, rig: Rig | None = None) -> Picture:
    """A copy with each die ringed and named, the mat outlined, and the verdict with its reason on top."""
    drawn = picture.copy()
    scale = max(max(picture.shape[:2]) / 1400, 0.45)
    stroke = max(round(scale * 1.6), 1)
    if rig:
        cv2.polylines(drawn, [np.rint(rig.corners).astype(np.int32)], True, _EDGE, stroke, cv2.LINE_AA)
    # The marked dice go last, so that no neighbour is drawn over them.
    marked = reading.marked
    for die in sorted((*reading.dice, *reading.suspects), key=lambda die: die in marked):
        foul = die.lie != "flat"
        colour = _FOUL if foul else _GOOD if die.sure else _DOUBT
        x, y, radius = round(die.x), round(die.y), round(die.size * 0.72)
        cv2.circle(drawn, (x, y), radius, colour, stroke * (1 + (colour != _GOOD)), cv2.LINE_AA)
        label = f"{die.face} {die.lie}" if foul else f"{die.face}{'' if die.sure else '?'}"
        _write(drawn, label, x - round(7 * scale), y - radius + round(4 * scale), scale * 0.7, colour)
    faces = "-".join(map(str, reading.faces))
    colour = {"fair": _GOOD, "unsure": _DOUBT}.get(reading.verdict, _FOUL)
    lines = textwrap.wrap(
        f"{reading.verdict} {faces}  {reading.reason}", max(int(picture.shape[1] / scale / 17), 10)
    )
    for number, line in enumerate(lines, 1):
        _write(drawn, line, round(10 * scale), round(number * 36 * scale), scale * 0.9, colour)
    return drawn


def _write(picture: Picture, text: str, x: int, y: int, scale: float, colour: tuple[int, int, int]) -> None:
    stroke = max(round(scale * 2), 1)
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, stroke)
    cv2.rectangle(picture, (x - 2, y - height - 3), (x + width + 2, y + below // 2), (0, 0, 0), -1)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, stroke, cv2.LINE_AA)
