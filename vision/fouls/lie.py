"""Decides how one die lies, by holding the chance of each lie against the reader's two thresholds."""

import math
from dataclasses import replace
from typing import Final

from vision.faces.detection import SURELY_A_DIE
from vision.fouls.evidence import Evidence
from vision.reading import Die, Lie
from vision.rig import Rig

# A die is asked about when anything is this likely to be amiss, and a foul is called when it is this likely.
ASK, CALL = 0.2, 0.65
_FOULS: Final[dict[str, Lie]] = {"stacked": "stacked", "cocked": "cocked", "on_object": "on_object"}
# In dice, from the mat's edge to the die's centre.
_OFF_MAT, _ON_THE_EDGE = 0.3, -0.1


def _account(seen: Evidence, lie: str) -> str:
    if lie == "cocked" and seen.posture:
        degrees = math.degrees(math.asin(min((seen.tip + seen.posture.tip) / 2, 0.7)))
        return f"it leans about {degrees:.0f} degrees"
    if lie == "on_object":
        return "it rests on something that is not the mat"
    return "it rests on another die" if lie == "stacked" else "it is partly hidden"


def placed(seen: Evidence, rig: Rig, *, off_mat_counts: bool) -> Die:
    """The die with its lie. One that may be foul is left flat, but not sure."""
    die, silenced = seen.found.die(), rig.experience.silenced
    likeliest = max(seen.chances, key=seen.chances.__getitem__, default="flat")
    chances = {lie: chance for lie, chance in seen.chances.items() if not {lie, likeliest} & {*silenced}}
    foul = sum(chances.get(lie, 0) for lie in _FOULS)
    # With one die short the throw is foul either way, and only its name is at stake.
    if likeliest == "stacked" and seen.short == 1:
        called = foul > ASK
    else:
        called = likeliest in _FOULS and foul > CALL and seen.seen_by_two(likeliest)
    # A die that leans or sits on another looks little like a top face, but a coin need be no die at all.
    called &= seen.needed or seen.found.presence > SURELY_A_DIE
    if seen.beyond_edge > _OFF_MAT and not off_mat_counts and not called:
        note = f"its centre is {seen.beyond_edge * rig.die_mm:.0f} mm beyond the mat's edge"
        return replace(die, lie="off_mat", sure=True, note=note)
    if called:
        return replace(die, lie=_FOULS[likeliest], sure=True, note=_account(seen, likeliest))
    if sum(chances.values()) > ASK:
        note = f"perhaps {_account(seen, likeliest)}"
        return replace(die, sure=False, note=note, perhaps=_FOULS.get(likeliest, "flat"))
    if seen.beyond_edge > _ON_THE_EDGE and not off_mat_counts:
        return replace(die, sure=False, note="it is right on the mat's edge")
    return die
