"""Gathers what each witness says of how each die lies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np
from msgspec import structs

from vision.calibration.flat_model import Expected
from vision.calibration.measure import Measure
from vision.faces.detection import SURELY_A_DIE, Detection
from vision.faces.rig_search import places
from vision.foreground import Foreground
from vision.fouls.posture import FLAT, Posture, PostureNet, Shape
from vision.fouls.surroundings import BARE, Surroundings, surroundings
from vision.odds import log_odds
from vision.reading import Picture
from vision.rig import Rig

# In dice: how far apart the tops of a leaning die and its prop can be, and the tops of a stack.
_LEANING_REACH, _STACKED_REACH, _APART = 1.85, 0.85, 1.3
_RIM_REACH, _SOMETHING_NEAR, _NOTHING_CLOSE, _COMPACT = 1.1, 0.1, 0.05, 0.12
_RAISED, _SURELY_FLAT, _SQUARE_STACK = 0.04, 0.9, -4.0
_ODD_TIP, _ODD_TIP_MISS = 0.22, 1.7
# The face net misjudges a size, and a tip, by this much as often as the calibration does.
_SIZE_SLACK, _TIP_SLACK = 1.05, 0.05


@dataclass(frozen=True)
class Evidence:
    """`tip` is how far the die's top points from a flat one's here, as a sine; `tip_miss` is that in usual
    misses. `wider` and `larger` are the logs of how its pips and its face compare with a flat one's.
    `nearest` is the distance to the next die, in dice, and `short` is how many dice the count lacks.
    `doubtful` is how many of the other dice in that count may be none.
    """

    found: Detection
    measure: Measure
    usual: Expected
    tip: float
    tip_miss: float
    wider: float | None
    larger: float
    nearest: float
    beyond_edge: float  # In dice.
    short: int | None
    doubtful: int = 0
    around: Surroundings = BARE
    posture: Posture = FLAT

    @property
    def lean_deg(self) -> float:
        return min(math.degrees(math.asin(min((self.tip + self.posture.tip) / 2, 1))), 45)

    @property
    def has_prop(self) -> bool:
        """Whether there is anything that it could lean on: a die, a rim or a thing."""
        return (
            self.nearest < _LEANING_REACH
            or self.beyond_edge > -_RIM_REACH
            or self.around.near > _SOMETHING_NEAR
        )

    @property
    def may_hide_a_die(self) -> bool:
        return self.short is None or self.short + self.doubtful > 0 or self.nearest < _STACKED_REACH

    @property
    def on_bare_mat(self) -> bool:
        return max(self.around.thing, self.around.dark) < _NOTHING_CLOSE

    @property
    def odd(self) -> bool:
        """Whether it measures unlike a flat die, or could be on top of a missing one."""
        if self.wider is None and self.short:
            return True
        tipped = self.tip > _ODD_TIP and self.tip_miss > _ODD_TIP_MISS
        return tipped or abs(self.wider or 0) > _RAISED / 2 or not self.found.counts

    @property
    def plain_and_alone(self) -> bool:
        plain = self.found.beyond_doubt and abs(self.larger) < 2 * _RAISED
        return plain and not (self.has_prop or self.may_hide_a_die)

    def within(self, around: Surroundings) -> "Evidence":
        return replace(self, around=around, measure=structs.replace(self.measure, shadow=around.shadow))

    def features(self, foul: str) -> dict[str, float]:
        """What the odds of that foul are fitted on."""
        chances, wider = self.posture.chances, min(max((self.wider or 0) / _RAISED, -1.5), 1.2)
        features = {"net": log_odds(chances[foul], 7), "alike": log_odds(self.posture.like(foul), 7)}
        if foul == "cocked":
            return features | {
                "tip_miss": min(self.tip_miss, 6),
                "span_miss": 0.4 if self.wider is None else min(abs(wider), 1),
            }
        if foul == "stacked":
            return features | {
                # A square stack looks like one flat die, so the nets' "no" counts only so far.
                "net": max(features["net"], _SQUARE_STACK),
                "wider": max(wider, -0.3),
                "unmeasured": self.wider is None,
                "larger": min(max(self.larger / _RAISED, -1), 1.5),
            }
        # Glare fades slowly, but a coin ends close to the die. So does a die that it touches.
        compact = min(max(self.around.thing - 1.5 * self.around.near, 0) / _COMPACT, 1)
        compact *= self.nearest > _APART
        return features | {"thing": self.around.thing**0.5, "compact": compact, "dark": self.around.dark}


def _measured(
    rig: Rig, dice: Sequence[tuple[Detection, Measure]], die_mm: float, expect: int | None
) -> list[Evidence]:
    """What follows from the dice's measures alone."""
    model, faces = rig.flat_model, [one.face for one, _ in dice]
    expected = [model.at(face.x, face.y) for face in faces]
    tips = [math.dist(die.tip, usual.tip) for (_, die), usual in zip(dice, expected, strict=True)]
    widths = [die.span_ratio(model.spans_mm) for _, die in dice]
    at_mm = rig.view.to_mm(places(faces), die_mm)
    apart = np.linalg.norm(at_mm[:, None] - at_mm, axis=2) / die_mm + np.eye(len(dice)) * 99
    counted, gathered = [n for n, (one, _) in enumerate(dice) if one.counts], []
    for n, ((one, die), usual) in enumerate(zip(dice, expected, strict=True)):
        # The other dice are mostly flat, so what they miss by shows how far to trust the geometry now.
        others = [m for m in counted if m != n]
        misses = [tips[m] for m in others] or [0]
        spread = max(model.tip_spread, 1.5 * (min(misses) if model.proven else median(misses)))
        other_widths = [abs(width) for m in others if (width := widths[m]) is not None]
        evidence = Evidence(
            one,
            die,
            usual,
            tip=tips[n],
            tip_miss=tips[n] / math.hypot(spread, die.tip_error),
            wider=widths[n] if other_widths and median(other_widths) < _RAISED / 2 else None,
            larger=math.log(die.face_mm / rig.face_mm * rig.die_mm / die_mm) - usual.growth,
            nearest=float(apart[n].min()),
            beyond_edge=rig.beyond_edge_mm(at_mm[n]) / die_mm,
            short=None if expect is None else expect - len(counted),
            doubtful=sum(dice[m][0].presence < SURELY_A_DIE for m in others),
        )
        gathered.append(evidence)
    return gathered


def _flat_shape(rig: Rig, die_mm: float, usual: Expected) -> Shape:
    """The geometry's own, amended only by as much as flat dice here plainly differ from it."""
    seen_mm = die_mm * rig.face_mm / rig.die_mm * math.exp(usual.growth)
    tip = usual.tip * max(1 - _TIP_SLACK / (math.hypot(*usual.tip) + 1e-9), 0)
    return Shape(min(max(die_mm, seen_mm / _SIZE_SLACK), seen_mm * _SIZE_SLACK), tip)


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
        """`die_mm` is the size of these dice, which may not be the rig's.

        To save time, a die is first put to the one witness that can clear it: its surroundings if it lies
        alone, or else the posture net.
        """

        def with_surroundings(evidence: list[Evidence], wanted: Callable[[Evidence], bool]) -> list[Evidence]:
            asked = [one for one in evidence if one.around is BARE and wanted(one)]
            faces, shadows = [one.found.face for one in asked], np.array([one.usual.shadow for one in asked])
            tops = [(one.face, die) for one, die in dice if one.counts or any(one.face is f for f in faces)]
            arounds = surroundings(picture, foreground, rig, faces, tops, shadows)
            seen = {id(one): one.within(around) for one, around in zip(asked, arounds, strict=True)}
            return [seen.get(id(one), one) for one in evidence]

        def with_posture(one: Evidence) -> Evidence:
            if one.plain_and_alone and one.on_bare_mat:
                return one
            shape = _flat_shape(rig, die_mm, one.usual)
            posture = self._posture_net.read(picture, rig, foreground, one.found.face, shape, careful=one.odd)
            return replace(one, posture=posture)

        evidence = with_surroundings(_measured(rig, dice, die_mm, expect), lambda one: one.plain_and_alone)
        evidence = [with_posture(one) for one in evidence]
        return with_surroundings(evidence, lambda one: one.posture.chances["flat"] < _SURELY_FLAT)
