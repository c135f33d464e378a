"""A throw from the first sight of its dice to the call: whether to look again, to wait, or to rule."""

import math
from dataclasses import dataclass, replace

from firmware.throw import Foul, Throw
from firmware.watch.judging.evidence import Evidence
from firmware.watch.judging.farm_split import FarmSplitter
from firmware.watch.judging.late import LateDice
from firmware.watch.judging.verdict import Verdict
from firmware.watch.tracking.look import Look, same_place, twin_of
from firmware.watch.tracking.motion import STILL_S
from hw.devices import Picture
from vision import Die

WAIT_S = 3.0
COVERED_S = 10.0
NONE_LATE_S = 1.0  # After so long with nothing in motion, no die is still stuck in the cup.
GRABBED_S = 0.5  # Time for dice that a late one has knocked to come to rest again.
GLANCE_S = 0.5  # Too few dice, seen for less than this, may only have been partly uncovered.
LOOKS = 5
LOOKING_S = 0.6
SHORT_LOOK_S = 0.2
GRABBED = "The dice were picked up before they could be read."


@dataclass(frozen=True)
class Call:
    """A throw, and the picture that its positions refer to."""

    throw: Throw
    picture: Picture | None


class PendingThrow:
    def __init__(self, seen: Evidence, verdict: Verdict) -> None:
        look = seen.look
        self.cup, self.verdict, self.began_s = seen.cup, verdict, look.t_s
        self._mat, self._motion, self._context = seen.mat, seen.motion, seen.context
        self._tossed, self._arm_deg = verdict.kind == "tossed", seen.arm_deg
        self._splitter = FarmSplitter(seen)
        self.best = self._splitter.split(look)
        self._late_dice = LateDice(seen)
        self._late = self._late_dice.find(self.best.thrown, look)
        self._looks, self._first_look_s, self._looked_s = 1, look.t_s, look.t_s
        self._repeated = False
        self._grabbed_s = math.inf

    def add(self, look: Look) -> None:
        """Takes another look into account, unless it shows less than the best so far."""
        old, new = self.best, self._splitter.split(look)
        self._looks, self._looked_s = self._looks + 1, look.t_s
        if not new.thrown and not new.covered:
            self._grabbed_s = min(self._grabbed_s, look.t_s)
        lost = any(die.sure and not twin_of(die, look.dice) for die in old.thrown)
        if len(new.dice) < min(len(old.dice), self._context.dice) and (lost or new.doubt or not new.thrown):
            return
        reached_for = new.covered and self._count_fits
        if len(new.dice) == len(old.dice) and (lost or reached_for) and not old.doubt:
            return
        if len(new.dice) > len(old.dice) or not old.look.at_rest:
            self._looks, self._first_look_s, self._grabbed_s = 1, look.t_s, math.inf
        self.best = replace(new, thrown=tuple(_weighed(die, old.thrown) for die in new.thrown))
        lies = [split.foul_die and split.foul_die.lie for split in (old, self.best)]
        self._repeated = lies[0] == lies[1] and len(old.dice) == len(new.dice)
        self._late = self._late or self._late_dice.find(self.best.thrown, look)

    def wants_look(self) -> bool:
        """Doubt is put to the following frames before it is put to people."""
        motion = self._motion
        if motion.calm_s >= STILL_S and motion.moved_s > self._looked_s - STILL_S:
            return True
        undisturbed = all(motion.still_s(die.x, die.y, die.size) > 0 for die in self.best.dice)
        spacing_s = STILL_S if self._all_here or self.best.foul_die else SHORT_LOOK_S
        return not self._looked_enough and undisturbed and motion.now.t_s - self._looked_s >= spacing_s

    def is_due(self, now_s: float) -> bool:
        best = self.best
        if any(twin_of(die, self._mat.gone) for die in best.thrown):
            self._grabbed_s = min(self._grabbed_s, now_s)
        if now_s > min(self._grabbed_s + GRABBED_S, self.began_s + (COVERED_S if best.covered else WAIT_S)):
            return True
        if best.covered or not best.look.at_rest:
            return False
        if self._plainly_foul:
            return True
        fair = not (best.doubt or best.foul_die or self._too_many)
        farm_out_of_view = self._count_fits and self._motion.calm_s >= NONE_LATE_S
        return (self._all_here or farm_out_of_view) and (fair or self._looked_enough)

    def call(self, now_s: float) -> Call:
        best, tossed = self.best, self._tossed
        foul, reason = self._foul()
        doubt = self.verdict.doubt or self._doubt()
        kept = best.look.seen(best.kept) if self._context.farming and not tossed else ()
        thrown = best.look.seen(best.thrown, marked=self._late if foul == "late" else None)
        throw = Throw(now_s, thrown, kept, tossed, foul, bool(doubt), doubt or reason, self._arm_deg)
        return Call(throw, best.look.picture)

    @property
    def _looked_enough(self) -> bool:
        """A slow computer takes fewer looks, rather than keep people waiting."""
        return self._looks >= LOOKS or (self._looks > 1 and self._looked_s - self._first_look_s > LOOKING_S)

    @property
    def _count_fits(self) -> bool:
        return len(self.best.thrown) in self._context.thrown_counts

    @property
    def _all_here(self) -> bool:
        if self._tossed:
            return bool(self.best.thrown)
        if self._context.farming and (self.best.kept or self._context.opening):
            return len(self.best.dice) >= self._context.dice
        return len(self.best.thrown) >= max(self._context.thrown_counts)

    @property
    def _too_many(self) -> bool:
        if self._tossed:
            return len(self.best.thrown) > 1
        return len(self.best.dice if self._context.farming else self.best.thrown) > self._context.dice

    @property
    def _plainly_foul(self) -> bool:
        """Seen twice running. The faces then do not matter."""
        best = self.best
        surplus = self._too_many and sum(die.sure for die in best.dice) > self._context.dice
        late = self._late is not None and self._all_here and not self._too_many
        return self._repeated and not best.covered and (best.foul_die is not None or surplus or late)

    def _foul(self) -> tuple[Foul | None, str]:
        best = self.best
        if (die := best.foul_die) and die.lie != "flat":
            return die.lie, f"The {die.face}: {die.note}."
        if self._too_many:
            return "extra", f"There are {len(best.dice)} dice on the mat."
        if not self._all_here and not self._count_fits:
            return "missing", f"Only {len(best.dice)} of the {self._context.dice} dice are in view."
        if self._late:
            return "late", "A die came out after the others."
        return None, ""

    def _doubt(self) -> str:
        best = self.best
        if self._plainly_foul:
            return ""
        whole = self._all_here or (self._count_fits and not best.covered)
        glanced = not whole and self._grabbed_s - self.began_s < GLANCE_S
        if glanced or (self._grabbed_s < math.inf and (best.covered or not best.look.at_rest)):
            return GRABBED
        if best.foul_die:
            return f"Not sure that the {best.foul_die.face} lies fair: {best.foul_die.note}."
        return best.doubt


def _weighed(die: Die, earlier: tuple[Die, ...]) -> Die:
    """One sure look settles a die, but two looks that disagree about its face unsettle it."""
    twin = next((old for old in earlier if same_place(die, old)), None)
    if twin is None or not twin.sure:
        return die
    if twin.face != die.face:
        return replace(die, sure=False, note=f"it also read as a {twin.face}")
    return twin if not die.sure and twin.lie == die.lie else die
