"""One unbroken run of frames: when to call the reader in each state, and what its looks add up to."""

import math
from collections import Counter

import numpy as np

from firmware.throw import Context, SetAside, Throw
from firmware.watch.judging.evidence import HEARD_S, Evidence
from firmware.watch.judging.pending_throw import GRABBED, Call, PendingThrow
from firmware.watch.judging.verdict import Verdict, judge
from firmware.watch.states import CUP_STATES, Fact, State, StateMachine
from firmware.watch.tracking.cup_tracker import CupTracker
from firmware.watch.tracking.dice_tracker import LOADING_S, DiceTracker
from firmware.watch.tracking.look import Look, as_seen, faces_of, twin_of
from firmware.watch.tracking.motion import CELL_PX, STILL_S, Grid, Motion, SmallFrame
from firmware.watch.tracking.sensor import Sensor
from hw.devices import Frame
from hw.small_stream import small_of
from vision import Die, Reader, Rig

RESTED_S = 0.25  # What arrives unannounced must rest this long to be read, which few hands do.
BUSY_RESTED_S = 1.0
GLANCE_S = 0.25
UNREAD_S = 2.0
REST_THROWN_S = 10.0  # From a farm being put down to the other dice landing.
SET_ASIDE_S = 1.5
EMPTY_S = 2.0
IDLE_S = 3.5  # Longer than every wait that starts when something stops moving.
LEAST_CELLS = 2
DIE_AREAS = 3.5  # A die and its shadow disturb up to this many times its own area.
PLAIN = 0.9  # How plainly a moving thing must be a die.


class Scene:
    def __init__(self, frame: Frame, reader: Reader, rig: Rig, sensor: Sensor, machine: StateMachine) -> None:
        self._reader, self._rig, self._sensor, self._machine = reader, rig, sensor, machine
        self._grow = rig.size[0] / frame.small.shape[1]
        self._die_px = rig.die_px / self._grow
        self.motion = Motion(frame.t_s, frame.small)
        self._cups = CupTracker(self.motion, sensor, self._die_px / rig.die_mm)
        self._mat = DiceTracker(self.motion, SmallFrame.still(frame.t_s, small_of(rig.empty)))
        self._context = Context()
        self._pending: PendingThrow | None = None
        self._perhaps_farm: PendingThrow | None = None
        self._looked_s = self._called_s = self._empty_seen_s = -math.inf
        self._told: Counter[int] = Counter()

    def see(self, frame: Frame, context: Context) -> list[Call | SetAside]:
        self._context = context
        self.motion.see(frame.t_s, frame.small)
        if self._machine.state is State.IDLE and self.motion.calm_s > 0:
            return self.tick(frame.t_s) if self._perhaps_farm else []
        self._cups.follow()
        self._mat.follow(under_cup=self._cups.under_cup(self._mat.dice))
        arrived = self.motion.arrived(margin=0)
        self._cups.search(arrived)
        self._advance(frame.t_s)
        calls = self._look(frame) if self._worth_a_look(arrived) else []
        events = [*calls, *self.tick(frame.t_s)]
        self._show_empty_mat(frame)
        return events

    def tick(self, t_s: float) -> list[Call | SetAside]:
        if self._pending:
            return list(self.close(t_s)) if self._pending.is_due(t_s) else []
        if doubted := self._perhaps_farm:
            waited = t_s - doubted.began_s > REST_THROWN_S and self._machine.state not in CUP_STATES
            return list(self.close(t_s)) if waited or not self._lie_there(doubted) else []
        return [event for event in (self._unread(t_s), self._set_aside(t_s)) if event]

    def _lie_there(self, throw: PendingThrow) -> bool:
        return all(twin_of(die, self._mat.dice) for die in throw.best.thrown)

    def close(self, t_s: float) -> list[Call]:
        """Rules on what is waiting, if anything is."""
        pending, doubted = self._pending, self._perhaps_farm
        self._pending = self._perhaps_farm = None
        if doubted and pending and self._lie_there(doubted):
            self._machine.explain(t_s, "The dice that were put down before these were the farm.")
            doubted = None
        return ([doubted.call(t_s)] if doubted else []) + (self._rule(pending, t_s) if pending else [])

    def _rule(self, pending: PendingThrow, t_s: float) -> list[Call]:
        best = pending.best
        self._note_throw(best.look.t_s, pending.cup.seen.t_s if pending.cup else None, pending.verdict.doubt)
        self._count(best.look, best.dice)
        if self._cups.cup and self._cups.cup.seen.t_s <= best.look.t_s:
            self._cups.forget()
        self._advance(t_s)
        if not best.thrown:
            self._machine.explain(t_s, "No throw after all: every die had lain there before.")
        elif pending.verdict.may_be_farm:
            self._perhaps_farm = pending
        else:
            return [pending.call(t_s)]
        return []

    def _advance(self, t_s: float) -> None:
        cups = self._cups
        facts = {
            Fact.THROWN if self._pending else Fact.RULED,
            Fact.CALM if self.motion.calm_s > IDLE_S else Fact.MOTION,
            Fact.ALL_LYING if len(self._mat.lying) >= self._context.dice else Fact.SOME_AWAY,
            Fact.CUP_SET_DOWN if cups.just_down else Fact.CUP_LIFTED if cups.lifted else Fact.NO_CUP,
        }
        self._machine.advance(t_s, facts | {Fact.FIRST_LOOK} if self._looked_s > -math.inf else facts)

    def _worth_a_look(self, arrived: Grid) -> bool:
        """Reading is the dearest step, so each state waits for its own sign that there are dice to read."""
        motion, cups, now_s = self.motion, self._cups, self.motion.now.t_s
        something = bool(np.count_nonzero(arrived) >= LEAST_CELLS)
        match self._machine.state:
            case State.STARTING:
                return motion.calm_s > 0 or now_s - motion.history[0].t_s > RESTED_S
            case State.LANDING if self._pending:
                return self._pending.wants_look() or self._nudged() or (something and self._rests(1.5))
            case State.CUP_DOWN:
                # A glass is found as a cup too, and must not hide a toss.
                return something and self._context.opening and self._rests(3)
            case State.CUP_LIFTED if self._looked_s < cups.lifted_s + GLANCE_S <= now_s:
                return True
            case State.CUP_LIFTED if something and cups.uncovered(arrived, self._die_px / 2):
                return True
            case State.CUP_LIFTED | State.DICE_AWAY:
                return self._nudged() or (something and (self._dice_sized(arrived) or self._put_down()))
            case State.DICE_LYING:
                return self._nudged() or (something and self._put_down())
        return False

    def _rests(self, margin_dice: float, rested_s: float = STILL_S) -> bool:
        return bool(self.motion.arrived(margin_dice * self._die_px, rested_s).sum() >= LEAST_CELLS)

    def _nudged(self) -> bool:
        """Of dice that have left their places, some may have gone only as far as their neighbours."""
        mat = self._mat
        return bool(mat.lying) and self._looked_s < mat.emptied_s and self.motion.calm_s >= RESTED_S

    def _dice_sized(self, arrived: Grid) -> bool:
        """What has just come to rest is no larger than the dice that are away, and no hand is near it."""
        motion, away = self.motion, max(1, self._context.dice - len(self._mat.lying))
        if arrived.sum() * CELL_PX**2 > (away + 1) * DIE_AREAS * self._die_px**2:
            return False
        if motion.now.t_s - self._mat.emptied_s < LOADING_S and not self._context.opening:
            return False
        return self._is_new(3, STILL_S)

    def _put_down(self) -> bool:
        # While a hand is still busy, what it has put down can wait, unless the switch has felt a throw.
        now_s = self.motion.now.t_s
        expected = self.motion.calm_s >= RESTED_S or self._sensor.knocked_since(now_s - LOADING_S - RESTED_S)
        return self._is_new(1.5, RESTED_S if expected else BUSY_RESTED_S)

    def _is_new(self, margin_dice: float, rested_s: float) -> bool:
        """Something rests, and is not merely a known die that has been uncovered again."""
        if not self._rests(margin_dice, rested_s):
            return False
        for die in self._mat.in_view():
            self.motion.mark_seen_at(die.x, die.y, 1.5 * die.size)
        return self._rests(margin_dice, rested_s)

    def _look(self, frame: Frame) -> list[Call]:
        context, picture = self._context, frame.full()
        reading = self._reader.read(picture, expect=self._expected(), off_mat_counts=context.off_mat_counts)
        look = Look.of(reading, picture, self.motion)
        starting, self._looked_s = self._machine.state is State.STARTING, look.t_s
        self.motion.mark_seen(self._die_px / 2)
        calls = self.close(look.t_s) if self._overtaken(look) else []
        verdict = None
        if self._pending:
            self._pending.add(look)
        elif not starting:
            verdict = self._judge(look)
        kind = verdict.kind if verdict else None
        if kind != "in the cup" and not self._cups.under_cup(look.dice):
            self._mat.take(look, context.dice, handled=kind == "handled")
        if starting:
            self._count(look, look.dice)
        self._advance(look.t_s)
        return calls

    def _expected(self) -> int | None:
        """How many dice the reader should find. None where any number may be right."""
        context = self._context
        from_cup = self._pending.verdict.kind == "thrown" if self._pending else self._cups.lifted
        leftovers = not context.farming and max(context.thrown_counts) < context.dice
        return None if leftovers or (context.opening and not from_cup) else context.dice

    def _judge(self, look: Look) -> Verdict | None:
        """Begins a pending throw, if the look shows new dice that were thrown."""
        new = self._mat.new_in(look)
        if not any(die in look.resting or die.confidence > PLAIN for die in new):
            return None
        seen = Evidence(
            look, new, self._context, self._called_s, self.motion, self._mat, self._cups, self._sensor
        )
        verdict = judge(seen)
        faces = "-".join(map(str, sorted(die.face for die in new)))
        kind = "perhaps thrown" if verdict.doubt else verdict.kind
        self._machine.explain(look.t_s, f"{faces} {kind}: {verdict.why}.")
        if verdict.is_throw:
            self._pending = PendingThrow(seen, verdict)
            self._mat.forget_gone()
        return verdict

    def _note_throw(self, t_s: float, slammed_s: float | None, doubt: str = "") -> None:
        """Only a cup that was seen slammed is sure to reach a switch, wherever that is mounted."""
        if slammed_s is not None and not doubt:
            self._sensor.note_throw(max(self._called_s, slammed_s - HEARD_S))
        self._called_s = t_s

    def _count(self, look: Look, dice: tuple[Die, ...]) -> None:
        self._mat.count(look, dice)
        self._told = self._mat.counted

    def _overtaken(self, look: Look) -> bool:
        """Whether the next throw is already down while this one is still waiting."""
        pending = self._pending
        if not pending or all(twin_of(die, look.dice) for die in pending.best.thrown):
            return False
        new = [die for die in look.dice if not twin_of(die, pending.best.dice)]
        return bool(new and self._cups.cup_over(new, pending.began_s + LOADING_S))

    def _unread(self, t_s: float) -> Call | None:
        """A cup that was heard shaken and seen slammed, and yet no dice were ever seen."""
        cup, mat = self._cups.lifted, self._mat
        if not cup or t_s - self._cups.lifted_s < UNREAD_S or not self._cups.after_shake:
            return None
        self._cups.forget()
        if any(cup.covers(die.x, die.y) for die in mat.dice) or len(mat.lying) >= self._context.dice:
            return None
        # A cup that was set down before the dice were picked up was only being put aside.
        if mat.emptied_s > self._cups.down_s + LOADING_S:
            return None
        self._note_throw(cup.seen.t_s, cup.seen.t_s)
        self._machine.explain(t_s, "Perhaps thrown: the cup was shaken and slammed, but no dice were seen.")
        return Call(Throw(t_s, (), unsure=True, reason=GRABBED), None)

    def _set_aside(self, t_s: float) -> SetAside | None:
        # Dice that were slid have left their old places before they are read in their new ones.
        settled = self.motion.calm_s > RESTED_S or t_s - self._mat.changed_s > SET_ASIDE_S
        if not settled or self._machine.state is State.STARTING:
            return None
        # The thrower's forearm can be as smooth and as dark as the mat, so that a die under it seems gone.
        if self._cups.cup and self._cups.down_s <= self._mat.changed_s and self._machine.state in CUP_STATES:
            return None
        dice = self._mat.set_aside
        if dice is None or faces_of(dice) == self._told:
            return None
        self._told = faces_of(dice)
        return SetAside(t_s, as_seen(dice, self._grow))

    def _show_empty_mat(self, frame: Frame) -> None:
        """Once in each lull with no dice about, the reader may check that mat and camera have not moved."""
        motion = self.motion
        if self._mat.lying or self._pending or motion.calm_s < EMPTY_S or self._empty_seen_s > motion.moved_s:
            return
        self._empty_seen_s = frame.t_s
        self._reader.see_empty(frame.full())
        if (rig := self._reader.rig) and rig.empty is not self._rig.empty:
            self._rig, self._mat.empty = rig, SmallFrame.still(frame.t_s, small_of(rig.empty))
