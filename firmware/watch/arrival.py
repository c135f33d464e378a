"""Measures how some new dice came to the table, from the last frames and the switch."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

from firmware.watch.arm import arm_side_deg
from firmware.watch.cover import cover_over
from firmware.watch.cup import Cup
from firmware.watch.grids import CELL_PX, Grid, around
from firmware.watch.look import Look, apart, faces_of
from firmware.watch.lying import Lying, is_bare
from firmware.watch.motion import Moment, Motion
from firmware.watch.observation import Arrival
from firmware.watch.rims import Rims
from firmware.watch.rolling import Roll
from firmware.watch.sensor import Sensor
from vision import Die

LOADING_S = 0.8  # No cup is loaded, shaken and slammed in less.
RECALL_S, RECALL_FRAMES = 0.7, 5  # Before the dice showed, in which a rim is looked for.
ARM_BEFORE_S, ARM_AFTER_S = 0.6, 0.2
LATE_S, ABSENT_S = 0.35, 0.12  # After the others have stopped, and then for how long.
WALL = 1.4  # In widths of a die: no cup's wall stood between two that are closer.
FELT_S = 8.0
LONG_AGO = 60.0

Lateness = Literal["rolled in", "appeared"]


@dataclass
class Past:
    """What the table knows of play so far.

    An arm was last in view, without a break, from `arm_came_s` until `arm_went_s`.
    """

    motion: Motion
    lying: Lying
    sensor: Sensor
    cup: Cup
    started: Moment
    called_s: float = -math.inf
    arm_came_s: float = -math.inf
    arm_went_s: float = -math.inf


def measure(
    rolls: Mapping[Die, Roll], kept: list[Die], look: Look, past: Past, farm: Sequence[int]
) -> tuple[Arrival, list[Die]]:
    """`rolls` are the new dice's. Also gives those that turn out to be a farm, put down before the throw."""
    new, motion, lying, sensor = list(rolls), past.motion, past.lying, past.sensor
    rests_s = sorted(roll.rested_s for roll in rolls.values())
    rims = Rims(new, look)
    rim, slammed = _rim_over(new, rims, rests_s[(len(new) - 1) // 2], past)
    farmed: list[Die] = []
    pool = faces_of(one.die for one in lying.displaced(kept)) | (Counter(farm) - faces_of(kept))
    # A cup that is tipped for a peek, or dragged, bares some of its own dice before it is lifted.
    covered = [die for die in new if rim is not None and rims.covers(rim, die)]
    beside = [die for die in new if all(apart(die, other) > WALL for other in covered if other is not die)]
    before = slammed or motion.before(
        min(roll.began_s for roll in rolls.values() if roll.rested_s > rests_s[-1] - LOADING_S) - LOADING_S
    )
    early = [die for die in beside if look.moment.shares(before, die)]
    # With a face among them that was not picked up they are no farm, but a throw that lacked a late die.
    if faces_of(die for die in early if die.sure) - pool:
        early = []
    for die in sorted(beside, key=lambda die: rolls[die].rested_s):
        outside = rim is not None and die not in covered and not rolls[die].widths
        hidden = outside and not is_bare(die, before, motion.table, motion)
        if pool[die.face] and len(farmed) < len(new) - 1 and (hidden or die in early):
            farmed.append(die)
            pool[die.face] -= 1
    new, kept = [die for die in new if die not in farmed], kept + farmed
    rests_s = sorted(rolls[die].rested_s for die in new)
    came_s = min(rolls[die].began_s for die in new)

    displaced = lying.displaced(kept)
    # If enough are known to be gone, any others that are out of sight are a farm under an arm.
    gone = [one for one in displaced if one.gone]
    left_s = max((one.left_s for one in (gone if len(gone) >= len(new) else displaced)), default=-math.inf)
    cover, arm_deg = (
        cover_over(new, rests_s[0], motion),
        arm_side_deg(motion, came_s - ARM_BEFORE_S, came_s + ARM_AFTER_S, new),
    )
    in_rim = any(
        all(rims.hides(one, die) for die in new) and not rims.stands(one, past.started)
        for one in rims.find(look.moment)
    )
    felt_from_s = max(past.called_s, look.t_s - FELT_S)
    cup = past.cup.says(max(past.called_s, past.started.t_s, left_s), rests_s[-1], look.t_s)
    lay_there = all(look.moment.shares(past.started, die) for die in new)
    under_cup = rim is not None and rims.stands(rim, past.started)
    arrival = Arrival(
        at_start=None
        if past.called_s > -math.inf
        else "lying"
        if lay_there
        else "under a cup"
        if under_cup
        else None,
        taken=tuple(sorted(pool.elements())),
        away_s=round(min(rests_s[0] - left_s, LONG_AGO), 2),
        hand_left=left_s < past.arm_came_s or past.arm_went_s < came_s,
        arm_deg=arm_deg,
        rim="round them" if in_rim else "none" if rim is None else "lifted",
        held_s=round(cover.held_s, 2),
        peeped=cover.peeped,
        rolls=tuple(round(rolls[die].widths, 1) for die in new),
        spread=round(max((apart(*pair) for pair in combinations(new, 2)), default=0), 1),
        # One of several may spin for a while.
        together=rests_s[-1 - (len(new) > 3)] - rests_s[0] < LOADING_S,
        room=round(min((apart(*pair) for pair in product(new, kept)), default=LONG_AGO), 1),
        among_turned=any((one := lying.twin(die)) and one.turned for die in kept),
        shaken=sensor.shaken_since(felt_from_s) or cup == "shaken",
        knocked=sensor.knocked_since(max(felt_from_s, left_s)),
        unfelt=sensor.trusted and not sensor.knocked_since(past.called_s),
        cup=cup,
        cup_down=past.cup.down,
    )
    return arrival, farmed


def _rim_over(dice: list[Die], rims: Rims, shown_s: float, past: Past) -> tuple[Grid | None, Moment | None]:
    """The rim that stood over most of the dice and has been lifted, and a moment that shows it."""
    motion = past.motion
    recent = [one for one in motion.history if max(past.called_s, shown_s - RECALL_S) < one.t_s < shown_s]
    # A cup slammed and lifted in one movement never rests, but leaves a sharp frame or two.
    distinct = [
        one for n, one in enumerate(recent) if not n or one.moving.any() or recent[n - 1].moving.any()
    ]
    best: tuple[Grid | None, Moment | None] = None, None
    most = (len(dice) - 1) // 2
    for moment in sorted(distinct, key=lambda one: (not one.sharp, one.moving.sum()))[:RECALL_FRAMES]:
        for rim in rims.find(moment):
            covered = sum(rims.covers(rim, die) for die in dice)
            if covered > most and not rims.stands(rim, motion.now):
                best, most = (rim, moment), covered
        if most == len(dice):
            break
    return best


def came_late(die: Die, roll: Roll, others: list[Roll], read_s: float, motion: Motion) -> Lateness | None:
    """Whether it was absent for a while in which nothing rolled, and the others lay as at `read_s`."""
    rested_s = min(read_s, max((other.rested_s for other in others), default=math.inf))
    quiet = [
        moment
        for moment in motion.between(rested_s, roll.began_s)
        if moment.sharp and not motion.rolling(moment, die.size).any()
    ]
    bare = [one for one in quiet if is_bare(die, one, motion.now, motion, reach=0.75)]
    # Beside a hand, a spinning die cannot be told from the hand's own movement.
    still = [one for one in quiet if not around(one.moving, die.x, die.y, 2 * die.size, CELL_PX).any()]

    def span_s(moments: list[Moment]) -> float:
        return max(one.t_s for one in moments) - min(one.t_s for one in moments) if moments else 0

    if (
        roll.began_s < roll.rested_s
        and roll.began_s - rested_s >= LATE_S
        and span_s(bare + still) >= ABSENT_S
    ):
        return "rolled in"
    return "appeared" if span_s(bare) >= LATE_S else None
