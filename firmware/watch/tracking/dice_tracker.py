"""Remembers which dice lie on the mat between looks, and notices when they are picked up."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from firmware.watch.tracking.arm import arm_side_deg
from firmware.watch.tracking.look import Look, faces_of, twin_of
from firmware.watch.tracking.motion import CELL_PX, STILL_S, Grid, Motion, SmallFrame, around, looks_alike
from vision import Die

NEARBY = 2.0  # In widths of a die: whatever covers one shows an edge within this reach.
LOADING_S = 0.8  # No cup is loaded, shaken and slammed in less.
HAND_CELLS = 20
SHADOW = 22  # In tone: a change of brightness by about a third.
DEEP_SHADOW = 45
HIDDEN_S = 2.0
UNDECIDED_S = 1.5
MOST_GONE = 20
REACHING_S = 0.5
PICKING_UP_S = 0.8


@dataclass(frozen=True)
class TrackedDie:
    """A die and how it looked when last seen. Until `known_s` it may yet turn out to be part of a throw.

    A `turned` die was put down by hand, among faces that were never thrown.
    """

    die: Die
    seen: SmallFrame
    known_s: float
    turned: bool = False
    left_s: float = math.inf

    def shows_in(self, frame: SmallFrame) -> bool:
        return looks_alike(self.seen.detail, frame.detail, self.die.x, self.die.y, self.die.size)


class DiceTracker:
    """A die that is merely out of sight, under a hand or the cup, still lies here."""

    def __init__(self, motion: Motion, empty: SmallFrame) -> None:
        self._motion = motion
        self.empty = empty
        self.lying: list[TrackedDie] = []
        self._spares: list[Die] = []
        self._gone: list[TrackedDie] = []
        self.taken_by_deg: float | None = None
        self.counted: Counter[int] = Counter()
        self.changed_s = self.emptied_s = motion.now.t_s
        self.cupped_s = -math.inf

    @property
    def dice(self) -> list[Die]:
        return [lying.die for lying in self.lying]

    @property
    def gone(self) -> list[Die]:
        """The dice that have been picked up since the last throw, where they lay."""
        return [lying.die for lying in self._gone]

    @property
    def set_aside(self) -> list[Die] | None:
        """What is left of the last throw, or None if some of it has been turned over."""
        lying = [lying for lying in self.lying if not twin_of(lying.die, self._spares)]
        if all(one.turned for one in lying):
            return []
        dice = [one.die for one in lying]
        return dice if faces_of(dice) <= self.counted and not any(one.turned for one in lying) else None

    def in_view(self) -> list[Die]:
        now = self._motion.now
        return [lying.die for lying in self.lying if lying.shows_in(now)]

    def count(self, look: Look, dice: tuple[Die, ...]) -> None:
        """These dice have been ruled on. Whatever happens to them from now on is handling."""
        self.lying = [TrackedDie(old.die, old.seen, min(old.known_s, look.t_s)) for old in self.lying]
        self.counted = faces_of(dice)
        self._spares = [die for die in look.dice if not twin_of(die, dice)]

    def forget_gone(self) -> None:
        self._gone, self.taken_by_deg = [], None

    def new_in(self, look: Look) -> list[Die]:
        known = [lying.die for lying in self.lying if lying.known_s <= look.t_s]
        return [die for die in look.dice if not twin_of(die, known)]

    def taken(self, look: Look) -> Counter[int]:
        """The faces that the dice showed which are no longer in their places."""
        return faces_of(lying.die for lying in self._gone + self.unseen(look))

    def left_s(self, look: Look, count: int) -> float:
        """When the last of that many dice left its old place."""
        # If enough are known to be gone, any others that are out of sight are a farm under an arm.
        gone = [old.left_s for old in self._gone if not twin_of(old.die, look.dice)]
        unseen = self.unseen(look) if len(gone) < count else []
        # What still shows in its place has not left it, though the reader no longer takes it for a die.
        seen_s = [self._last_seen_s(lying) for lying in unseen if not lying.shows_in(look.frame)]
        return max([-math.inf, *gone, *seen_s])

    def _last_seen_s(self, lying: TrackedDie) -> float:
        since = self._motion.between(lying.seen.t_s, math.inf)
        return next((frame for frame in reversed(since) if lying.shows_in(frame)), lying.seen).t_s

    def unseen(self, look: Look) -> list[TrackedDie]:
        return [lying for lying in self.lying if not twin_of(lying.die, look.dice)]

    def take(self, look: Look, all_dice: int, *, handled: bool) -> None:
        """New dice that were not plainly `handled` may be the first of a throw that is being uncovered."""
        known_s = look.t_s + (0 if handled else UNDECIDED_S)
        before = {lying.die: lying for lying in self.lying}
        hidden, lying = self.unseen(look), []
        arrived = [die for die in look.resting if not twin_of(die, before)]
        turned = not faces_of(die for die in arrived if die.sure) <= self.taken(look)
        only_hidden = [die for die in arrived if twin_of(die, self.gone)]
        self._gone = [old for old in self._gone if not twin_of(old.die, look.resting)]
        for die in look.resting:
            if twin := twin_of(die, before):
                lying.append(replace(before[twin], die=die if die.sure else twin, seen=look.frame))
                continue
            lying.append(TrackedDie(die, look.frame, known_s, turned))
            slid = next((old for old in hidden if old.die.face == die.face), None)
            hidden = [old for old in hidden if old is not slid]
            if handled and self._gone and not (slid or die in only_hidden):
                # It is one of those that were picked up: the one with its face, or else the first.
                self._gone.pop(next((n for n, old in enumerate(self._gone) if old.die.face == die.face), 0))
        hidden += [
            before[twin] for die in look.dice if die not in look.resting and (twin := twin_of(die, before))
        ]
        self._replace(lying + hidden[: max(0, all_dice - len(lying))])

    def follow(self, *, under_cup: list[Die]) -> None:
        """Lets go of the dice whose places are seen to be bare."""
        now, staying, gone = self._motion.now, [], []
        if under_cup:
            self.cupped_s = now.t_s
        if all(self._motion.moved_s < lying.seen.t_s for lying in self.lying):
            return
        for lying in self.lying:
            die = lying.die
            still_s = self._motion.still_s(die.x, die.y, NEARBY * die.size)
            if die in under_cup or not STILL_S <= still_s < now.t_s - lying.seen.t_s:
                staying.append(lying)
            elif lying.shows_in(now):
                staying.append(replace(lying, seen=now))
            elif still_s < HIDDEN_S and not self.is_bare(die, now, lying.seen):
                staying.append(lying)
            else:
                gone.append(lying)
                self._motion.forget(die.x, die.y, die.size)
        if gone:
            self._note_gone(gone)
        self._replace(staying)

    def _note_gone(self, gone: list[TrackedDie]) -> None:
        seen_s = max(map(self._last_seen_s, gone))
        # Its place is seen bare once the hand has gone, unless the hand or the cup stays near.
        left_s = min(self._motion.now.t_s - STILL_S, seen_s + PICKING_UP_S)
        self._gone = [*self._gone, *(replace(old, left_s=left_s) for old in gone)][-MOST_GONE:]
        self.taken_by_deg = self.arm_deg(seen_s - REACHING_S, seen_s + REACHING_S, [old.die for old in gone])

    def arm_deg(self, from_s: float, to_s: float, dice: list[Die]) -> float | None:
        """The side of the arm that was at those dice between those times."""
        motion = self._motion
        others = self.empty, motion.before(from_s - REACHING_S), motion.now
        return arm_side_deg(motion.between(from_s, to_s), others, dice)

    def _replace(self, lying: list[TrackedDie]) -> None:
        if len(lying) != len(self.lying):
            self.changed_s = self._motion.now.t_s
        if len(lying) < len(self.lying):
            self.emptied_s = self._motion.now.t_s
        self.lying = lying

    def is_bare(self, die: Die, frame: SmallFrame, other: SmallFrame) -> bool:
        """Whether all round a die's place there is only mat, or what the `other` frame shows as well."""
        place = (die.x, die.y, NEARBY * die.size)
        if around(self._foreign(frame, other), *place, CELL_PX).any():
            return False
        # The middle of a forearm is as smooth as felt, but seldom of the same shade.
        shade, *mat_shades = (np.median(around(g.tone, *place)) for g in (frame, other, self.empty))
        return any(abs(shade - mat_shade) < SHADOW for mat_shade in mat_shades)

    def is_open(self, die: Die, neighbour: Die, frame: SmallFrame) -> bool:
        """Whether bare mat reached from a neighbour to this die's place, though perhaps in shadow."""
        now = self._motion.now
        foreign = self._foreign(frame, now)
        for x, y in np.linspace((die.x, die.y), (neighbour.x, neighbour.y), 8).tolist():
            if around(foreign, x, y, 0.75 * die.size, CELL_PX).any():
                return False
        shade, mat_shade = (np.median(around(g.tone, die.x, die.y, die.size)) for g in (frame, self.empty))
        return bool(-DEEP_SHADOW < shade - mat_shade < SHADOW)

    def is_crowded(self, look: Look, earlier: SmallFrame) -> bool:
        """Whether more has come into view than the dice. A glass that stood there before hides none."""
        foreign = self._foreign(look.frame, earlier)
        for die in look.dice:
            around(foreign, die.x, die.y, 1.5 * die.size, CELL_PX)[:] = False
        return bool(foreign.sum() > HAND_CELLS)

    def has_no_hand(self, frame: SmallFrame) -> bool:
        return bool(self._foreign(frame, self._motion.now).sum() <= HAND_CELLS)

    def _foreign(self, frame: SmallFrame, other: SmallFrame) -> Grid:
        foreign: Grid = self._motion.differing(frame, self.empty) & self._motion.differing(frame, other)
        return foreign
