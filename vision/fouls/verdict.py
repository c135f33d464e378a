"""Turns the dice, and how each lies, into a verdict on the throw."""

from dataclasses import replace
from typing import Final

from vision.faces.rig_search import places
from vision.foreground import Foreground
from vision.fouls.evidence import Evidence
from vision.fouls.lie import CALL, placed
from vision.reading import Die, Reading
from vision.rig import Rig

_FOULS: Final = ("stacked", "cocked", "on_object", "off_mat")
_COVER_DICE = 4.0


def judge(
    evidence: list[Evidence],
    rig: Rig,
    foreground: Foreground,
    expect: int | None,
    doubt: str,
    *,
    off_mat_counts: bool,
) -> Reading:
    dice, suspects, hidden = [], [], False
    for one in filter(_may_be_a_die, evidence):
        die = placed(one, rig, off_mat_counts=off_mat_counts)
        if one.found.counts or die.lie in ("stacked", "cocked"):
            dice.append(die)
            hidden |= one.chances.get("covered", 0) > CALL
        else:
            suspects.append(one.found.die())
    # A stack explains a short count; otherwise something large may.
    short = len(dice) < (expect or 0) and all(die.lie != "stacked" for die in dice)
    unseen = short and len(dice) + len(suspects) < (expect or 0)
    if (hidden or unseen) and (cover := foreground.cover(places(dice))) > _COVER_DICE:
        area = cover * rig.die_mm**2 / 100
        return Reading(tuple(dice), "blocked", f"Something of about {area:.0f} square cm covers dice.")
    if short:
        strays, note = foreground.strays(places(dice + suspects)), "no face shows, perhaps from glare"
        suspects += [Die(x, y, 1, 1 / 6, rig.die_px, sure=False, note=note) for x, y in strays]
    return verdict(dice, suspects, expect, doubt)


def _may_be_a_die(seen: Evidence) -> bool:
    """A pattern of pips outweighs the posture net's "nothing"; a bottle cap's one mark does not."""
    patterned = seen.found.agreed and seen.found.face.value > 1
    nothing = seen.posture.chances["nothing"] if seen.posture else 0
    return nothing <= (max(seen.found.presence, 0.5) if patterned else 0.5)


def _named(die: Die) -> str:
    return f"The {die.face} at {die.x:.0f}, {die.y:.0f}: {die.note}."


def verdict(dice: list[Die], suspects: list[Die], expect: int | None, doubt: str = "") -> Reading:
    """`suspects` may be dice but are not counted. A `doubt` about the geometry makes its fouls unsure."""
    if doubt:
        dice = [
            die
            if die.lie == "flat"
            else replace(
                die, lie="flat", sure=False, note=f"perhaps {die.note}, but {doubt}", perhaps=die.lie
            )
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
