"""A throw from the first sight of its dice to the ruling: which were thrown, and whether to wait."""

import math
from dataclasses import dataclass, replace
from typing import get_args

from msgspec import structs

from firmware.throw import Context, Foul, Throw
from firmware.watch.cup import Cup
from firmware.watch.look import Look, faces_of, same_place, twin_of
from firmware.watch.mat import DICE, LOADING_S, Mat
from firmware.watch.motion import Motion, looks_alike
from firmware.watch.rolling import rested_since, rolled_since
from hw.devices import Picture
from vision import Die

LATE_S = 0.35
WAIT_S = 3.0
COVERED_S = 10.0
GRABBED_S = 0.5
GLANCE_S = 0.5  # Too few dice, seen for less than this, may only have been partly uncovered.
SECOND_LOOK_S = 0.09
SECOND_LOOKS = 4


@dataclass(frozen=True)
class Call:
    """A throw, and the picture that its positions refer to."""

    throw: Throw
    picture: Picture | None


@dataclass(frozen=True)
class Sighting:
    look: Look
    kept: tuple[Die, ...]
    thrown: tuple[Die, ...]
    covered: bool

    @property
    def dice(self) -> tuple[Die, ...]:
        return self.kept + self.thrown

    @property
    def foul_die(self) -> Die | None:
        """Only thrown dice can foul: a farm may sit on the bar, or on a coaster."""
        fouls = [die for die in self.thrown if die.lie != "flat"]
        return min(fouls, key=lambda die: get_args(Foul).index(die.lie), default=None)

    @property
    def sure(self) -> bool:
        reading = self.look.reading
        # A doubt that the reader pins on no die is about the scene, and no earlier look can answer it.
        doubted_scene = reading.verdict == "unsure" and all(die.sure for die in reading.dice)
        return all(die.sure for die in self.dice) and not doubted_scene and not self.covered


class Landing:
    """`doubt` says why this may be no throw at all; `cup` is None if its rim was not seen."""

    def __init__(
        self, look: Look, mat: Mat, motion: Motion, cup: Cup | None, tossed: bool = False, doubt: str = ""
    ) -> None:
        self.cup, self.tossed, self.began_s = cup, tossed, look.t_s
        self._mat, self._motion, self._doubt = mat, motion, doubt
        self._before = [old for old in mat.lying if old.known_s <= (cup.seen.t_s if cup else look.t_s)]
        self._before_cup = motion.before((cup.seen.t_s if cup else look.t_s) - LOADING_S)
        self._farmable = mat.counted.copy()
        self._picked_up = list(mat.gone)
        self.best = self._sight(look)
        self._rested_s = math.inf
        self._on_time: list[Die] = []
        self._late = self._find_late()
        self._looks, self._looked_s = 1, look.t_s
        self._foul_repeated = False
        self._grabbed_s = math.inf

    def add(self, look: Look) -> None:
        """Takes another look into account, unless it shows less than the best so far."""
        old, new = self.best, self._sight(look)
        self._looked_s = look.t_s
        self._looks += 1
        if len(new.dice) < min(len(old.dice), DICE) and (
            old.sure or not new.sure or self.has_lost_dice(look)
        ):
            return
        if self.has_lost_dice(look) and len(new.dice) == len(old.dice) and old.look.at_rest and old.sure:
            return
        if len(new.dice) > len(old.dice) or not old.look.at_rest:
            self._looks, self._grabbed_s = 1, math.inf
        self.best = replace(new, thrown=tuple(_weighed(die, old.thrown) for die in new.thrown))
        fouls = [sighting.foul_die.lie if sighting.foul_die else None for sighting in (old, self.best)]
        self._foul_repeated = fouls[0] == fouls[1] and len(old.dice) == len(new.dice)
        self._late = self._late or self._find_late()

    def has_lost_dice(self, look: Look) -> bool:
        return any(die.sure and not twin_of(die, look.dice) for die in self.best.thrown)

    def wants_look(self, now_s: float) -> bool:
        """Doubt is put to the following frames before it is put to people."""
        if not self.best.dice or self._looks > SECOND_LOOKS:
            return False
        undisturbed = all(self._motion.still_s(die.x, die.y, die.size) > 0 for die in self.best.dice)
        spacing_s = SECOND_LOOK_S * (1 if self._all_here else 2)
        return undisturbed and now_s - self._looked_s >= spacing_s

    def is_due(self, now_s: float) -> bool:
        best = self.best
        if self._grabbed_s == math.inf and any(twin_of(die, self._mat.gone) for die in best.thrown):
            self._grabbed_s = now_s
        if now_s - self._grabbed_s > GRABBED_S:
            return True
        if now_s - self.began_s > (COVERED_S if best.covered else WAIT_S):
            return True
        if best.covered or not best.look.at_rest:
            return False
        if best.foul_die or self._too_many:
            return (best.sure and self._foul_repeated) or (self._all_here and self._looks > SECOND_LOOKS)
        return self._all_here and (best.sure or self._looks > SECOND_LOOKS)

    def call(self, now_s: float, context: Context) -> Call:
        best = self.best
        foul, reason = self._foul(context)
        doubt = self._doubt or self._doubt_of_dice()
        kept = () if self.tossed else best.look.seen(best.kept)
        thrown = best.look.seen(best.thrown)
        if foul == "late" and self._late:
            late = best.look.seen([self._late])[0]
            thrown = tuple(structs.replace(die, marked=True) if die == late else die for die in thrown)
        throw = Throw(now_s, thrown, kept, self.tossed, foul, bool(doubt), doubt or reason)
        return Call(throw, best.look.picture)

    @property
    def _all_here(self) -> bool:
        return len(self.best.thrown) >= 1 if self.tossed else len(self.best.dice) >= DICE

    @property
    def _too_many(self) -> bool:
        return len(self.best.thrown) > 1 if self.tossed else len(self.best.dice) > DICE

    def _foul(self, context: Context) -> tuple[Foul | None, str]:
        best = self.best
        if (die := best.foul_die) and die.lie != "flat":
            return die.lie, best.look.reading.reason if best.look.reading.verdict == die.lie else die.note
        if self._too_many:
            return "extra", f"There are {len(best.dice)} dice on the mat."
        if not self._all_here and len(best.thrown) not in context.thrown_counts:
            return "missing", f"Only {len(best.dice)} of the {DICE} dice are in view."
        if self._late:
            return "late", "A die came out after the others."
        return None, ""

    def _doubt_of_dice(self) -> str:
        best = self.best
        glanced = not self._all_here and not best.foul_die and self._grabbed_s - self.began_s < GLANCE_S
        if glanced or (self._grabbed_s < math.inf and (best.covered or not best.look.at_rest)):
            return "The dice were picked up before they could be read."
        if best.sure:
            return ""
        return best.look.reading.reason or "A die could not be read for sure."

    def _sight(self, look: Look) -> Sighting:
        kept: list[Die] = []
        thrown: list[Die] = []
        for die in look.dice:
            if (stayed := self._as_it_stayed(die, look)) is not None:
                kept.append(stayed)
            else:
                thrown.append(die)
        for die in list(thrown):
            if (self._farmable - faces_of(kept))[die.face] and self._was_hidden_beside_cup(die):
                thrown.remove(die)
                kept.append(die)
        # A spare die on the bar is not in the game, nor is an ice cube that looks a little like one.
        for die in [die for die in kept if die.lie == "off_mat" or not die.sure]:
            spare = die.lie == "off_mat" and not self._farmable[die.face]
            if spare or len(kept) + len(thrown) > DICE:
                kept.remove(die)
        covered = look.reading.verdict == "blocked" and self._mat.is_crowded(look, self._before_cup)
        return Sighting(look, tuple(kept), tuple(thrown), covered)

    def _as_it_stayed(self, die: Die, look: Look) -> Die | None:
        """The die, as surely as it was ever read, if it lay just so while the cup was down."""
        beside_cup = not (self.cup and self.cup.covers(die.x, die.y))
        for old in self._before:
            if twin_of(die, [old.die]) and (beside_cup or old.shows_in(look.glimpse)):
                return die if die.sure or not old.die.sure else old.die
        if not self.cup:
            return None
        # It may only have seemed to be picked up, under a hand of the mat's own shade.
        if beside_cup and twin_of(die, self._picked_up):
            return die
        outside_rim = math.hypot(die.x - self.cup.x, die.y - self.cup.y) > self.cup.radius
        shown = looks_alike(look.glimpse.detail, self.cup.seen.detail, die.x, die.y, die.size)
        return die if outside_rim and shown else None

    def _was_hidden_beside_cup(self, die: Die) -> bool:
        """A farm slid aside in the last moment may have been under the thrower's arm."""
        if not self.cup or self.cup.covers(die.x, die.y) or rolled_since(die, self._motion) is not None:
            return False
        slid = any(
            old.die.face == die.face and not self.cup.covers(old.die.x, old.die.y) for old in self._before
        )
        return slid or not self._mat.is_bare(die, self.cup.seen, self._mat.empty)

    def _find_late(self) -> Die | None:
        """A die that rolled out, or turned up away from the cup, well after the others had stopped."""
        thrown = [die for die in self.best.thrown if not twin_of(die, self._on_time)]
        rests = {
            die: rested_since(die, self._motion) for die in thrown if twin_of(die, self.best.look.resting)
        }
        self._rested_s = min(self._rested_s, *rests.values(), math.inf)
        in_time_s = self._rested_s + LATE_S
        knocked = faces_of(die for die in self._on_time if not twin_of(die, self.best.thrown))
        for die, rested_s in rests.items():
            if rested_s <= in_time_s:
                self._on_time.append(die)
            elif not knocked[die.face]:
                out_s = rolled_since(die, self._motion)
                astray = self.cup is not None and not self.cup.covers(die.x, die.y)
                if astray if out_s is None else out_s > in_time_s:
                    return die
        return None


def _weighed(die: Die, earlier: tuple[Die, ...]) -> Die:
    """One sure look settles a die, but two looks that disagree about its face unsettle it."""
    twin = next((old for old in earlier if same_place(die, old)), None)
    if twin is None or not twin.sure:
        return die
    if twin.face != die.face:
        return replace(die, sure=False, note=f"it also read as a {twin.face}")
    return twin if not die.sure and twin.lie == die.lie else die
