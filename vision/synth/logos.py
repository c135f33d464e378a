"""What a face may bear in place of pips: a tavern's initials, a badge, a figure or a numeral."""

import math
import string

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.view import Floats

SIDE_PX = 96
_MIDDLE = SIDE_PX // 2
_CAPITALS = list(string.ascii_uppercase)


def _letter(rng: Generator, sheet: Picture, text: str, width: float, ink: int, down: float = 0) -> None:
    font, stroke = int(rng.choice((0, 2, 3, 4, 6, 7))), int(rng.integers(2, 9 - min(len(text), 5)))
    (wide, high), _ = cv2.getTextSize(text, font, 1, 1)
    scale = width / max(wide, high)
    at = round(_MIDDLE - wide * scale / 2), round(_MIDDLE + down + high * scale / 2)
    cv2.putText(sheet, text, at, font, scale, (ink,), stroke, cv2.LINE_AA)


def _outline(angles: Floats, radii: Floats) -> Floats:
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] + _MIDDLE)


def _figure(rng: Generator, sheet: Picture, radius: float, ink: int) -> None:
    """A star, a clover, a shield, or something like an animal's head."""
    kind, angles = rng.random(), np.linspace(0, math.tau, 60, endpoint=False)
    if kind < 0.3:
        points = int(rng.integers(4, 9))
        angles = np.arange(points * 2) * math.pi / points
        radii = np.tile((1, rng.uniform(0.3, 0.55)), points)
    elif kind < 0.5:
        radii = 0.3 + 0.7 * abs(np.cos(angles * rng.integers(3, 6) / 2)) ** 0.6
    elif kind < 0.6:
        angles = np.linspace(0, math.tau, rng.integers(3, 5), endpoint=False)
        radii = np.ones(len(angles))
    else:
        radii = np.exp(sum(rng.normal(0, 0.16) * np.cos(angles * n) for n in range(2, 9)) + angles * 0)
        radii /= radii.max()
    points_px = _outline(angles + math.pi / 2, radii * radius).astype(np.int32)
    if rng.random() < 0.7:
        cv2.fillPoly(sheet, [points_px], (ink,), cv2.LINE_AA)
    else:
        cv2.polylines(sheet, [points_px], True, (ink,), int(rng.integers(2, 6)), cv2.LINE_AA)


def _strokes(rng: Generator, sheet: Picture, radius: float, ink: int) -> None:
    """Mirrored lines, as of an anchor, a mug or a skull's features."""
    for _ in range(rng.integers(2, 6)):
        points = rng.uniform(-0.75, 0.75, (rng.integers(2, 4), 2)) * radius
        stroke = int(rng.integers(2, 8))
        for side in (1, -1):
            line = (points * (side, 1) + _MIDDLE).astype(np.int32)
            cv2.polylines(sheet, [line], False, (ink,), stroke, cv2.LINE_AA)


def random_logo(rng: Generator) -> Picture:
    """How much ink lies on each part of a face, from 0 to 255."""
    sheet, radius, ink = np.zeros((SIDE_PX, SIDE_PX), np.uint8), rng.uniform(0.55, 0.82) * _MIDDLE, 255
    frame = rng.random()
    if frame < 0.45:
        stroke = int(rng.integers(2, 7)) if frame < 0.32 else -1
        if rng.random() < 0.75:
            cv2.circle(sheet, (_MIDDLE, _MIDDLE), round(radius), (255,), stroke, cv2.LINE_AA)
        else:
            angles = np.linspace(0, math.tau, rng.integers(4, 7), endpoint=False) + rng.integers(2) * 0.785
            corners = _outline(angles, np.full(len(angles), radius * 1.1)).astype(np.int32)
            cv2.drawContours(sheet, [corners], 0, (255,), stroke, cv2.LINE_AA)
        radius, ink = radius * rng.uniform(0.6, 0.8), 255 if stroke > 0 else 0
    kind = rng.random()
    if kind < 0.4:
        _letter(rng, sheet, "".join(rng.choice(_CAPITALS, rng.choice((1, 2, 2, 3)))), radius * 1.6, ink)
    elif kind < 0.5:
        for down in (-0.45, 0.45):
            _letter(rng, sheet, "".join(rng.choice(_CAPITALS, 4)), radius * 1.8, ink, down * radius)
    elif kind < 0.87:
        _figure(rng, sheet, radius, ink)
        if ink and rng.random() < 0.4:
            for side in (-1, 1):
                eye = round(_MIDDLE + side * radius * 0.28), round(_MIDDLE - radius * 0.1)
                cv2.circle(sheet, eye, round(radius * 0.16), (0,), -1, cv2.LINE_AA)
    else:
        _strokes(rng, sheet, radius, ink)
    return np.asarray(cv2.GaussianBlur(sheet, (0, 0), 1), np.uint8)


def silhouette(rng: Generator) -> Picture:
    """A solid shape that fills much of the face, such as a skull, an animal, a bottle or a state."""
    sheet, radius = np.zeros((SIDE_PX, SIDE_PX), np.uint8), rng.uniform(0.55, 0.85) * _MIDDLE
    if rng.random() < 0.3:
        _figure(rng, sheet, radius, 255)
    else:
        corners = int(rng.integers(5, 16))
        angles = (np.arange(corners) + rng.uniform(0, 0.9, corners)) * math.tau / corners
        body = (_outline(angles, rng.uniform(0.45, 1, corners) * radius) - _MIDDLE) * rng.uniform(0.6, 1.1, 2)
        cv2.fillPoly(sheet, [(body + _MIDDLE).astype(np.int32)], (255,), cv2.LINE_AA)
    # Limbs, and then eyes and teeth.
    for ink, count, reach, size in ((255, 5, 0.75, 0.45), (0, 4 * (rng.random() < 0.5) + 1, 0.45, 0.24)):
        for _ in range(rng.integers(count)):
            centre = (_MIDDLE + rng.uniform(-reach, reach, 2) * radius).astype(int).tolist()
            axes = (rng.uniform(0.08, size, 2) * radius).astype(int).tolist()
            cv2.ellipse(sheet, centre, axes, rng.uniform(0, 180), 0, 360, (ink,), -1, cv2.LINE_AA)
    if rng.random() < 0.5:
        sheet[:, _MIDDLE:] = sheet[:, _MIDDLE - 1 :: -1]
    sheet[:6] = sheet[-6:] = sheet[:, :6] = sheet[:, -6:] = 0
    return np.asarray(cv2.GaussianBlur(sheet, (0, 0), 1), np.uint8)


def numeral(rng: Generator) -> Picture:
    sheet = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    text = str(rng.choice((1, 2, 3, 4, 5, 6, 8, 16, 32, 64)))
    _letter(rng, sheet, text, rng.uniform(0.4, 0.7) * SIDE_PX, 255)
    return np.asarray(cv2.GaussianBlur(sheet, (0, 0), 1), np.uint8)
