"""The first net: where in a picture the top faces are."""

import math
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from vision.crops import logarithm, resized
from vision.nets import Net
from vision.reading import Picture
from vision.view import Floats

STRIDE_PX = 8
MOST_DICE = 100
_STRIP_PIXELS, _OVERLAP_CELLS = 150_000, 6
SMALLEST_PX, BEST_PX = 13.0, 21.0
# Per cell: is it a top face, the step to its centre, the log of its size, and (for training) its value.
OUTPUTS, _READ = 11, 4


@dataclass(frozen=True)
class Spot:
    """Where a top face may be, and the length of its side."""

    x: float
    y: float
    size: float
    score: float

    def overlaps(self, other: "Spot", share: float = 0.55) -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < share * max(self.size, other.size)


_Spot = TypeVar("_Spot", bound=Spot)


def distinct(spots: list[_Spot], share: float = 0.55) -> list[_Spot]:
    """The best of each group that overlaps, best first."""
    kept: list[_Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if not any(spot.overlaps(other, share) for other in kept):
            kept.append(spot)
    return kept


class Finder:
    def __init__(self) -> None:
        self._net = Net("finder", _READ)

    def find(self, picture: Picture, scale: float, least: float = 0.12, margin_px: int = 0) -> list[Spot]:
        """Top faces of a size that the net knows once the picture is scaled.

        A margin lets it see dice at the very edge, and in a picture that one die fills.
        """
        height, width = picture.shape[:2]
        size = max(round(width * scale), STRIDE_PX), max(round(height * scale), STRIDE_PX)
        framed = cv2.copyMakeBorder(
            resized(picture, size), margin_px, margin_px, margin_px, margin_px, cv2.BORDER_REPLICATE
        )
        cells = self._cells(np.asarray(framed, np.uint8))
        rows, columns = np.nonzero(cells[0] > np.log(least / (1 - least)))
        odds, across, down, log_size = cells[:, rows, columns]
        found = np.column_stack(
            [
                ((columns + across) * STRIDE_PX - margin_px + 0.5) * width / size[0] - 0.5,
                ((rows + down) * STRIDE_PX - margin_px + 0.5) * height / size[1] - 0.5,
                np.exp(log_size) * BEST_PX / scale,
                1 / (1 + np.exp(-odds)),
            ]
        )
        return distinct([Spot(*row) for row in found[np.argsort(-odds)[: MOST_DICE * 12]].tolist()])

    def _cells(self, picture: Picture) -> Floats:
        """A large picture goes through in overlapping strips, since the net needs 50 bytes for each pixel."""
        rows = max(_STRIP_PIXELS // picture.shape[1] // STRIDE_PX, 10)
        strips = []
        for first in range(0, -(-len(picture) // STRIDE_PX), rows):
            above = min(first, _OVERLAP_CELLS)
            strip = picture[(first - above) * STRIDE_PX : (first + rows + _OVERLAP_CELLS) * STRIDE_PX]
            strips.append(self._net.run([logarithm(strip)])[0, :, above : above + rows])
        return np.concatenate(strips, 1)
