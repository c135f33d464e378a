"""One appearance of dice, from the first look to the verdict: gathers the looks into an `Observation`."""

import math
from dataclasses import replace
from functools import cache, partial
from typing import get_args

from firmware.throw import Context, Foul
from firmware.watch.arrival import LOADING_S, Lateness, Past, came_late, measure
from firmware.watch.grids import CELL_PX, around
from firmware.watch.judge import comes_from_a_throw
from firmware.watch.look import SAME_PLACE, Look, apart, as_seen, faces_of, twin_of
from firmware.watch.lying import Known
from firmware.watch.observation import Observation
from firmware.watch.rolling import trace_roll
from vision import Die

GONE_S = 0.5  # Time for a die that another has knocked to come to rest again.
LOOK_EVERY_S = 0.12
AMONG = 2.5  # In widths of a die: so near to new dice, one that seems to have stayed may have landed there.
COVER_REACH = 4.0
HALF_SEEN = 0.6  # How far from its centre a die that is half under the cup may be placed.


class Appearance:
    """`new`, `kept` and `spares` are the dice of the best `look` so far."""

    def __init__(self, look: Look, past: Past, context: Context) -> None:
        self._past, self._context = past, context
        self.began_s = self._agreed_from_s = self.looked_s = look.t_s
        self.look, self.new, self._rested = look, list[Die](), list[Die]()
        self._unproven: list[Die] = []
        self._late: Die | None = None
        self._lateness: Lateness | None = None
        self._rested_s = math.inf
        self._said: object = None
        self._uncovered = False
        self._take(look, *split(look, past))

    def add(self, look: Look) -> None:
        """Takes another look into account, unless it shows less than the best so far."""
        new, kept = split(look, self._past)
        farmed = [die for die in new if twin_of(die, self.kept)]
        # What was passed over in the best look, and has not changed, is no new die unless it is plainly one.
        old = [die for die in new if not die.sure and look.moment.shares(self.look.moment, die)]
        ignored = farmed + [die for die in old if not twin_of(die, self.new)]
        new, kept = [die for die in new if die not in ignored], kept + farmed
        self.looked_s = look.t_s
        more = len(new) + len(kept) - len(self.new) - len(self.kept)
        lost = any(die.sure and not twin_of(die, new) for die in self.new)
        # A doubtful die that is no longer found was none, unless a hand has come over it.
        as_full = more == 0 or (more >= -self._doubted and look.reading.verdict != "blocked")
        at_rest = look.moment.good and not any(die in look.moving for die in new)
        if new and (more > 0 or not self._settled or (as_full and at_rest and not lost)):
            self._take(look, new, kept)

    def is_in(self, look: Look) -> bool:
        """Whether the look may show these dice still, and not the next throw's."""
        recent = look.t_s - self.looked_s < (LOADING_S if self._settled else 2 * LOADING_S)
        staying = sum(any(_may_be(die, other) for other in look.dice) for die in self.new)
        return recent or 2 * staying >= len(self.new) or not split(look, self._past)[0]

    def is_farm_for(self, look: Look) -> bool:
        if len(split(look, self._past)[0]) <= len(self.new) or look.t_s - self.look.t_s <= LOADING_S:
            return False
        seen = self.observe(look.t_s)
        return not comes_from_a_throw(seen) and not (seen.surplus == -1 and seen.new_faces > 1)

    def follow(self) -> None:
        for one in self._followed:
            one.follow(self._past.motion)
        self._uncovered |= all(one.showing for one in self._followed) and not self._covered()

    def wants_look(self) -> bool:
        """Doubt is put to the following frames before it is put to people."""
        motion, now = self._past.motion, self._past.motion.now
        if not now.good or any(not motion.still_s(die.x, die.y, die.size) for die in self.new):
            return False
        if not self._settled:
            again = now.t_s - self.looked_s >= LOOK_EVERY_S and motion.calm_s < LOADING_S
            return again or self.looked_s <= max(motion.moved_s, self.look.t_s)
        plain = all(die.sure and die.lie == "flat" for die in self.new) and all(die.sure for die in self.kept)
        plain &= not (self._suspects or self._late or self.observe(now.t_s).surplus)
        undisturbed = all(one.showing for one in self._followed)
        return (
            not plain
            and undisturbed
            and self.looked_s - self._agreed_from_s < LOADING_S
            and now.t_s - self.looked_s >= LOOK_EVERY_S
        )

    def observe(self, now_s: float, *, over: bool = False, followed: bool = False) -> Observation:
        look, motion = self.look, self._past.motion
        fouls = [die for die in self.new if die.lie != "flat"]
        foul = min(fouls, key=lambda die: get_args(Foul).index(die.lie), default=None)
        doubts = [die for die in (*self.new, *self.kept) if not die.sure] + self._suspects
        late = twin_of(self._late, self.new) or self._late if self._late else None
        gone = [now_s - one.bare_s > GONE_S for one in self._followed if one.die.sure]
        # A die that was read before it had settled may have left its place by rolling on.
        picked_up = any(gone) if self._settled else 2 * sum(gone) > len(gone)
        return Observation(
            now_s,
            self._context,
            tuple(as_seen(look.in_picture(die), marked=die is late) for die in sorted(self.new, key=_face)),
            self._arrival,
            tuple(as_seen(replace(look.in_picture(die), lie="flat")) for die in sorted(self.kept, key=_face)),
            doubt=f"Not sure of the {doubts[0].face}: {doubts[0].note}." if doubts else "",
            foul=foul.lie if foul and foul.lie != "flat" else "late" if late else None,
            foul_note=f"The {foul.face}: {foul.note}."
            if foul
            else "A die came out after the others."
            if late
            else "",
            raised=any("on_object" in (die.lie, die.perhaps) for die in self.new),
            settled=self._settled,
            clean=look.clean and self._lateness != "appeared",
            covered=not self._uncovered if picked_up else self._covered(),
            age_s=round(now_s - self.began_s, 2),
            agreed_s=round(look.t_s - self._agreed_from_s, 2),
            calm_s=round(motion.calm_s, 2),
            over=over or followed or picked_up,
            followed=followed,
        )

    @property
    def _settled(self) -> bool:
        return self.look.moment.good and not any(twin_of(die, self.look.moving) for die in self._unproven)

    @property
    def _doubted(self) -> int:
        return sum(not die.sure for die in self.new)

    def _take(self, look: Look, new: list[Die], kept: list[Die]) -> None:
        past, earlier = self._past, self._rested
        others = any(not twin_of(die, self.new) for die in new)
        roll_of = cache(partial(trace_roll, motion=past.motion))
        if not self.new or (others and not self._is_measured(len(new))):
            self._arrival, farmed = measure(
                {die: roll_of(die) for die in new}, kept, look, past, self._context.farm
            )
            new, kept = [die for die in new if die not in farmed], kept + farmed
        self.look, self.new = (
            look,
            [_weighed(die, earlier) for die in new] if len(new) <= len(earlier) else new,
        )
        # A die that rolls in late may be caught with a face of the last throw's, and taken for a farm.
        self._unproven = self.new + [die for die in kept if not past.lying.twin(die)]
        if self._settled:
            self._rested = self.new
            for die in new if len(new) > max(len(earlier), 1) and not self._late else ():
                in_time = [one for one in new if twin_of(one, earlier)] or [
                    one for one in new if one is not die
                ]
                if die in in_time:
                    continue
                rolls = [roll_of(one) for one in in_time]
                if how := came_late(die, roll_of(die), rolls, self._rested_s, past.motion):
                    self._late, self._lateness = die, how
            self._rested_s = look.t_s if len(new) != len(earlier) else self._rested_s
        self.kept, self.spares = self._in_the_game([self._as_it_stayed(die) for die in kept], len(new))
        before = past.motion.before(self.began_s - 2 * LOADING_S)
        self._suspects = [die for die in look.suspects if not look.moment.shares(before, die)]
        self._followed = [Known(die, look.moment) for die in self.new]
        said = self._settled, len(self.new), sorted(die.lie for die in self.new)
        if said != self._said:
            self._said, self._agreed_from_s = said, look.t_s

    def _is_measured(self, count: int) -> bool:
        """Whether what was seen of the first dice shows a throw of so many."""
        most = self._arrival.rim == "lifted" or 2 * len(self._arrival.rolls) > count
        return self._settled and most and comes_from_a_throw(self.observe(self.look.t_s))

    def _as_it_stayed(self, die: Die) -> Die:
        """As surely as it was ever read."""
        old = self._past.lying.twin(die)
        return (
            old.die
            if old and (old.die.sure or not die.sure) and not (die.sure and self.look.moment.good)
            else die
        )

    def _in_the_game(self, kept: list[Die], thrown: int) -> tuple[list[Die], list[Die]]:
        """A spare die on the bar is not, nor is an ice cube that looks a little like one."""
        counted, spares = self._past.lying.counted, []
        for die in sorted(kept, key=lambda die: (die.sure, bool(counted[die.face]), die.lie != "off_mat")):
            stranger = faces_of(kept)[die.face] > counted[die.face]
            too_many = len(kept) + thrown > self._context.dice
            if (die.lie == "off_mat" and stranger) or (
                too_many and (stranger or not die.sure or die.lie == "off_mat")
            ):
                kept.remove(die)
                spares.append(die)
        return (
            (kept, spares)
            if self._context.farming and not (self._context.opening and thrown == 1)
            else ([], kept + spares)
        )

    def _covered(self) -> bool:
        """Whether an arm is by these dice, or over one that lay here before."""
        past, die_px = self._past, self.new[0].size
        arms = past.motion.things(past.motion.now, die_px)[1]
        hidden = [one.die for one in past.lying.displaced(self.kept + self.spares) if not one.gone]
        return any(
            around(arms, die.x, die.y, COVER_REACH * die_px, CELL_PX).any() for die in self.new + hidden
        )


def split(look: Look, past: Past) -> tuple[list[Die], list[Die]]:
    """The dice that are new, and those that lie where they did. What is printed on the table is neither."""
    twins = {die: past.lying.twin(die) for die in look.dice}
    twins = {die: old for die, old in twins.items() if old or not look.moment.shares(past.motion.table, die)}
    fresh = [die for die, old in twins.items() if not old]

    def stayed(die: Die) -> bool:
        if (old := twins[die]) is None:
            return False
        among_new = any(apart(die, other) < AMONG for other in fresh)
        if not old.gone:
            return not among_new or old.hidden_s == -math.inf or old.seen.shares(look.moment, die)
        # It may only have seemed to go, or another may have rolled to its place and its face.
        return not among_new and (
            old.seen.shares(look.moment, die) or not trace_roll(die, past.motion).widths
        )

    return [die for die in twins if not stayed(die)], [die for die in twins if stayed(die)]


def _may_be(die: Die, later: Die) -> bool:
    return bool(twin_of(die, [later])) if die.sure else apart(die, later) < HALF_SEEN


def _weighed(die: Die, earlier: list[Die]) -> Die:
    """One sure look settles a die, but two that disagree unsettle it."""
    old = next((old for old in earlier if apart(die, old) < SAME_PLACE), None)
    if old and not old.sure and old.note.startswith(_ALSO):
        return replace(die, sure=False, note=old.note) if die.lie == "flat" else die
    if old is None or not old.sure:
        return die
    if old.lie != "flat":
        return replace(die, sure=False, note=f"{_ALSO} that {old.note}") if die.lie == "flat" else die
    if old.face != die.face and die.sure and die.lie == "flat":
        return replace(die, sure=False, note=f"{_ALSO} to be a {old.face}")
    return die if die.sure else old


_ALSO = "it also seemed"


def _face(die: Die) -> int:
    return die.face
