"""Decides whether new dice were thrown or only handled, and says why.

Thrown dice were away long enough to be shaken, and then all came back at once: from under a cup, whose
rim was seen or whose pause on the mat was, or rolling. The first rule that applies is the verdict.
"""

from dataclasses import dataclass
from typing import Literal

from firmware.watch.judging.evidence import HASTY_S, Evidence

FLICKED_S = 0.2
PASSED_S = 1.5
SHAKEN_S = 1.1  # To load the cup, shake it and bring it down, unless the dice are heard or seen to roll.
FARMED_S = 0.3  # The same for dice that roll while others stay: nobody passes only some.
HELD_S = 0.19
TUMBLED_S = 0.12
MOUTH_MM = 95  # Between two dice that one cup can cover, with room for a push from its lip.
ROOM_MM = 30  # Between a die inside a cup and one outside it.
FEW = 2
NO_CUP = "These dice were not seen to come from the cup."

Kind = Literal["thrown", "tossed", "handled", "in the cup", "undecided"]


@dataclass(frozen=True)
class Verdict:
    """`doubt` is put to people. `undecided` dice may be the first of a throw that is still coming.

    Dice that `may_be_farm` are not asked about until it is plain that the rest are not being thrown.
    """

    kind: Kind
    why: str
    doubt: str = ""
    may_be_farm: bool = False

    @property
    def is_throw(self) -> bool:
        return self.kind in ("thrown", "tossed")


def judge(seen: Evidence) -> Verdict:
    one_in_opening = seen.context.opening and len(seen.new) == 1
    if one_in_opening and seen.moved_alone and not (seen.same_faces and seen.away_s < FLICKED_S):
        return Verdict("tossed", "one die rolled clear of the hand")
    if seen.only_hidden and not seen.shaken:
        return Verdict("handled", "they lie just as they did, and were only hidden")
    if seen.in_open_cup:
        return Verdict("in the cup", "they were dropped into it as it stood mouth up")
    if seen.cup:
        return _under_a_rim(seen, "tossed" if one_in_opening else "thrown")
    if not seen.at_rest:
        return Verdict("undecided", "they are still moving")
    if seen.never_left:
        return Verdict("handled", "they were moved, and never left the mat")
    if seen.away_s < _least_away_s(seen):
        back = f"back after {seen.away_s:.1f} s" if seen.away_s > 0.05 else "back at once"
        return Verdict("handled", f"they were {back}, too soon to have been shaken")
    if one_in_opening:
        if seen.same_faces:
            return Verdict("undecided", "one die was not seen to roll")
        return Verdict("tossed", "one die turned up with a new face", "This die was not seen to roll.")
    return _rolled(seen) if seen.rolled else _uncovered(seen)


def _least_away_s(seen: Evidence) -> float:
    if seen.rolled and seen.complete and len(seen.new) < len(seen.look.dice) and not seen.same_faces:
        return FARMED_S
    return HASTY_S if seen.rolled or seen.shaken else SHAKEN_S


def _under_a_rim(seen: Evidence, kind: Kind) -> Verdict:
    if not seen.shaken:
        if seen.parked_on:
            return Verdict("handled", "the cup was set on them, and they show the same faces")
        if seen.same_faces and (seen.dragged or (seen.unheard and seen.away_s < SHAKEN_S)):
            return Verdict("handled", "the cup dragged them, and they show the same faces")
    if seen.cup and seen.cups.stood_from_the_start(seen.cup, seen.called_s):
        return Verdict(kind, "they were under the cup", "The cup was already down when the camera started.")
    return Verdict(kind, "the cup's rim stood over them")


def _rolled(seen: Evidence) -> Verdict:
    if len(seen.new) == 1 and not seen.complete:
        return Verdict("undecided", "one die rolled, and the others are still away")
    return Verdict("thrown", f"they rolled out {max(roll.widths for roll in seen.rolls):.0f} widths of a die")


def _uncovered(seen: Evidence) -> Verdict:
    """They turned up where a hand had been, which may or may not have held a cup."""
    count, cover = len(seen.new), seen.cover
    whole = seen.complete or (count in seen.context.thrown_counts and not seen.partly_covered)
    if not (whole or (seen.one_short and not seen.same_faces)):
        return Verdict("undecided", "they are too few for a throw")
    if seen.unheard and not seen.rolls:
        return Verdict("handled", "no cup was seen, and the switch felt none")
    slammed = cover.held_s >= HELD_S and cover.tumbled_s < TUMBLED_S
    if seen.shaken:
        doubt = NO_CUP if seen.same_faces and not slammed else ""
        return Verdict("thrown", "the cup was heard shaken", doubt)
    wide = seen.spread_mm > MOUTH_MM
    if wide and not seen.came_together:
        return Verdict("handled", f"they were put down one after another, {seen.spread_mm:.0f} mm apart")
    if seen.new_faces <= count // 4 and not seen.hand_left:
        return Verdict("handled", "they were slid along under a hand")
    if slammed and not wide and seen.room_mm >= ROOM_MM:
        return _palmed(seen)
    if seen.same_faces:
        return Verdict("handled", "they were put back with the same faces")
    if seen.among_turned:
        return Verdict("handled", "they were put down a few at a time")
    if not seen.complete:
        return Verdict("undecided", "a few dice were put down by a hand that did not pause")
    if seen.rolled_far:
        return Verdict("thrown", "they came back together, and one rolled further than dropped dice do")
    if seen.changed_hands:
        return Verdict("thrown", "one player picked them up, and another brought them all back")
    dropped = seen.away_s < PASSED_S or (cover.tumbled_s >= TUMBLED_S and seen.changed_hands is False)
    if dropped and cover.held_s < HELD_S and not wide:
        return Verdict("handled", "they were passed: picked up, and dropped by a hand that did not pause")
    return Verdict("thrown", "they came back together, but neither rolled nor lay under a cup", NO_CUP)


def _palmed(seen: Evidence) -> Verdict:
    """A hand paused over them, with room for a cup under it."""
    count, why = len(seen.new), f"they lay still under a hand that paused for {seen.cover.held_s:.1f} s"
    # A few dice often land as they were. All of them seldom do, but no hand puts a handful down unturned.
    if not seen.same_faces or seen.knocked or (seen.complete and not FEW < count < seen.context.dice):
        return Verdict("thrown", why)
    if count == len(seen.context.farm) and not seen.complete:
        return Verdict("handled", "they were put back with the same faces")
    return Verdict("thrown", f"{why}, but show faces that were picked up", NO_CUP, not seen.complete)
