"""What moves, what has come to rest, and what is no part of the table, whatever the light does.

Everything is judged on fine detail in the logarithm of brightness. A dimmer, a television or the soft
shadow of an arm multiplies brightness smoothly, so it leaves that detail as it was.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from firmware.watch.grids import CELL_PX, Grid, around, by_cell, grown, islands
from firmware.watch.steady import Shot
from vision import Die

STILL_S, LIVELY_S = 0.06, 1.0
MEMORY_S = 3.0
STUCK_S = 0.8  # Frames that repeat for longer after a movement are taken to show that it has ended.
TABLE_EVERY_S, TABLE_VIEWS = 1.0, 7  # What is in most of these views is part of the table.
LEAST_CHANGE, NOISE_MARGIN = 3, 2.5
SHIMMER = 0.25  # The share of its own strength by which a still edge varies between frames.
ALIKE = 0.8
BLURRED, FOCUSED = 0.82, 0.96  # The sharpness at which a blur begins, and ends.
REPEATED, LIVE = 0.3, 0.13  # The grain below which a frame may be a repeat, and must be.
BUSY_CELLS = 15  # So much movement does not end from one frame to the next.
PLAIN_STEP = 15  # In tone, from one cell to the next.
HANDFUL = 9  # In widths of a die: the most that five take up as they roll or lie together.
FLAT = 128  # The value of `detail` where there is none.

_BLOCK = np.ones((2, 2), np.uint8)


@dataclass(frozen=True, eq=False)
class Moment:
    """One steadied frame. It is not `fresh` if the stream stuck as something moved.

    By cell, the `strength` of its `detail`, what is `moving`, and what is `lively`: it has moved in the last
    second.
    """

    t_s: float
    tone: Grid
    detail: Grid
    strength: Grid
    moving: Grid
    fresh: bool = True
    sharp: bool = True
    lively: Grid | bool = True

    @classmethod
    def still(cls, t_s: float, tone: Grid) -> "Moment":
        strength = _strength(detail := _detail(tone))
        return cls(t_s, tone, detail, strength, np.zeros(strength.shape, bool))

    @property
    def good(self) -> bool:
        return self.fresh and self.sharp

    @cached_property
    def shade(self) -> Grid:
        """The `tone` of each cell."""
        return by_cell(self.tone)

    def likeness(self, other: "Moment", die: Die) -> float:
        """How much the other shows the same thing in that die's place, turned the same way: up to 1."""
        patch = around(self.detail, die.x, die.y, die.size / 2)
        return float(
            cv2.matchTemplate(
                around(other.detail, die.x, die.y, die.size / 2 + 1), patch, cv2.TM_CCOEFF_NORMED
            ).max()
        )

    def shares(self, other: "Moment", die: Die) -> bool:
        return self.likeness(other, die) > ALIKE


class Motion:
    """Follows the steadied stream, in its pixels. `table` is the view with no hand or die in it."""

    def __init__(self, shot: Shot) -> None:
        self.now = self.table = Moment.still(shot.t_s, shot.tone)
        self.history = deque([self.now])
        self.moved_s = shot.t_s
        self._cell_moved_s = np.full(self.now.moving.shape, shot.t_s)
        self._views = deque([shot.tone], TABLE_VIEWS)
        self._looked_at = self.now.detail.copy()
        self._stirred = self.now.moving.copy()
        self._least = LEAST_CHANGE
        self._stuck_s: float | None = None
        self._was_live = True
        self._things: WeakKeyDictionary[Moment, tuple[Grid, Grid]] = WeakKeyDictionary()
        self._rolling: WeakKeyDictionary[Moment, Grid] = WeakKeyDictionary()

    def see(self, shot: Shot) -> None:
        t_s, detail = shot.t_s, _detail(shot.tone)
        change = by_cell(cv2.absdiff(detail, self.before(t_s - STILL_S).detail))
        if shot.grain > REPEATED:
            # Most of the view rests even while an arm crosses it, so the lower third is the camera's noise.
            sample = np.sort(change[::4, ::4], axis=None)
            self._least = max(LEAST_CHANGE, int(NOISE_MARGIN * sample[len(sample) // 3]))
        moving = self._exceeds(change, strength := _strength(detail))
        sharp = shot.sharpness >= (BLURRED if self.now.sharp else FOCUSED)
        fresh = self._is_fresh(shot, moving)
        if moving.any():
            self._cell_moved_s[moving] = self.moved_s = t_s
            self._stirred |= moving
        lively = self._cell_moved_s > t_s - LIVELY_S
        self.now = Moment(t_s, shot.tone, detail, strength, moving, fresh, sharp, lively)
        self.history.append(self.now)
        while t_s - self.history[0].t_s > MEMORY_S:
            self.history.popleft()

    def _is_fresh(self, shot: Shot, moving: Grid) -> bool:
        just_moved = shot.t_s - self.moved_s < 2.5 * (shot.t_s - self.now.t_s)
        stopped_dead = np.count_nonzero(self.now.moving) > BUSY_CELLS and not moving.any()
        repeated = stopped_dead or shot.grain < (LIVE if moving.any() else REPEATED)
        if self._stuck_s is None and just_moved and repeated:
            self._stuck_s = shot.t_s
        # An encoder may send a stuck picture afresh now and then, so one live frame is not enough.
        elif shot.grain > LIVE and (moving.any() or (self._was_live and not (just_moved and repeated))):
            self._stuck_s = None
        self._was_live = shot.grain > LIVE
        return self._stuck_s is None or shot.t_s - self._stuck_s > STUCK_S

    def learn_table(self, but_for: Iterable[Die]) -> None:
        """Things that stay become part of it, such as a glass or a shadow. Those dice do not."""
        if self.now.t_s - self.table.t_s < TABLE_EVERY_S or not self.now.good:
            return
        view = self._views[-1].copy()
        cv2.copyTo(self.now.tone, _by_pixel(self._resting(CELL_PX, TABLE_EVERY_S / 2)), view)
        for die in but_for:
            around(view, die.x, die.y, 1.5 * die.size)[:] = around(
                self.table.tone, die.x, die.y, 1.5 * die.size
            )
        self._views.append(view)
        self.table = Moment.still(
            self.now.t_s, _median([self._views[0]] * (TABLE_VIEWS - len(self._views)) + [*self._views])
        )

    def paint_out(self, dice: Iterable[Die]) -> None:
        """Those that were in the first view are no part of the table either."""
        places = np.zeros_like(self.table.tone)
        for die in dice:
            around(places, die.x, die.y, die.size)[:] = 1
        tone = cv2.inpaint(self.table.tone, places, 3, cv2.INPAINT_NS)
        self.table, self._views = Moment.still(self.table.t_s, tone), deque([tone], TABLE_VIEWS)

    @property
    def calm_s(self) -> float:
        """How long nothing at all has moved."""
        return self.now.t_s - self.moved_s

    def still_s(self, x: float, y: float, reach: float) -> float:
        """How long nothing has moved within reach of a point."""
        return self.now.t_s - float(around(self._cell_moved_s, x, y, reach, CELL_PX).max())

    def differing(self, one: Moment, other: Moment) -> Grid:
        """The cells in which one does not look like the other."""
        return self._exceeds(by_cell(cv2.absdiff(one.detail, other.detail)), other.strength)

    def rolling(self, moment: Moment, die_px: float) -> Grid:
        """The cells where something as small as a few dice is moving, with bare table all round it."""
        if moment in self._rolling:
            return self._rolling[moment]
        # A tumbling die changes all over. A hand changes only along its edges, in lines one cell wide.
        solid: Grid = cv2.dilate(cv2.erode(moment.moving.view(np.uint8), _BLOCK), _BLOCK, anchor=(0, 0)) > 0
        if solid.any():
            # What has long been still, such as a shadow's edge, holds no die.
            small, large = self.things(moment, die_px)
            was_there = self.things(self.before(moment.t_s - LIVELY_S), die_px)[1]
            solid &= small | islands(large & (moment.lively | ~was_there), die_px, HANDFUL * die_px)[0]
        self._rolling[moment] = solid
        return solid

    def things(self, moment: Moment, die_px: float) -> tuple[Grid, Grid]:
        """The cells of what is no part of the table: of things as small as a few dice, and of arms."""
        if moment not in self._things:
            # A quick arm is a blur, which shows only as a step in shade.
            step = cv2.morphologyEx(
                cv2.subtract(moment.shade, self.table.shade, dtype=cv2.CV_16S), cv2.MORPH_GRADIENT, _BLOCK
            )
            foreign = self.differing(moment, self.table) | (step > PLAIN_STEP)
            # An edge that only the table's picture has is a shadow that has gone, and no thing.
            own_step = cv2.morphologyEx(moment.shade, cv2.MORPH_GRADIENT, _BLOCK)
            foreign &= (moment.strength > self._least) | (own_step > PLAIN_STEP / 2)
            self._things[moment] = islands(foreign, die_px, HANDFUL * die_px)
        return self._things[moment]

    def arrived(self, margin_px: float, rested_s: float = 0) -> Grid:
        """The cells where something has come since they were last looked at, with no motion near it."""
        arrived: Grid = self._stirred & ~self.now.moving
        if arrived.any():
            arrived &= self._resting(margin_px, rested_s) & (self.now.strength > self._least)
        if arrived.any():
            news = by_cell(cv2.absdiff(self.now.detail, self._looked_at))
            arrived &= self._exceeds(news, self.now.strength) & self.differing(self.now, self.table)
        return arrived

    def mark_seen(self, margin_px: float) -> None:
        """What rests now no longer counts as arrived."""
        resting = self._resting(margin_px, 0)
        self._stirred &= ~resting
        cv2.copyTo(self.now.detail, _by_pixel(resting), self._looked_at)

    def forget(self, die: Die) -> None:
        """Whatever rests in its place next has arrived, even if it looks the same."""
        around(self._looked_at, die.x, die.y, die.size)[:] = FLAT

    def before(self, t_s: float) -> Moment:
        """The last up to that time, or else the oldest that is remembered."""
        return next((moment for moment in reversed(self.history) if moment.t_s <= t_s), self.history[0])

    def between(self, from_s: float, to_s: float) -> list[Moment]:
        return [moment for moment in self.history if from_s < moment.t_s < to_s and moment.fresh]

    def _exceeds(self, change: Grid, strength: Grid) -> Grid:
        exceeding: Grid = cv2.addWeighted(change, 1, strength, -SHIMMER, 0) > self._least
        return exceeding

    def _resting(self, margin_px: float, rested_s: float) -> Grid:
        return ~grown(self._cell_moved_s >= self.now.t_s - rested_s, margin_px)


def _detail(tone: Grid) -> Grid:
    return cv2.addWeighted(tone, 1, cv2.blur(tone, (5, 5)), -1, FLAT)


def _strength(detail: Grid) -> Grid:
    return by_cell(cv2.convertScaleAbs(detail, beta=-FLAT))


def _by_pixel(cells: Grid) -> Grid:
    return cv2.resize(cells.view(np.uint8), None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)


def _median(views: list[Grid]) -> Grid:
    """For a few pictures, a bubble sort of whole ones is ten times quicker than numpy's median."""
    for last in range(len(views) - 1, len(views) // 2 - 1, -1):
        for n in range(last):
            views[n], views[n + 1] = cv2.min(views[n], views[n + 1]), cv2.max(views[n], views[n + 1])
    return views[len(views) // 2]
