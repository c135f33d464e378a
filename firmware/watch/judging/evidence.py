"""What the last frames and the sensor show of how some new dice came to the mat. `verdict.py` judges it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import median_low

from firmware.throw import Context, degrees_apart
from firmware.watch.judging.cover import Cover, cover_over
from firmware.watch.tracking.cup_tracker import CupTracker
from firmware.watch.tracking.dice_tracker import DiceTracker
from firmware.watch.tracking.look import Look, faces_of, twin_of
from firmware.watch.tracking.motion import Motion
from firmware.watch.tracking.rims import Cup
from firmware.watch.tracking.rolling import Roll, rested_since, trace_roll
from firmware.watch.tracking.sensor import Sensor
from vision import Die

HEARD_S = 8.0
LOADED_S = 0.5  # A cup that is down so soon after the dice were picked up has not been shaken.
DRAG_S = 1.2
HASTY_S = 0.8  # The least time in which dice are picked up, shaken and thrown.
# Dice that are dropped scatter less than this, and stop sooner.
ROLL_WIDTHS, ROLL_S, LONG_ROLL_S = 1.5, 0.19, 0.39
FAR_WIDTHS = 2.5
SURE_FRAMES = 5  # A trace through fewer may have followed a fingertip.
TOGETHER_S = 0.5
TOSS_S = 0.12
ARM_BEFORE_S, ARM_AFTER_S = 0.6, 0.2
OTHER_SIDE_DEG = 70


@dataclass(frozen=True)
class Evidence:
    """Each measurement is made when it is first asked for: a plain slam needs few of them.

    It holds for one frame. `called_s` is when the last throw was read.
    """

    look: Look
    new: list[Die]
    context: Context
    called_s: float
    motion: Motion
    mat: DiceTracker
    cups: CupTracker
    sensor: Sensor

    # Where they came from.

    @cached_property
    def cup(self) -> Cup | None:
        """The rim that stood where they lie."""
        return self.cups.cup_over(self.new, self.called_s)

    @property
    def parked_on(self) -> bool:
        """That cup was set on dice with these faces."""
        cup, unseen = self.cup, self.mat.unseen(self.look)
        return faces_of(self.new) <= faces_of(o.die for o in unseen if cup and cup.covers(o.die.x, o.die.y))

    @property
    def dragged(self) -> bool:
        """That cup had just stood on dice elsewhere."""
        return bool(self.cup and self.mat.cupped_s > self.cup.seen.t_s - DRAG_S)

    @property
    def in_open_cup(self) -> bool:
        """They are inside a rim now, or that cup stood there before they were picked up elsewhere."""
        cup, cups = self.cup, self.cups
        # A cup may scoop dice up where they lie, but cannot throw them at once.
        scooped = self.never_left and self.away_s >= HASTY_S
        if cup and not (self.dragged or scooped):
            stood_s = cups.down_s if cups.cup and cups.cup.hides(cup.x, cup.y) else cup.seen.t_s
            if stood_s - self.left_s < LOADED_S:
                return True
        return not (cup and self.at_rest) and cups.surrounds(self.new, self.mat.empty)

    @cached_property
    def cover(self) -> Cover:
        return cover_over(self.new, min(self._rests_s), self.motion, self.cups.px_per_mm)

    @property
    def only_hidden(self) -> bool:
        return all(twin_of(die, self.mat.gone) for die in self.new)

    @property
    def never_left(self) -> bool:
        """They are the dice that are missing from places that have not been seen bare."""
        unseen = faces_of(lying.die for lying in self.mat.unseen(self.look))
        return faces_of(self.new) <= unseen or unseen.total() >= len(self.new) > len(self.mat.gone)

    @cached_property
    def left_s(self) -> float:
        back = sum(bool(twin_of(die, self.mat.gone)) for die in self.new)
        return self.mat.left_s(self.look, len(self.new) - back)

    @property
    def away_s(self) -> float:
        """How long they were off the mat."""
        return self.came_s - self.left_s

    @property
    def hand_left(self) -> bool:
        """While they were away, the hand was once out of view, or too fast to be seen."""
        return any(map(self.mat.has_no_hand, self.motion.between(self.left_s, self.came_s)))

    @property
    def new_faces(self) -> int:
        """How many show a face that was not picked up."""
        return (faces_of(die for die in self.new if die.sure) - self.mat.taken(self.look)).total()

    @property
    def same_faces(self) -> bool:
        return not self.new_faces

    # Whether they tumbled.

    @cached_property
    def _rests_s(self) -> list[float]:
        return [rested_since(die, self.motion) for die in self.new]

    @cached_property
    def rolls(self) -> list[Roll]:
        """Of the dice that rolled some way in the open."""
        traced = zip((trace_roll(die, self.motion) for die in self.new), self._rests_s, strict=True)
        return [
            roll
            for roll, rested_s in traced
            if roll
            and roll.frames > 1
            and rested_s - roll.began_s >= (ROLL_S if roll.widths >= ROLL_WIDTHS else LONG_ROLL_S)
        ]

    @property
    def moved_alone(self) -> bool:
        """One die was seen to move with nothing near it, however little."""
        roll = trace_roll(self.new[0], self.motion)
        return bool(roll and self._rests_s[0] - roll.began_s >= TOSS_S)

    @property
    def rolled(self) -> bool:
        """A short trace has followed the hand if it has gaps, or if the dice were seen to drop in place."""
        if 2 * len(self.rolls) < len(self.new):
            return False
        unbroken = any(roll.widths >= FAR_WIDTHS and 3 * roll.gaps <= roll.frames for roll in self.rolls)
        return self.rolled_far or (unbroken and not self.cover.tumbled_s)

    @property
    def rolled_far(self) -> bool:
        """One of them surely did, though a hand may have been too near to follow the others."""
        return any(roll.widths >= FAR_WIDTHS and roll.frames >= SURE_FRAMES for roll in self.rolls)

    @property
    def came_s(self) -> float:
        """When they came into view."""
        return median_low(roll.began_s for roll in self.rolls) if self.rolled else min(self._rests_s)

    # Whether they came together.

    @property
    def came_together(self) -> bool:
        return max(self._rests_s) - min(self._rests_s) < TOGETHER_S

    @property
    def spread_mm(self) -> float:
        """Between the furthest two that lie on the mat."""
        places = [(die.x, die.y) for die in self.new if die.lie != "off_mat"]
        return max((math.dist(*pair) for pair in combinations(places, 2)), default=0) / self.cups.px_per_mm

    @property
    def among_turned(self) -> bool:
        """Others lie there that were put down by hand."""
        return any(lying.turned and not twin_of(lying.die, self.new) for lying in self.mat.lying)

    @property
    def room_mm(self) -> float:
        """Between them and the nearest die that lay there already."""
        others = [(die.x, die.y) for die in self.look.dice if die not in self.new]
        gaps = (math.dist((die.x, die.y), other) for die in self.new for other in others)
        return min(gaps, default=math.inf) / self.cups.px_per_mm

    @property
    def complete(self) -> bool:
        """With those that lay there, they are all the dice in play."""
        if self.context.farming:
            return len(self.look.dice) >= self.context.dice
        return len(self.new) >= max(self.context.thrown_counts)

    @property
    def one_short(self) -> bool:
        """One more would make a throw. It may be under another, still in the cup, or on the floor."""
        context = self.context
        short = context.dice - len(self.look.dice) if context.farming else 1
        return short == 1 and len(self.new) > 1 and len(self.new) + 1 in context.thrown_counts

    @property
    def at_rest(self) -> bool:
        return 2 * sum(die in self.look.resting for die in self.new) >= len(self.new)

    @property
    def partly_covered(self) -> bool:
        return self.look.reading.verdict == "blocked" and self.mat.is_crowded(
            self.look, self.motion.history[0]
        )

    # Whose arm, and what the sensor heard.

    @cached_property
    def arm_deg(self) -> float | None:
        came_s = min(self._rests_s) if self.cup else self.came_s
        return self.mat.arm_deg(came_s - ARM_BEFORE_S, came_s + ARM_AFTER_S, self.new)

    @property
    def changed_hands(self) -> bool | None:
        """They were picked up from one side of the table, and came back from another."""
        taken_deg, arm_deg = self.mat.taken_by_deg, self.arm_deg
        if taken_deg is None or arm_deg is None:
            return None
        return degrees_apart(taken_deg, arm_deg) > OTHER_SIDE_DEG

    @property
    def shaken(self) -> bool:
        return self.sensor.shaken_since(max(self.called_s, self.look.t_s - HEARD_S))

    @property
    def knocked(self) -> bool:
        return self.sensor.knocked_since(max(self.called_s, self.left_s, self.look.t_s - HEARD_S))

    @property
    def unheard(self) -> bool:
        """A switch that heard the last throw has heard nothing since."""
        return self.sensor.trusted and not self.sensor.knocked_since(self.called_s)
