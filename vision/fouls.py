"""Turns what was measured of a die into how it lies, and the dice into a verdict."""

from dataclasses import replace
from statistics import median
from typing import Final

import numpy as np

from vision.lies import Posture
from vision.reading import Die, Lie, Reading
from vision.rig import Rig

_FOULS: Final = ("stacked", "cocked", "on_object", "off_mat")
_SURELY_FLAT, _SURELY_FOUL = 0.8, 0.8


def beyond_edge_mm(rig: Rig, die: Die, die_mm: float) -> float:
    """How far outside the mat a die's centre is; negative inside."""
    return float((abs(rig.view.to_mm((die.x, die.y), die_mm)) - np.array(rig.mat_mm) / 2).max())


def given_count(posture: Posture, counted: int, expect: int | None) -> Posture:
    """A stack nearly always hides a die, so one is likelier with a die short, and unlikely with none."""
    short = None if expect is None else expect - counted
    return posture.weighed(stacked=10 if short == 1 else 0.15 if short is not None and short < 1 else 1)


def given_swells(postures: list[Posture], swells: list[float | None], rig: Rig) -> list[Posture]:
    """Weighs how far apart each die's pips are, provided that the other dice measure as they should."""
    return [
        _given_swell(posture, swells[n], [s for s in swells[:n] + swells[n + 1 :] if s is not None], rig)
        for n, posture in enumerate(postures)
    ]


def _given_swell(posture: Posture, swell: float | None, others: list[float], rig: Rig) -> Posture:
    if swell is None or not others or median(map(abs, others)) > 0.015:
        return posture
    raised = rig.die_mm / (rig.view.eye_mm[2] - 2 * rig.die_mm)
    if_flat, if_raised = (1 / (1 + ((swell - usual) / 0.015) ** 2) ** 3 for usual in (0, raised))
    stacked = min(max(if_raised / if_flat, 0.1), 80 if swell > 0 else 1)
    return posture.weighed(stacked=stacked, cocked=8 if swell < -0.025 else 1)


def placed(die: Die, posture: Posture, beyond_mm: float, die_mm: float, *, off_mat_counts: bool) -> Die:
    """The die with its lie. One that may be foul is left flat, but not sure."""
    # Things under dice are far commoner in the lessons than at a bar, and a lean must be measurable.
    chances = posture.weighed(on_object=0.4, cocked=1 if posture.lean_deg > 4 else 0.3).chances
    if beyond_mm > 0:
        # The bar is no object, though it may look like one beside a mat that has crept.
        chances["flat"] += chances.pop("on_object")
    # Where the pips gave the stack away, the net may have seen no height.
    height = f", about {posture.rest_mm:.0f} mm up" if posture.rest_mm > die_mm / 3 else ""
    notes: dict[Lie, str] = {
        "stacked": f"it rests on another die{height}",
        "cocked": f"it leans about {posture.lean_deg:.0f} degrees",
        "on_object": f"what lies under it is not the mat ({chances.get('on_object', 0):.0%} sure)",
    }
    foul = max(notes, key=lambda lie: chances.get(lie, 0))
    foulness = sum(chances.get(lie, 0) for lie in notes)
    off_mat = beyond_mm > die_mm * 0.3 and not off_mat_counts
    if foulness > (0.99 if off_mat else _SURELY_FOUL):
        return replace(die, lie=foul, sure=True, note=notes[foul])
    if off_mat:
        return replace(
            die, lie="off_mat", sure=True, note=f"its centre is {beyond_mm:.0f} mm beyond the mat's edge"
        )
    if chances["flat"] + chances["nothing"] < _SURELY_FLAT:
        hidden = chances["covered"] > foulness
        return replace(
            die, sure=False, note="it may be partly hidden" if hidden else f"perhaps {notes[foul]}"
        )
    if beyond_mm > -die_mm * 0.1 and not off_mat_counts:
        return replace(die, sure=False, note="it is right on the mat's edge")
    return die


def plainly_foul(die: Die, posture: Posture) -> bool:
    """A die that leans or sits on another looks little like a top face, and is a die all the same."""
    return die.lie in ("stacked", "cocked") and posture.chances[die.lie] > 0.9


def _named(die: Die) -> str:
    return f"The {die.face} at {die.x:.0f}, {die.y:.0f}: {die.note}."


def verdict(dice: list[Die], suspects: list[Die], expect: int | None, doubt: str = "") -> Reading:
    """`suspects` may be dice but are not counted. A `doubt` about the geometry makes its fouls unsure."""
    if doubt:
        dice = [
            die
            if die.lie == "flat"
            else replace(die, lie="flat", sure=False, note=f"perhaps {die.note}, but {doubt}")
            for die in dice
        ]
    seen = tuple(sorted(dice, key=lambda die: (die.x, die.y)))
    for foul in _FOULS:
        for die in seen:
            if die.lie == foul:
                return Reading(seen, foul, _named(die))
    doubtful = [die for die in seen if not die.sure]
    counted = f"{len(seen)} dice are in view, not {expect}."
    if expect is not None and len(seen) + len(suspects) < expect and not (doubt and doubtful):
        return Reading(seen, "missing", counted)
    if expect is not None and len(seen) - len(doubtful) > expect:
        return Reading(seen, "extra", counted)
    if doubtful or suspects:
        return Reading(seen, "unsure", _named([*doubtful, *suspects][0]), tuple(suspects))
    return Reading(seen, "fair") if seen else Reading(seen, "unsure", "No dice are in view.")
