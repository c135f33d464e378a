"""Takes a hand-held camera's wobble out of the small stream, so that what lies still looks still."""

import cv2
import numpy as np

from firmware.watch.tracking.motion import Grid

CORNERS = 120
LEAST_CORNERS = 6
UNMOVED_PX = 0.05
MOST_WOBBLE_PX = 12  # Between two frames. More is a cut, or something large passing.
MOST_DRIFT = 0.12  # Of the picture's width.


class Stabiliser:
    """`to_first` takes a point of the newest frame to where it was in the first."""

    def __init__(self, small: Grid) -> None:
        self._last = small
        self.to_first: Grid = np.eye(3)

    def steady(self, small: Grid) -> Grid:
        self.to_first = self.to_first @ self._step_back(small)
        self._last = small
        height, width = small.shape
        if np.abs(self.to_first[:2, 2]).max() > MOST_DRIFT * width:
            self.to_first = np.eye(3)
        # The blur hides what is left of the wobble, and that a shifted frame is softer than the first.
        soft = cv2.GaussianBlur(small, (3, 3), 0)
        return cv2.warpAffine(soft, self.to_first[:2], (width, height), borderMode=cv2.BORDER_REPLICATE)

    def _step_back(self, small: Grid) -> Grid:
        """The camera's own movement is what most corners, from all over the view, agree on."""
        step: Grid = np.eye(3)
        here = cv2.goodFeaturesToTrack(small, CORNERS, 0.005, small.shape[1] / 24)
        if here is None or len(here) < LEAST_CORNERS:
            return step
        there, found, _ = cv2.calcOpticalFlowPyrLK(small, self._last, here, here.copy(), winSize=(15, 15))
        here, there = here[found == 1], there[found == 1]
        if len(here) < LEAST_CORNERS:
            return step
        shifts = np.linalg.norm(there - here, axis=1)
        if np.quantile(shifts, 0.25) < UNMOVED_PX or np.median(shifts) > MOST_WOBBLE_PX:
            return step
        fit, agreeing = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=0.5)
        if fit is not None and agreeing.mean() > 0.5:
            step[:2] = fit
        return step
