"""Keeps a calibration true through the night: follows the mat, its stains and a change of dice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from msgspec import structs

from vision.calibration.camera_pose import snap_to_edges, view_from_corners
from vision.calibration.empty_view import refreshed
from vision.calibration.experience import Experience, Outcome
from vision.calibration.from_play import MOST_LOGOS, with_dice, with_mat
from vision.calibration.mat_finder import find_corners
from vision.calibration.measure import Measure, usual_face_mm, usual_spans_mm
from vision.faces.detection import Detection
from vision.faces.logo import aces_among, pattern_of
from vision.foreground import Backdrop
from vision.reading import Picture
from vision.rig import MOVED_MM, Rig
from vision.view import View

THROWS_TO_LEARN = 3
_OTHER_SIZE, _OTHER_SPAN, _SAME_SPAN = 0.09, 0.05, 0.02


class Tracker:
    """While `doubt` gives a reason, the geometry is not to be trusted with a foul."""

    def __init__(self, rig: Rig) -> None:
        self._given, self.rig, self.backdrop = rig, rig, Backdrop(rig)
        self.forget()

    def forget(self) -> None:
        self._use(self._given)
        self._known = self.rig
        self._lost = self._learning = False
        self._logos = list(self.rig.logos)
        self._new_throws: dict[tuple[int, ...], list[tuple[Measure, bytes]]] = {}

    @property
    def doubt(self) -> str:
        if self._lost or self.rig is not self._known:
            return "the mat or the camera has moved"
        return "these dice are still being learned" if self._learning or self._new_throws else ""

    def _use(self, rig: Rig) -> None:
        if rig is not self.rig:
            self.rig, self.backdrop = rig, Backdrop(rig)

    def finds_mat(self, picture: Picture) -> bool:
        """Whether a calibrated mat shows in a picture from a camera that has been moved."""
        if self.rig.outline or picture.shape != self.rig.empty.shape:
            return False
        self.follow_mat(picture)
        return not self._lost

    def follow_mat(self, picture: Picture) -> None:
        """A mat that has moved is found again, with the old picture of it moved to match."""
        self._lost = False
        for rig in dict.fromkeys((self._known, self.rig)):
            if rig.drift_mm(picture) <= MOVED_MM:
                return self._use(rig)
        known = self._known
        scale = known.view.px_per_mm(0, 0)
        corners = find_corners(picture, np.empty((0, 2)), (known.mat_mm[0] * scale, known.mat_mm[1] * scale))
        if corners is None:
            self._lost = True
            return None
        moved = []
        # It may have been put back either way round.
        for order in (corners, np.roll(corners, 2, 0)):
            view = view_from_corners(order, known.mat_mm, known.view, lens_known=True)
            moved.append(_seen_from(known, snap_to_edges(picture, view, known.mat_mm, lens_known=True)))
        return self._use(min(moved, key=lambda rig: _unlike(rig, picture)))

    def see_empty(self, picture: Picture) -> None:
        """Takes in new stains and light, but no thing lying on the mat: a die on that is still a foul."""
        self.follow_mat(picture)
        if self._lost:
            return
        rig = with_mat(self.rig, picture) if self.rig.from_play else self.rig
        moved = rig is not self.rig
        empty = picture.copy() if moved else refreshed(rig.empty, self.backdrop.compare(picture), picture)
        self._known = replace(rig, empty=empty)
        self._use(self._known)

    def learn_flat(self, dice: Sequence[tuple[Measure, bytes]]) -> None:
        """Dice that were thrown, each with its logo's pattern if it has one. Only a rig from play learns."""
        if self.rig.from_play and not self.doubt:
            self._logos += [logo for _, logo in dice if logo][: MOST_LOGOS - len(self._logos)]
            self._known = with_dice(self.rig, [die for die, _ in dice], self._logos)
            self._use(self._known)

    def learn(self, outcome: Outcome) -> None:
        self._amend(experience=self.rig.experience.including(outcome))

    def _amend(self, **changes: Any) -> None:
        """Changes what does not depend on where the mat is."""
        settled = self.rig is self._known
        self._known = replace(self._known, **changes)
        self.rig = self._known if settled else replace(self.rig, **changes)

    def learn_dice(self) -> None:
        self._learning = True
        self._new_throws.clear()

    def follow_dice(self, picture: Picture, found: list[tuple[Detection, Measure]]) -> float:
        """The size of these dice. Three different throws of other dice make them the rig's."""
        rig, dice = self.rig, [die for _, die in found]
        if len(dice) < 3:
            return rig.die_mm
        grown = usual_face_mm(dice) / rig.face_mm
        misses = [abs(wider) for die in dice if (wider := die.span_ratio(rig.spans_mm)) is not None]
        # The pips are the finer measure: where two dice have the usual span, the size is only misjudged.
        resized = abs(np.log(grown)) > _OTHER_SIZE and sum(miss < _SAME_SPAN for miss in misses) < 2
        respaced = sum(miss > _OTHER_SPAN for miss in misses) >= 3
        if not (self._learning or resized or respaced):
            self._new_throws.clear()
            return rig.die_mm
        # The same throw is often read in several frames.
        self._new_throws[tuple(sorted(die.value for die in dice))] = [
            (die, pattern_of(picture, one.face) if one.has_logo else b"") for one, die in found
        ]
        if len(self._new_throws) >= THROWS_TO_LEARN:
            self._adopt([die for throw in self._new_throws.values() for die in throw])
        return rig.die_mm * grown if resized else rig.die_mm

    def _adopt(self, found: list[tuple[Measure, bytes]]) -> None:
        rig, dice = self.rig, [die for die, _ in found]
        die_mm = rig.die_mm * usual_face_mm(dice) / rig.face_mm
        # They were measured as if their tops were at the old height.
        nearer = (rig.view.eye_mm[2] - die_mm) / (rig.view.eye_mm[2] - rig.die_mm)
        dice = [
            structs.replace(die, face_mm=die.face_mm * nearer, span_mm=die.span_mm and die.span_mm * nearer)
            for die in dice
        ]
        logos = aces_among([logo for _, logo in found if logo], [die.value for die in dice])
        self._amend(
            die_mm=die_mm * nearer,
            face_mm=usual_face_mm(dice),
            spans_mm=usual_spans_mm(dice),
            flats=tuple(dice),
            logos=logos or rig.logos,
            experience=Experience(),
        )
        self.backdrop = Backdrop(self.rig)
        self._learning = False
        self._new_throws.clear()


def _seen_from(rig: Rig, view: View) -> Rig:
    width, height = rig.size
    columns, rows = width // 16, height // 16
    grid = np.meshgrid((np.arange(columns) + 0.5) * width / columns, (np.arange(rows) + 0.5) * height / rows)
    on_mat = view.to_mm(np.stack(grid, -1) - 0.5)
    before = rig.view.to_px(np.dstack([on_mat, np.zeros((rows, columns))])).astype("f4")
    empty = cv2.remap(
        rig.empty, cv2.resize(before, rig.size), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )  # type: ignore[call-overload]
    return replace(rig, view=view, empty=empty)


def _unlike(rig: Rig, picture: Picture) -> float:
    backdrop = Backdrop(rig)
    return float(sum(cv2.mean(np.abs(backdrop.compare(picture).change), backdrop.mat)))
