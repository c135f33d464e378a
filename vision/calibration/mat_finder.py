"""Finds the mat's four corners in a picture, knowing roughly how large it must look."""

import math
from itertools import combinations, product

import cv2
import numpy as np

from vision.crops import logarithm
from vision.reading import Picture
from vision.view import Floats

_MAT_PX = 300
_ALONG = np.linspace(0.06, 0.94, 30)[:, None]


def find_corners(picture: Picture, mat_px: tuple[float, float], inside_px: Floats) -> Floats | None:
    """The best-edged quadrilateral of about `mat_px` that holds most of the points, clockwise."""
    scale = _MAT_PX / max(mat_px)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    # A median wipes out thin printed borders and wood grain, and keeps the step at the mat's edge.
    levels = logarithm(np.asarray(cv2.medianBlur(cv2.medianBlur(small, 5), 5), np.uint8))
    slopes = np.stack([cv2.Sobel(levels, -1, 1, 0), cv2.Sobel(levels, -1, 0, 1)], -1).astype("f4")
    lines = _lines(slopes, min(mat_px) * scale)
    middle = np.array(small.shape[1::-1]) / 2
    longer, shorter = (_facing(lines, side * scale, middle) for side in sorted(mat_px))
    best, best_score = None, 0.35
    for (top, bottom), (left, right) in product(longer, shorter):
        if abs(top[:2] @ left[:2]) > 0.3:
            continue
        crossings = np.cross([top, top, bottom, bottom], [left, right, right, left])
        quad = crossings[:, :2] / crossings[:, 2:]
        outline = quad.astype("f4")
        held = [cv2.pointPolygonTest(outline, point, False) > 0 for point in (inside_px * scale).tolist()]
        if (held and np.mean(held) < 0.7) or quad.min() < -10 or (quad > middle * 2 + 10).any():
            continue
        sides = np.hypot(*(np.roll(quad, -1, 0) - quad).T)
        misfit = np.log([sides[::2].mean() / max(mat_px) / scale, sides[1::2].mean() / min(mat_px) / scale])
        score = _edginess(slopes, quad) - 1.5 * abs(misfit.mean()) - 2 * abs(misfit[0] - misfit[1])
        if score > best_score:
            best, best_score = quad, score
    return None if best is None else clockwise((best + 0.5) / scale - 0.5)


def clockwise(corners: Floats) -> Floats:
    """From the top left."""
    around = corners - corners.mean(0)
    return np.asarray(corners[np.argsort(np.arctan2(around[:, 1], around[:, 0]))])


def _lines(slopes: Floats, shortest_px: float) -> list[Floats]:
    """Straight edges, as a, b, c with ax + by + c = 0: the boldest first, then fainter ones."""
    across, down = (np.ascontiguousarray(slopes[..., axis] * 100).astype(np.int16) for axis in (0, 1))
    middle = np.array([slopes.shape[1] / 2, slopes.shape[0] / 2, 1])
    lines: list[Floats] = []
    for threshold in (160, 60, 22):
        edges = cv2.Canny(across, down, threshold / 2, threshold, L2gradient=True)
        found = cv2.HoughLines(edges, 1.5, math.pi / 240, int(shortest_px * 0.3))
        room = len(lines) + 12
        for distance, angle in () if found is None else found[:400, 0].tolist():
            line = np.array([math.cos(angle), math.sin(angle), -distance])
            if len(lines) < room and not any(_apart(line, other, middle, 0.995) < 4 for other in lines):
                lines.append(line)
    return lines


def _apart(line: Floats, other: Floats, middle: Floats, parallel: float) -> float:
    """How far apart two lines pass the middle of the picture; infinite unless they are near parallel."""
    alike = float(line[:2] @ other[:2])
    return abs(float((line - other * np.sign(alike)) @ middle)) if abs(alike) > parallel else math.inf


def _facing(lines: list[Floats], apart_px: float, middle: Floats) -> list[tuple[Floats, Floats]]:
    return [
        (one, other)
        for one, other in combinations(lines, 2)
        if 0.78 < _apart(one, other, np.append(middle, 1), 0.96) / apart_px < 1.25
    ]


def _edginess(slopes: Floats, quad: Floats) -> float:
    """From 0 to about 1.5: how much of each side has a bold step of one colour across it."""
    supports = []
    for start, end in zip(quad, np.roll(quad, -1, 0), strict=True):
        normal = (end - start)[::-1] * (1, -1) / np.hypot(*(end - start))
        across = np.arange(-2, 3)[:, None, None] * normal
        points = np.rint(start + _ALONG * (end - start) + across).astype(int)
        steps = (
            slopes[points[..., 1].clip(0, len(slopes) - 1), points[..., 0].clip(0, slopes.shape[1] - 1)]
            @ normal
        ).sum(0)
        usual = np.median(steps, axis=0)
        along = np.maximum(steps @ usual / (np.linalg.norm(usual) + 1e-6), 0)
        supports.append(float(np.mean(np.tanh(along / 0.5) + 0.5 * np.tanh(along / 4))))
    return (float(np.mean(supports)) + min(supports)) / 2
