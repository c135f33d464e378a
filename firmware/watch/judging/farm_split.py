"""Sorts the dice in a look into those that stayed out of the cup and those that came from it."""

from dataclasses import dataclass
from typing import get_args

from firmware.throw import Foul
from firmware.watch.judging.evidence import Evidence
from firmware.watch.tracking.dice_tracker import LOADING_S
from firmware.watch.tracking.look import Look, faces_of, twin_of
from firmware.watch.tracking.motion import looks_alike
from firmware.watch.tracking.rolling import trace_roll
from vision import Die


@dataclass(frozen=True)
class FarmSplit:
    """`covered`: a hand or the cup may hide dice. `suspects` came with the throw, and may be dice too."""

    look: Look
    kept: tuple[Die, ...]
    thrown: tuple[Die, ...]
    suspects: tuple[Die, ...]
    covered: bool

    @property
    def dice(self) -> tuple[Die, ...]:
        return self.kept + self.thrown

    @property
    def foul_die(self) -> Die | None:
        """Only thrown dice can foul: a farm may sit on the bar, or on a coaster."""
        fouls = [die for die in self.thrown if die.lie != "flat" and twin_of(die, self.look.resting)]
        return min(fouls, key=lambda die: get_args(Foul).index(die.lie), default=None)

    @property
    def doubt(self) -> str:
        if self.covered:
            return "Something covers the dice."
        doubtful = [die for die in self.dice if not die.sure] + list(self.suspects)
        return f"Not sure of the {doubtful[0].face}: {doubtful[0].note}." if doubtful else ""


class FarmSplitter:
    """Knows the mat as it was before the throw."""

    def __init__(self, seen: Evidence) -> None:
        mat, motion, cup = self._mat, self._motion, self._cup = seen.mat, seen.motion, seen.cup
        self._all_dice = seen.context.dice
        down_s = cup.seen.t_s if cup else seen.came_s
        self._lying = [old for old in mat.lying if old.known_s <= down_s]
        self._picked_up = list(mat.gone)
        self._farmable = mat.counted.copy()
        self._earlier = motion.before(down_s - LOADING_S)

    def split(self, look: Look) -> FarmSplit:
        stayed = [self._as_it_stayed(die, look) for die in look.dice]
        kept = [die for die in stayed if die]
        thrown: list[Die] = []
        for die in (die for die, old in zip(look.dice, stayed, strict=True) if not old):
            farmed = (self._farmable - faces_of(kept))[die.face] and self._was_hidden_beside_cup(die)
            (kept if farmed else thrown).append(die)
        # A spare die on the bar is not in the game, nor is an ice cube that looks a little like one.
        for die in [die for die in kept if die.lie == "off_mat" or not die.sure]:
            spare = die.lie == "off_mat" and not self._farmable[die.face]
            if spare or len(kept) + len(thrown) > self._all_dice:
                kept.remove(die)
        suspects = [die for die in look.suspects if not self._was_there_before(die, look)]
        covered = look.reading.verdict == "blocked" and self._mat.is_crowded(look, self._earlier)
        return FarmSplit(look, tuple(kept), tuple(thrown), tuple(suspects), covered)

    def _as_it_stayed(self, die: Die, look: Look) -> Die | None:
        """The die, as surely as it was ever read, if it lay just so while the cup was down."""
        beside_cup = not (self._cup and self._cup.covers(die.x, die.y))
        for old in self._lying:
            if twin_of(die, [old.die]) and (beside_cup or old.shows_in(look.frame)):
                return die if die.sure or not old.die.sure else old.die
        # It may only have seemed to be picked up, under a hand of the mat's own shade.
        if self._cup and beside_cup and twin_of(die, self._picked_up):
            return die
        return die if self._was_there_before(die, look) else None

    def _was_there_before(self, die: Die, look: Look) -> bool:
        frames = [self._earlier]
        if self._cup and not self._cup.hides(die.x, die.y):
            frames.append(self._cup.seen)
        return any(looks_alike(look.frame.detail, frame.detail, die.x, die.y, die.size) for frame in frames)

    def _was_hidden_beside_cup(self, die: Die) -> bool:
        """A farm slid aside in the last moment may have been under the thrower's arm."""
        cup = self._cup
        if not cup or cup.covers(die.x, die.y) or trace_roll(die, self._motion):
            return False
        slid = any(old.die.face == die.face and not cup.covers(old.die.x, old.die.y) for old in self._lying)
        return slid or not self._mat.is_bare(die, cup.seen, self._mat.empty)
