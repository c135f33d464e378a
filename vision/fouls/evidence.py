"""Gathers what each witness says of how each die lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np
from msgspec import structs

from vision.calibration.measure import Measure
from vision.faces.detection import SURELY_A_DIE, Detection
from vision.faces.rig_search import places
from vision.foreground import Foreground
from vision.fouls.posture import Posture, PostureNet, Shape
from vision.fouls.surroundings import Surroundings, surroundings
from vision.odds import Features, clipped, odds_of
from vision.reading import Picture
from vision.rig import Rig
from vision.view import Floats

# In dice: how far apart the tops of a leaning die and its prop can be, and the tops of a stack.
_LEANING_REACH, _RIM_REACH, _STACKED_REACH, _TOUCHING = 1.85, 1.1, 0.85, 1.5
_SOMETHING_NEAR = 0.1  # A share of the ring round a die.
_RAISED = 0.04  # The log of how much larger a die looks on top of another.
_PROVEN_DICE = 15
_CERTAIN = 7.0  # In log odds.
# The odds at which a witness has seen a sign of a lie, and a plain one.
_A_SIGN, _A_PLAIN_SIGN = 0.01, 0.1
# The face net misjudges a size, and a tip, by this much as often as the rig does.
_SIZE_SLACK, _TIP_SLACK = 1.05, 0.05


@dataclass(frozen=True)
class Evidence:
    """`tip` is how far the die's top points from a flat one's here, as a sine, and `own_tip` is as much of
    that as no other die shares. `wider` and `larger` are the logs of how its pips and its face compare with
    theirs. `others_tip` and `others_size` are what they miss by, which shows how far off the geometry is.

    `nearest` is the distance to the next die, in dice. `short` is how many dice the count lacks, of this and
    the sure ones. A `young` table has seen only a throw or two. There is a `posture` only if the quicker
    witnesses left room for doubt.
    """

    found: Detection
    measure: Measure
    tip: float
    own_tip: float
    others_tip: float
    wider: float | None
    larger: float
    others_size: float
    nearest: float
    beyond_edge: float  # In dice.
    short: int | None
    around: Surroundings
    young: bool
    posture: Posture | None = None

    @property
    def lacking(self) -> bool:
        """Whether the count is short even with this die."""
        return (self.short or 0) > 0

    @property
    def needed(self) -> bool:
        """Whether the count would be short without it."""
        return self.short is not None and self.short >= 0

    @property
    def possible(self) -> list[str]:
        """The lies, other than flat, that physics allows."""
        beside = self.nearest < _LEANING_REACH or self.around.near > _SOMETHING_NEAR
        allowed = {
            "stacked": self.short is None or self.lacking or self.nearest < _STACKED_REACH,
            "cocked": beside or self.beyond_edge > -_RIM_REACH,
            # The bar is no object, though it may look like one beside a mat that has crept.
            "on_object": self.beyond_edge < 0,
            "covered": True,
        }
        return [lie for lie in allowed if allowed[lie]]

    def signs(self, lie: str) -> Features:
        """What the quicker witnesses say for that lie, against flat."""
        around, wider = self.around, (self.wider or 0) / _RAISED
        if lie == "cocked":
            # Blur and glare upset the measure of a tip as much as they do the pips.
            clean = self.found.pips.weight if self.found.pips and self.found.agreed else 0
            return {
                "tip": min(self.tip, 0.4) * 10,
                "clean_tip": (min(self.own_tip, 0.4) * 10 - 1) * clean,
                "others_tip": -min(self.others_tip, 0.3) * 10,
                "foreshortened": min(abs(wider), 1),
                "unmeasured": self.wider is None,
                "touching": self.nearest < _TOUCHING,
            }
        if lie == "stacked":
            return {
                "wider": clipped(wider, -0.3, 1.2),
                "unmeasured": self.wider is None and self.lacking,
                "larger": clipped(self.larger / _RAISED, -1, 1.5),
                "others_size": -min(self.others_size / _RAISED, 2),
                "short": self.lacking or self.nearest < _STACKED_REACH,
            }
        # Glare fades slowly, but a coin ends close to the die. So does a die that it touches.
        compact = clipped((around.thing - 1.5 * around.near) / 0.12, 0, 1) * (self.nearest > 1.3)
        return {"thing": around.thing**0.5, "compact": compact, "dark": around.dark, "young": -self.young}

    def features(self, lie: str) -> Features:
        """Those, and the posture net's word."""
        assert self.posture
        for_it, flat = (math.log(self.posture.chances[kind] + 1e-6) for kind in (lie, "flat"))
        # A square stack looks like one flat die, so with one short the net's "no" counts only so far.
        least = -_CERTAIN / 2 if lie == "stacked" and self.lacking else -_CERTAIN
        return {**self.signs(lie), "posture_net": clipped(for_it - flat, least, _CERTAIN)}

    @cached_property
    def at_a_glance(self) -> dict[str, float]:
        """The odds of each possible lie by the quicker witnesses, where they see any sign of it."""
        odds = {lie: odds_of(f"{lie}, at a glance", self.signs(lie)) for lie in self.possible}
        return {lie: odds[lie] for lie in odds if odds[lie] > _A_SIGN}

    def seen_by_two(self, lie: str) -> bool:
        """However sure the posture net or the others are, neither may call a foul alone."""
        by_net = self.posture.chances[lie] if self.posture else 0
        return self.at_a_glance.get(lie, 0) > _A_PLAIN_SIGN and by_net > _A_SIGN

    @cached_property
    def chances(self) -> dict[str, float]:
        """Of each possible lie. What is left over is the chance that it lies flat and in full view."""
        if not self.posture:
            return {}
        odds = {lie: odds_of(lie, self.features(lie)) for lie in self.possible}
        # Where flat is ruled out, all the odds against it are long, and the net has most say among them.
        shares = {lie: odds[lie] * math.sqrt(self.posture.chances[lie] + 1e-4) for lie in odds}
        amiss = 1 - 1 / (1 + sum(odds.values()))
        return {lie: amiss * shares[lie] / sum(shares.values()) for lie in odds}


def _beside_others(values: Sequence[float | None], own: int, others: Sequence[int]) -> float | None:
    """What all the dice share is the geometry's error, or the net's."""
    value, rest = values[own], [other for n in others if (other := values[n]) is not None]
    return None if value is None else value - median([0, *rest])


def _flat_shape(die_mm: float, seen_mm: float, tip: Floats) -> Shape:
    """The geometry's own, amended only by as much as flat dice here plainly differ from it."""
    tip = tip * max(1 - _TIP_SLACK / (math.hypot(*tip) + 1e-9), 0)
    return Shape(clipped(die_mm, seen_mm / _SIZE_SLACK, seen_mm * _SIZE_SLACK), tip)


class EvidenceGatherer:
    @cached_property
    def _posture_net(self) -> PostureNet:
        return PostureNet()

    def gather(
        self,
        picture: Picture,
        rig: Rig,
        foreground: Foreground,
        dice: Sequence[tuple[Detection, Measure]],
        die_mm: float,
        expect: int | None,
    ) -> list[Evidence]:
        """`die_mm` is the size of these dice, which may not be the rig's."""
        model, faces = rig.flat_model, [one.face for one, _ in dice]
        expected = [model.at(face.x, face.y) for face in faces]
        flat_mm = [die_mm * rig.face_mm / rig.die_mm * math.exp(usual.growth) for usual in expected]
        tips = [(die.tip - usual.tip).tolist() for (_, die), usual in zip(dice, expected, strict=True)]
        sizes = [math.log(die.face_mm / flat) for (_, die), flat in zip(dice, flat_mm, strict=True)]
        widths = [die.span_ratio(model.spans_mm) for _, die in dice]
        at_mm = rig.view.to_mm(places(faces), die_mm)
        apart = (np.linalg.norm(at_mm[:, None] - at_mm, axis=2) / die_mm).tolist()
        shadows = np.array([usual.shadow for usual in expected])
        arounds = surroundings(picture, foreground, rig, [(one.face, die) for one, die in dice], shadows)
        sure, gathered = [n for n, (one, _) in enumerate(dice) if one.presence > SURELY_A_DIE], []
        for n, (one, die) in enumerate(dice):
            others = [m for m in sure if m != n]
            seen = Evidence(
                one,
                structs.replace(die, shadow=arounds[n].shadow),
                tip=math.hypot(*tips[n]),
                own_tip=min(math.dist(tips[n], flat) for flat in ((0, 0), *(tips[m] for m in others))),
                others_tip=median([math.hypot(*tips[m]) for m in others] or [model.tip_spread]),
                wider=_beside_others(widths, n, others),
                larger=_beside_others(sizes, n, others) or 0,
                others_size=median([abs(sizes[m]) for m in others] or [0]),
                nearest=min((far for m, far in enumerate(apart[n]) if m != n), default=math.inf),
                beyond_edge=rig.beyond_edge_mm(at_mm[n]) / die_mm,
                short=None if expect is None else expect - len(others) - 1,
                around=arounds[n],
                young=rig.from_play and len(rig.flats) < _PROVEN_DICE,
            )
            if seen.at_a_glance or not one.beyond_doubt:
                careful = sum(seen.at_a_glance.values()) > _A_PLAIN_SIGN or not one.counts
                shape = _flat_shape(die_mm, flat_mm[n], expected[n].tip)
                posture = self._posture_net.read(picture, rig, foreground, one.face, shape, careful=careful)
                seen = replace(seen, posture=posture)
            gathered.append(seen)
        return gathered
