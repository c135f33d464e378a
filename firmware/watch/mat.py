"""Remembers which dice lie on the mat between looks, and notices when they are picked up."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from firmware.watch.look import Look, faces_of, twin_of
from firmware.watch.motion import CELL_PX, STILL_S, Glimpse, Grid, Motion, around, looks_alike
from rules.dice import DICE
from vision import Die

NEARBY = 2.0  # In widths of a die: whatever covers one shows an edge within this reach.
LOADING_S = 0.8  # No cup is loaded, shaken and slammed in less.
HAND_CELLS = 20
SHADOW = 22  # In tone: a change of brightness by about a third.
HIDDEN_S = 2.0
STRANGER_S = 1.5


@dataclass(frozen=True)
class Lying:
    """A die, how it looked when last seen, and the time from which it is an old acquaintance."""

    die: Die
    seen: Glimpse
    known_s: float

    def shows_in(self, glimpse: Glimpse) -> bool:
        return looks_alike(self.seen.detail, glimpse.detail, self.die.x, self.die.y, self.die.size)


class Mat:
    """A die that is merely out of sight, under a hand or the cup, still lies here."""

    def __init__(self, motion: Motion, empty: Glimpse) -> None:
        self._motion = motion
        self.empty = empty
        self.lying: list[Lying] = []
        self._spares: list[Die] = []
        self.gone: list[Die] = []
        self.counted: Counter[int] = Counter()
        self.changed_s = self.emptied_s = motion.now.t_s
        self.cupped_s = -math.inf

    @property
    def dice(self) -> list[Die]:
        return [lying.die for lying in self.lying]

    @property
    def in_play(self) -> list[Die]:
        return [die for die in self.dice if not twin_of(die, self._spares)]

    def in_view(self) -> list[Die]:
        now = self._motion.now
        return [lying.die for lying in self.lying if lying.shows_in(now)]

    def count(self, look: Look, dice: tuple[Die, ...]) -> None:
        """These dice have been ruled on. Whatever happens to them from now on is handling."""
        self.lying = [replace(lying, known_s=min(lying.known_s, look.t_s)) for lying in self.lying]
        self.counted = faces_of(dice)
        self._spares = [die for die in look.dice if not twin_of(die, dice)]

    def all_counted(self, look: Look) -> bool:
        return (
            faces_of(die for die in look.resting if die.sure and not twin_of(die, self._spares))
            <= self.counted
        )

    def unseen(self, look: Look) -> list[Lying]:
        return [lying for lying in self.lying if not twin_of(lying.die, look.dice)]

    def take(self, look: Look) -> None:
        # Dice of no known throw may be the first of a throw that is still being uncovered.
        known_s = look.t_s + (0 if self.all_counted(look) else STRANGER_S)
        before = {lying.die: lying for lying in self.lying}
        hidden, lying = self.unseen(look), []
        self.gone = [die for die in self.gone if not twin_of(die, look.resting)]
        for die in look.resting:
            if twin := twin_of(die, before):
                lying.append(Lying(die if die.sure else twin, look.glimpse, before[twin].known_s))
                continue
            lying.append(Lying(die, look.glimpse, known_s))
            slid = next((old for old in hidden if old.die.face == die.face), None)
            hidden = [old for old in hidden if old is not slid]
        hidden += [
            before[twin] for die in look.dice if die not in look.resting and (twin := twin_of(die, before))
        ]
        self._replace(lying + hidden[: max(0, DICE - len(lying))])

    def follow(self, *, under_cup: list[Die]) -> None:
        """Lets go of the dice whose places are seen to be bare."""
        now, staying = self._motion.now, []
        if under_cup:
            self.cupped_s = now.t_s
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
                self.gone = [*self.gone[-4 * DICE :], die]
                self._motion.forget(die.x, die.y, die.size)
        self._replace(staying)

    def _replace(self, lying: list[Lying]) -> None:
        if len(lying) != len(self.lying):
            self.changed_s = self._motion.now.t_s
        if len(lying) < len(self.lying):
            self.emptied_s = self._motion.now.t_s
        self.lying = lying

    def is_bare(self, die: Die, glimpse: Glimpse, other: Glimpse) -> bool:
        """Whether all round a die's place there is only mat, or what the `other` frame shows as well."""
        place = (die.x, die.y, NEARBY * die.size)
        if around(self._strange(glimpse, other), *place, CELL_PX).any():
            return False
        # The middle of a forearm is as smooth as felt, but seldom of the same shade.
        shade, *mat_shades = (np.median(around(g.tone, *place)) for g in (glimpse, other, self.empty))
        return any(abs(shade - mat_shade) < SHADOW for mat_shade in mat_shades)

    def is_crowded(self, look: Look, earlier: Glimpse) -> bool:
        """Whether more has come into view than the dice. A glass that stood there before hides none."""
        strange = self._strange(look.glimpse, earlier)
        for die in look.dice:
            around(strange, die.x, die.y, 1.5 * die.size, CELL_PX)[:] = False
        return bool(strange.sum() > HAND_CELLS)

    def _strange(self, glimpse: Glimpse, other: Glimpse) -> Grid:
        strange: Grid = self._motion.differing(glimpse.detail, self.empty.detail)
        return strange & self._motion.differing(glimpse.detail, other.detail)
