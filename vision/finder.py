"""The first net: where in a picture the top faces are."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.crops import logarithm
from vision.nets import Net
from vision.reading import Picture

STRIDE_PX = 8
SMALLEST_PX, BEST_PX = 13.0, 21.0
# Per cell: is it a top face, the step to its centre, the log of its size, and (for training) its value.
OUTPUTS = 10


@dataclass(frozen=True)
class Spot:
    """Where a top face may be, and the length of its side."""

    x: float
    y: float
    size: float
    score: float

    def overlaps(self, other: "Spot", share: float = 0.55) -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < share * max(self.size, other.size)


def distinct(spots: list[Spot], share: float = 0.55) -> list[Spot]:
    """The best of each group that overlaps, best first."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if not any(spot.overlaps(other, share) for other in kept):
            kept.append(spot)
    return kept


class Finder:
    def __init__(self) -> None:
        self._net = Net("finder")

    def find(self, picture: Picture, scale: float, least: float = 0.12) -> list[Spot]:
        """Top faces of a size that the net knows once the picture is scaled."""
        height, width = picture.shape[:2]
        size = max(round(width * scale), STRIDE_PX), max(round(height * scale), STRIDE_PX)
        scaled = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
        cells = self._net.run([logarithm(np.asarray(scaled, np.uint8))])[0]
        rows, columns = np.nonzero(cells[0] > np.log(least / (1 - least)))
        odds, across, down, log_size = cells[:4, rows, columns]
        found = np.column_stack(
            [
                ((columns + across) * STRIDE_PX + 0.5) * width / size[0] - 0.5,
                ((rows + down) * STRIDE_PX + 0.5) * height / size[1] - 0.5,
                np.exp(log_size) * BEST_PX / scale,
                1 / (1 + np.exp(-odds)),
            ]
        )
        return distinct([Spot(*row) for row in found[np.argsort(-odds)[:400]].tolist()])
