"""What differs from the empty mat, once a change in the room's light is allowed for."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import ArrayLike, NDArray

from vision.crops import logarithm
from vision.reading import Picture
from vision.rig import Rig
from vision.view import Floats

Mask = NDArray[np.uint8]

DIE_PX = 7
_GRID, _LEAST_BAND = 5, 0.04


class Box(NamedTuple):
    """In pixels of the picture."""

    left: int
    top: int
    right: int
    bottom: int

    def cut_from(self, picture: Picture) -> Picture:
        return picture[self.top : self.bottom, self.left : self.right]

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def is_much_like(self, other: "Box") -> bool:
        """Noise moves the edges of a thing's box a little."""
        slack = min(self.right - self.left, self.bottom - self.top) / 8
        return all(abs(mine - its) <= slack for mine, its in zip(self, other, strict=True))


class Backdrop:
    """The empty rig at the small scale that changes are looked for at."""

    def __init__(self, rig: Rig) -> None:
        self.size = width, height = tuple(round(side * DIE_PX / rig.die_px) for side in rig.size)
        self.scale = width / rig.size[0]
        self.levels = self.shrunk(rig.empty)
        mat = np.zeros((height, width), np.uint8)
        cv2.fillConvexPoly(mat, np.rint(np.array(rig.corners) * self.scale).astype(np.int32), (1,))
        self.mat: Mask = mat
        x, y = np.meshgrid(np.linspace(-1, 1, width, dtype="f4"), np.linspace(-1, 1, height, dtype="f4"))
        # Light varies smoothly, but a coloured lamp changes the mat and the bar by different amounts.
        soft = cv2.blur(mat.astype("f4"), (3, 3))
        terms = np.stack([soft, 1 - soft, x, y, x * x, x * y, y * y], -1)
        self._terms, self._grid_terms = terms.reshape(-1, 7), terms[::_GRID, ::_GRID].reshape(-1, 7)
        self.edges = _edges(self.levels)

    def shrunk(self, picture: Picture) -> Floats:
        twice = cv2.resize(picture, (self.size[0] * 2, self.size[1] * 2), interpolation=cv2.INTER_LINEAR)
        return logarithm(np.asarray(cv2.resize(twice, self.size, interpolation=cv2.INTER_AREA), np.uint8))

    def compare(self, picture: Picture) -> "Foreground":
        change = self.shrunk(picture) - self.levels
        across = _bands(np.ascontiguousarray(change[:, ::_GRID].swapaxes(0, 1)))[:, None]
        down = _bands(change[::_GRID])
        terms = self._grid_terms
        sample = (change[::_GRID, ::_GRID] - across[::_GRID] - down[::_GRID]).reshape(-1, 3)
        miss = sample - np.median(sample[::5], axis=0)
        for tolerance in (0.25, 0.12, 0.08):
            weighted = terms.T / (1 + np.einsum("ij,ij->i", miss, miss) / tolerance**2) ** 2
            light = np.linalg.solve(weighted @ terms + np.eye(7, dtype="f4") * 1e-3, weighted @ sample)
            miss = sample - terms @ light
        lit = (self._terms @ light).reshape(change.shape)
        if across.any() or down.any():
            lit += across + down
        return Foreground(self, lit, change - lit, self.edges)


def _bands(lines: Floats) -> Floats:
    """For each place along some parallel lines, the change of colour that they share: a camera's fault."""
    steps, most = lines[:, 2:] - lines[:, :-2], 0.7 * len(lines)
    edges = ((steps > _LEAST_BAND).sum(0) > most) | ((steps < -_LEAST_BAND).sum(0) > most)
    levels: Floats = np.zeros_like(lines[0])
    # A band's edge is shared between two or three places.
    for at in np.flatnonzero(np.convolve(edges.any(1), np.ones(3))).tolist():
        levels[at:] += np.median(lines[:, at] - lines[:, max(at - 1, 0)], axis=0)
    return levels


def _edges(levels: Floats) -> Floats:
    return np.asarray(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), "f4")


def _largest(colours: MatLike) -> Floats:
    blue, green, red = cv2.split(colours)
    return np.asarray(cv2.max(cv2.max(blue, green), red), "f4")


def _disc(dice: float) -> Mask:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(dice * DIE_PX) | 1,) * 2), np.uint8)


@dataclass(frozen=True)
class Foreground:
    """`light` is the smooth change from the empty mat, with any band, and `change` the rest, in logarithms.

    `edges` were there before, and shimmer: a change on one must be the bolder.
    """

    backdrop: Backdrop
    light: Floats
    change: Floats
    edges: Floats

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        (width, height), scale = self.backdrop.size, self.backdrop.scale
        return min(max(int(y * scale), 0), height - 1), min(max(int(x * scale), 0), width - 1)

    def light_at(self, centre: ArrayLike, steps: Floats, side_px: int) -> Floats:
        """`light` over a patch of the picture, given as for `crops.cut`."""
        scale = self.backdrop.scale
        middle = (np.add(centre, 0.5) - steps.sum(1) * (side_px - 1) / 2) * scale - 0.5
        place, flags = np.column_stack([steps * scale, middle]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(
            cv2.warpAffine(self.light, place, (side_px,) * 2, None, flags, cv2.BORDER_REPLICATE)
        )

    @cached_property
    def _detail(self) -> Mask:
        """Where something no larger than a die has come, or the edge of something larger."""
        detail = cv2.absdiff(cv2.blur(self.change, (2, 2)), cv2.blur(self.change, (DIE_PX, DIE_PX)))
        bold = _largest(cv2.scaleAdd(self.edges, -0.15, detail))
        noise = float(np.median(_largest(detail[::_GRID, ::_GRID])))
        changed = (bold > max(0.1, noise * 5.5)).astype(np.uint8)
        return np.asarray(cv2.dilate(changed, np.ones((5, 5), np.uint8)), np.uint8)

    def changed_at(self, x: float, y: float) -> bool:
        return bool(self._detail[self._cell(x, y)])

    def changed_in(self, box: Box) -> bool:
        (top, left), (bottom, right) = self._cell(box.left, box.top), self._cell(box.right, box.bottom)
        return bool(self._detail[top : bottom + 1, left : right + 1].any())

    def since(self, earlier: "Foreground") -> "Foreground":
        """What differs from an earlier picture, in place of the empty mat."""
        edges = _edges(self.backdrop.levels + earlier.change)
        return Foreground(self.backdrop, self.light, self.change - earlier.change, edges)

    def boxes(self) -> list[Box]:
        """Round everything that could be a die."""
        grown = cv2.dilate(self._detail, np.ones((5, 5), np.uint8))
        outlines, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        scale = self.backdrop.scale
        return [
            Box(int(x / scale), int(y / scale), int((x + width) / scale), int((y + height) / scale))
            for x, y, width, height in map(cv2.boundingRect, outlines)
        ]

    @cached_property
    def solid(self) -> Mask:
        """Things, as against shadows and stains, which only darken what is there."""
        highest, lowest = _largest(self.change), -_largest(-self.change)
        thing = (highest > 0.3) | (highest - lowest > 0.3 - lowest * 0.25) | (lowest < -1.3)
        return np.asarray(cv2.morphologyEx(thing.astype(np.uint8), cv2.MORPH_OPEN, _disc(0.4)), np.uint8)

    def _without(self, dice_px: Floats, dice: float) -> Mask:
        rest = self.solid.copy()
        for x, y in dice_px.tolist():
            cv2.circle(rest, self._cell(x, y)[::-1], round(dice * DIE_PX), (0,), -1)
        return rest

    def strays(self, dice_px: Floats) -> list[tuple[float, float]]:
        """The centres of things the size of a die that none of these dice explains."""
        rest = cv2.morphologyEx(self._without(dice_px, 0.85), cv2.MORPH_OPEN, _disc(0.7))
        if not rest.any():
            return []
        _, _, stats, centres = cv2.connectedComponentsWithStats(rest)
        return [
            ((x + 0.5) / self.backdrop.scale, (y + 0.5) / self.backdrop.scale)
            for (x, y), area in zip(centres[1:].tolist(), stats[1:, cv2.CC_STAT_AREA], strict=True)
            if 0.6 < area / DIE_PX**2 < 1.7
        ]

    def cover(self, dice_px: Floats) -> float:
        """The area, in dice, of the largest thing that could be hiding one: it reaches in from beyond
        the mat, or is close to the dice in view.
        """
        rest = cv2.morphologyEx(self._without(dice_px, 0.8), cv2.MORPH_CLOSE, _disc(0.5))
        count, things = cv2.connectedComponents(rest)
        near = 1 - self.backdrop.mat if len(dice_px) else np.ones_like(rest)
        for x, y in dice_px.tolist():
            cv2.circle(near, self._cell(x, y)[::-1], 2 * DIE_PX, (1,), -1)
        on_mat, suspect = (
            np.bincount(things[where > 0], minlength=count)[1:] for where in (self.backdrop.mat, near)
        )
        return float((on_mat * (suspect > 0)).max(initial=0)) / DIE_PX**2
