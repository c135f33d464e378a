"""Decides whether dice that were not there before were thrown or only handled.

There are two witnesses to a throw: the cup's rim over the place where the dice then lie, and the
sensor. Either is enough. When neither speaks, it matters whether they have lately been reliable.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from firmware.throw import Context
from firmware.watch.cup import Cup, find_cups
from firmware.watch.look import Look, faces_of, twin_of
from firmware.watch.mat import LOADING_S, Mat
from firmware.watch.motion import Glimpse, Motion
from firmware.watch.rolling import rested_since, rolled_since
from firmware.watch.sensor import Sensor
from rules.dice import DICE
from vision import Die

SEARCH_S = 0.5
SEARCH_FRAMES = 5
HEARD_S = 8.0
PLAIN = 0.9  # How plainly a moving thing must be a die.
FLICK_S = 0.25
DRAG_S = 1.2
RIMLESS_THROWS = 3


@dataclass(frozen=True)
class Origin:
    """That the dice were thrown, unless there is a `doubt` to put to people."""

    cup: Cup | None = None
    tossed: bool = False
    doubt: str = ""


class Origins:
    def __init__(self, motion: Motion, mat: Mat, sensor: Sensor, px_per_mm: float) -> None:
        self._motion, self._mat, self._sensor, self._px_per_mm = motion, mat, sensor, px_per_mm
        self._first_glimpse = motion.now
        self._called_s = -math.inf
        self._rimless = 0

    def note_throw(self, t_s: float, origin: Origin) -> None:
        if not origin.tossed:
            self._rimless = 0 if origin.cup else self._rimless + 1
        if origin.cup and not origin.doubt:
            self._sensor.note_throw(max(self._called_s, origin.cup.seen.t_s - HEARD_S))
        self._called_s = t_s

    def of(self, look: Look, last_cup: Cup | None, context: Context) -> Origin | None:
        """None if the look shows no throw."""
        known = [lying.die for lying in self._mat.lying if lying.known_s <= look.t_s]
        new = [die for die in look.dice if not twin_of(die, known)]
        if not any(die in look.resting or die.confidence > PLAIN for die in new):
            return None
        if context.opening and len(new) == 1 and self._tumbled(new[0], look):
            return Origin(tossed=True)
        if not self._shaken and all(twin_of(die, self._mat.gone) for die in new):
            return None
        if cup := self.cup_over(new, last_cup, self._called_s):
            return self._with_rim(cup, new, look, context)
        if len(self._mat.unseen(look)) >= len(new) or look.t_s - self._mat.emptied_s < LOADING_S:
            return None
        if context.opening:
            alone = len(new) == 1 and look.at_rest and not self._mat.all_counted(look)
            return Origin(tossed=True, doubt="This die was not seen to roll.") if alone else None
        if len(look.resting) < DICE or len(new) not in context.thrown_counts:
            return None
        return self._without_rim(look)

    @property
    def _shaken(self) -> bool:
        return self._sensor.shaken_since(max(self._called_s, self._motion.now.t_s - HEARD_S))

    @property
    def _sensor_denies(self) -> bool:
        return self._sensor.trusted and not self._sensor.knocked_since(self._called_s)

    def _tumbled(self, die: Die, look: Look) -> bool:
        out_s = rolled_since(die, self._motion) if die in look.resting else None
        # A die that is flicked along keeps its face, and soon stops.
        flicked = any(lying.die.face == die.face for lying in self._mat.unseen(look))
        return out_s is not None and not (flicked and rested_since(die, self._motion) - out_s < FLICK_S)

    def _with_rim(self, cup: Cup, new: list[Die], look: Look, context: Context) -> Origin | None:
        """With the same faces, the cup was parked on the dice or dragged them, unless it was shaken."""
        mat = self._mat
        parked_on = faces_of(old.die for old in mat.unseen(look) if cup.covers(old.die.x, old.die.y))
        dragged = mat.all_counted(look) and (mat.cupped_s > cup.seen.t_s - DRAG_S or self._sensor_denies)
        if not self._shaken and (dragged or faces_of(new) <= parked_on):
            return None
        if self._called_s == -math.inf and cup.stands_in(self._first_glimpse):
            return Origin(cup, doubt="The cup was already down when the camera started.")
        return Origin(cup, tossed=context.opening and len(new) == 1)

    def _without_rim(self, look: Look) -> Origin | None:
        """The right number of dice came back to the mat, by hand or from a cup whose rim was covered."""
        doubt = Origin(doubt="These dice were not seen to come from the cup.")
        if self._mat.all_counted(look):
            return doubt if self._shaken else None
        denials = (self._rimless < RIMLESS_THROWS) + self._sensor_denies
        if self._shaken or denials == 0:
            return Origin()
        return doubt if denials == 1 else None

    def cup_over(self, dice: list[Die], last_cup: Cup | None, since_s: float) -> Cup | None:
        """The cup that stood where most of these dice lie, and has been lifted."""
        now = self._motion.now

        def fits(cup: Cup) -> bool:
            most = 2 * sum(cup.covers(die.x, die.y) for die in dice) >= min(len(dice), 2)
            return most and cup.seen.t_s > since_s and not cup.stands_in(now)

        if last_cup and fits(last_cup):
            return last_cup
        xs, ys, reach = [die.x for die in dice], [die.y for die in dice], 2 * dice[0].size
        box = (min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach)
        for glimpse in self._frames_before(dice, since_s):
            if cup := next(filter(fits, find_cups(glimpse, box, self._px_per_mm)), None):
                return cup
        return None

    def _frames_before(self, dice: list[Die], since_s: float) -> list[Glimpse]:
        """A cup slammed and lifted in one movement never rests, but leaves a sharp frame or two."""
        motion = self._motion
        shown_s = sorted(rested_since(die, motion) for die in dice)[(len(dice) - 1) // 2]
        frames = [g for g in motion.history if max(since_s, shown_s - SEARCH_S) < g.t_s < shown_s]
        # Of a run of frames in which nothing moves, one will do.
        frames = frames[:1] + [g for before, g in pairwise(frames) if before.moving.any() or g.moving.any()]
        return sorted(frames, key=lambda glimpse: glimpse.moving.sum())[:SEARCH_FRAMES]
