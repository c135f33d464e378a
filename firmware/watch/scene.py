"""One unbroken run of frames: when to call the reader, and what its looks add up to."""

import math
from collections import Counter

from firmware.throw import Context, SetAside, Throw
from firmware.watch.landing import GRABBED, Call, Landing
from firmware.watch.look import Look, as_seen, faces_of, twin_of
from firmware.watch.mat import LOADING_S, Mat
from firmware.watch.motion import Glimpse, Motion
from firmware.watch.origins import Origin, Origins
from firmware.watch.sensor import Sensor
from firmware.watch.slam import Slam
from hw.devices import Frame
from hw.small import small_of
from rules.dice import DICE
from vision import Die, Reader, Rig

RESTED_S = 0.25  # What arrives unannounced must rest this long to be read, which few hands do.
BUSY_RESTED_S = 1.0
GLANCE_S = 0.25
UNREAD_S = 2.0
SET_ASIDE_S = 1.5
EMPTY_S = 2.0
ASLEEP_S = 3.5  # Longer than every wait that starts when something stops moving.
LEAST_CELLS = 2


class Scene:
    def __init__(self, frame: Frame, reader: Reader, rig: Rig, sensor: Sensor) -> None:
        self._reader, self._rig, self._sensor = reader, rig, sensor
        self._grow = rig.size[0] / frame.small.shape[1]
        self._die_px = rig.die_px / self._grow
        px_per_mm = self._die_px / rig.die_mm
        self.motion = Motion(frame.t_s, frame.small)
        self.slam = Slam(self.motion, sensor, px_per_mm)
        self._mat = Mat(self.motion, Glimpse.still(frame.t_s, small_of(rig.empty)))
        self._origins = Origins(self.motion, self._mat, sensor, px_per_mm)
        self.landing: Landing | None = None
        self._looked_s: float | None = None
        self._told: Counter[int] = Counter()
        self._empty_seen_s = -math.inf
        self._asleep = False

    def see(self, frame: Frame, context: Context) -> list[Call | SetAside]:
        motion = self.motion
        motion.see(frame.t_s, frame.small)
        if self._asleep and motion.calm_s > 0:
            return []
        self.slam.follow()
        self._mat.follow(under_cup=self.slam.under_cup(self._mat.dice))
        events: list[Call | SetAside] = []
        if self._worth_a_look(context):
            events += self._look(frame, context)
        events += self.tick(frame.t_s, context)
        self._show_empty_mat(frame)
        self._asleep = not self.landing and motion.calm_s > ASLEEP_S
        return events

    def tick(self, t_s: float, context: Context) -> list[Call | SetAside]:
        if self.landing:
            return list(self.close(t_s, context)) if self.landing.is_due(t_s) else []
        return [event for event in (self._unread(t_s), self._set_aside(t_s)) if event]

    def close(self, t_s: float, context: Context) -> list[Call]:
        """Rules on the throw that is waiting, if there is one."""
        landing, self.landing = self.landing, None
        if not landing:
            return []
        best = landing.best
        self._origins.note_throw(best.look.t_s, landing.origin)
        self._count(best.look, best.dice)
        if self.slam.cup and self.slam.cup.seen.t_s <= best.look.t_s:
            self.slam.forget()
        return [landing.call(t_s, context)] if best.thrown else []

    def _worth_a_look(self, context: Context) -> bool:
        motion, slam, now_s = self.motion, self.slam, self.motion.now.t_s
        arrived = motion.arrived(margin=0)
        slam.search(arrived)
        if self._looked_s is None:
            return motion.calm_s > 0 or now_s - motion.history[0].t_s > RESTED_S
        if self.landing and self.landing.wants_look():
            return True
        if slam.just_down and not (self.landing or context.opening):
            return False
        if slam.lifted and self._looked_s < slam.lifted_s + GLANCE_S <= now_s and not self.landing:
            return True
        # Of dice that have left their places, some may have been nudged only as far as their neighbours.
        if self._mat.lying and self._looked_s < self._mat.emptied_s and motion.calm_s >= RESTED_S:
            return True
        if arrived.sum() < LEAST_CELLS:
            return False
        if not self.landing and slam.uncovered(arrived, self._die_px / 2):
            return True
        if self.landing or context.opening:
            return bool(motion.arrived(self._die_px * (1.5 if self.landing else 3)).sum() >= LEAST_CELLS)
        # While a hand is still busy, what it has put down can wait, unless a shake says that it is a throw.
        expected = motion.calm_s >= RESTED_S or self._sensor.shaken_since(now_s - LOADING_S - RESTED_S)
        rested_s = RESTED_S if expected else BUSY_RESTED_S
        if motion.arrived(1.5 * self._die_px, rested_s).sum() < LEAST_CELLS:
            return False
        for die in self._mat.in_view():
            motion.take_in_at(die.x, die.y, 1.5 * die.size)
        return bool(motion.arrived(1.5 * self._die_px, rested_s).sum() >= LEAST_CELLS)

    def _look(self, frame: Frame, context: Context) -> list[Call]:
        picture = frame.full()
        expect = None if context.opening else DICE
        reading = self._reader.read(picture, expect=expect, off_mat_counts=context.off_mat_counts)
        look = Look.of(reading, picture, self.motion)
        first, self._looked_s = self._looked_s is None, look.t_s
        self.motion.take_in(self._die_px / 2)
        calls = self.close(look.t_s, context) if self._overtaken(look) else []
        if self.landing:
            self.landing.add(look)
        elif not first and (origin := self._origins.of(look, self.slam.cup, context)):
            self.landing = Landing(look, origin, self._mat, self.motion)
            self._mat.gone = []
        # Dice seen inside an upright cup are not on the mat.
        if not self.slam.under_cup(look.dice):
            self._mat.take(look)
        if first:
            self._count(look, look.dice)
        return calls

    def _count(self, look: Look, dice: tuple[Die, ...]) -> None:
        self._mat.count(look, dice)
        self._told = self._mat.counted

    def _overtaken(self, look: Look) -> bool:
        """Whether the next throw is already down while this one is still waiting."""
        if not self.landing or all(twin_of(die, look.dice) for die in self.landing.best.thrown):
            return False
        new = [die for die in look.dice if not twin_of(die, self.landing.best.dice)]
        return bool(new and self._origins.cup_over(new, self.slam.cup, self.landing.began_s + LOADING_S))

    def _unread(self, t_s: float) -> Call | None:
        """A cup that was heard shaken and seen slammed, and yet no dice were ever seen."""
        cup = self.slam.lifted
        if not cup or t_s - self.slam.lifted_s < UNREAD_S or not self.slam.after_shake:
            return None
        self.slam.forget()
        if any(cup.covers(die.x, die.y) for die in self._mat.dice) or len(self._mat.lying) >= DICE:
            return None
        self._origins.note_throw(cup.seen.t_s, Origin(cup))
        return Call(Throw(t_s, (), unsure=True, reason=GRABBED), None)

    def _set_aside(self, t_s: float) -> SetAside | None:
        # Dice that were slid have left their old places before they are read in their new ones.
        settled = self.motion.calm_s > RESTED_S or t_s - self._mat.changed_s > SET_ASIDE_S
        if not settled or self._looked_s is None:
            return None
        lying = faces_of(self._mat.in_play)
        if lying == self._told or not lying <= self._mat.counted:
            return None
        self._told = lying
        return SetAside(t_s, as_seen(self._mat.in_play, self._grow))

    def _show_empty_mat(self, frame: Frame) -> None:
        """Once in each lull with no dice about, the reader may check that mat and camera have not moved."""
        motion = self.motion
        if self._mat.lying or self.landing or motion.calm_s < EMPTY_S or self._empty_seen_s > motion.moved_s:
            return
        self._empty_seen_s = frame.t_s
        self._reader.see_empty(frame.full())
        if (rig := self._reader.rig) and rig.empty is not self._rig.empty:
            self._rig, self._mat.empty = rig, Glimpse.still(frame.t_s, small_of(rig.empty))
