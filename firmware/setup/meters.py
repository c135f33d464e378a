"""Focus, glare and light, measured in a picture. The wizard's meters and doctor's checks are the same."""

from collections.abc import Sequence

import cv2
import numpy as np
from msgspec import Struct

from hw.devices import Picture

WIDTH_PX = 1640  # Widths of edges are given as if the picture were this wide.
BEST_PX = 2.7
SOFT_PX = 5.5  # A pip is about 9 px across.
BLURRED_PX = 9.0
LEAST_CONTRAST = 25
BURNT_GREY = 240
MOST_GLARE = 0.015  # White dice alone can make 0.01.
DARK_GREY = 60
WASHED_OUT_GREY = 225


class Dial(Struct, frozen=True):
    """A meter as people see it. `level` is how full its bar is, from 0 to 1."""

    name: str
    level: float
    good: bool
    words: str


class Meters(Struct, frozen=True):
    """`edge_px` is how wide the sharpest edges are, or None if there are none to judge by."""

    edge_px: float | None
    glare: float
    median_grey: int
    brightest_grey: int

    @property
    def sharp(self) -> bool:
        return self.edge_px is not None and self.edge_px <= SOFT_PX

    @property
    def glaring(self) -> bool:
        return self.glare > MOST_GLARE

    @property
    def dark(self) -> bool:
        return self.brightest_grey < DARK_GREY

    @property
    def washed_out(self) -> bool:
        return self.median_grey > WASHED_OUT_GREY

    def __str__(self) -> str:
        return "; ".join(f"{dial.name}: {dial.words}" for dial in self.dials())

    def dials(self) -> list[Dial]:
        if self.edge_px is None:
            focus = Dial("Focus", 0, False, "nothing to judge by")
        else:
            words = f"{'sharp' if self.sharp else 'soft'}, {self.edge_px:.1f} px"
            focus = Dial("Focus", min(1, BEST_PX / self.edge_px), self.sharp, words)
        glare = f"{'too much' if self.glaring else 'fine'}, {self.glare:.1%}"
        light = "too dark" if self.dark else "too bright" if self.washed_out else "fine"
        return [
            focus,
            Dial("Glare", min(1, self.glare / (2 * MOST_GLARE)), not self.glaring, glare),
            Dial("Light", self.median_grey / 255, light == "fine", f"{light}, {self.median_grey} of 255"),
        ]


def measure(picture: Picture, corners: Sequence[tuple[float, float]] | None = None) -> Meters:
    """With no `corners`, the mat is taken to be the middle of the view."""
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    height, width = grey.shape
    middle = np.array([(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]) * (width, height)
    coarse = grey[::4, ::4]
    mat = np.zeros(coarse.shape, np.uint8)
    cv2.fillConvexPoly(mat, (np.array(corners or middle) / 4).astype(np.int32), (1,))
    return Meters(
        edge_px=_edge_px(grey),
        glare=float(np.mean(coarse[mat > 0] >= BURNT_GREY)),
        median_grey=int(np.median(coarse)),
        brightest_grey=int(np.percentile(coarse, 99.8)),
    )


def _edge_px(grey: Picture) -> float | None:
    """An edge's height over its steepness, which neither the light nor the dice's colour changes."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    height = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((21, 21), np.uint8))
    across, down = (cv2.convertScaleAbs(slope, alpha=1 / 4) for slope in cv2.spatialGradient(smooth))
    # The steepest point of each tile, in grey levels over two pixels.
    tiles = np.s_[10::21, 10::21]
    steepest = cv2.dilate(np.maximum(across, down), np.ones((21, 21), np.uint8))[tiles].ravel()
    best = np.argsort(steepest)[-12:]
    heights = height[tiles].ravel()[best].astype(float)
    if np.median(heights) < LEAST_CONTRAST:
        return None
    return float(np.median(2 * heights / np.maximum(steepest[best], 1)) * min(1, WIDTH_PX / grey.shape[1]))


def changed_share(before: Picture, after: Picture) -> float:
    """How much of the view differs between two full pictures."""
    if before.shape != after.shape:
        return 1.0
    return float(np.mean(cv2.absdiff(before[::4, ::4], after[::4, ::4]).max(axis=2) > 40))
