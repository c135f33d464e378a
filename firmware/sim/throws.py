"""Acts out throws: the opening toss, the farm, and a shake that is fair or any of the fouls."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from firmware.errors import BadInputError
from firmware.sim.hands import OUT_OF_VIEW_MM, Hands
from firmware.sim.scatter import scatter
from firmware.sim.tableau import Point, along, place_of
from firmware.throw import Foul
from vision.synth.stage import Pose, Stage

Mishap = Foul | Literal["grabbed"]


@dataclass(frozen=True)
class Truth:
    """What really happened. The cup starts to rise at `lift_s`; by `clear_s` all rests in plain view."""

    kept: tuple[int, ...]
    thrown: tuple[int, ...]
    foul: Mishap | None
    lift_s: float
    clear_s: float


def toss(hands: Hands, face: int) -> Truth:
    clear(hands)
    hands.wait(0.3)
    rest = Pose(*hands.clear_spot((100, 40)), face, hands.rng.uniform(0, 360))
    start = along(place_of(rest), hands.seat_deg, 130)
    hands.reach(start)
    lift_s = hands.script.end_s
    (die,) = hands.put([Pose(*start, face)])
    hands.roll(die, rest, hands.about(0.6), hand_to=along(start, hands.seat_deg, OUT_OF_VIEW_MM))
    truth = Truth((), (face,), None, lift_s, hands.script.end_s)
    hands.withdraw(0)
    return truth


def clear(hands: Hands) -> None:
    hands.pick_up(list(hands.dice))
    _leave(hands)


def farm(hands: Hands, keep: Sequence[int]) -> None:
    """Leaves those faces lying, slid aside or where they fell, and picks up the rest."""
    wanted, kept = Counter(keep), []
    # Dice farmed earlier have the lower numbers, and are the ones to keep.
    for number, pose in sorted(hands.dice.items()):
        if wanted[pose.face] > 0:
            wanted[pose.face] -= 1
            kept.append(number)
    if +wanted:
        raise BadInputError(f"There is no {min(+wanted)} on the mat to keep. Keep only dice that lie there.")
    rest = [number for number in hands.dice if number not in kept]
    among = [
        number
        for number in kept
        if any(math.dist(place_of(hands.dice[number]), place_of(hands.dice[other])) < 65 for other in rest)
    ]
    if among and hands.rng.random() < 0.8:
        hands.slide(among, hands.clear_spot((160, 105), 90))
    hands.pick_up(rest)
    _leave(hands)


def _leave(hands: Hands) -> None:
    hands.withdraw()
    if "napkin" in hands.props:
        hands.take_hold("napkin")
        hands.withdraw()


def throw(hands: Hands, stage: Stage, faces: Sequence[int], foul: Mishap | None, over: bool) -> Truth:
    """Shake, slam and lift, with whatever lies on the mat left as the farm."""
    kept = tuple(sorted(pose.face for pose in hands.dice.values()))
    spot = hands.clear_spot()
    poses = _landing(hands, stage, faces, spot, foul)
    if foul == "on_object":
        _lay_napkin_under(hands, poses)
    hands.shake()
    hands.set_cup_down(spot, 12, over)
    numbers = hands.put(poses[:-1] if foul == "late" else poses)
    hands.wait(0.4)
    lift_s = hands.script.end_s
    hands.script.rattle(0.02, 2)
    away = along(spot, hands.seat_deg, OUT_OF_VIEW_MM)
    if foul == "late":
        aloft = along(spot, hands.seat_deg, 125)
        hands.reach(aloft, 0.25)
        hands.wait(0.6)
        _roll_out(hands, hands.put([Pose(*aloft, faces[-1])])[0], along(spot, hands.seat_deg + 40, 70), away)
    elif foul == "off_mat":
        _roll_out(hands, numbers[-1], (math.copysign(stage.mat_mm[0] / 2 + 28, spot[0]), spot[1]), away)
    elif foul == "grabbed":
        hands.reach(along(spot, hands.seat_deg, 45), 0.12)
        hands.script.then(0.15, dice={n: pose for n, pose in hands.dice.items() if n not in numbers})
    hands.withdraw(0.35)
    lifting_s = hands.script.end_s - lift_s
    clear_s = lift_s + (lifting_s * 0.35 if foul not in ("late", "off_mat") else lifting_s)
    return Truth(kept, tuple(sorted(faces)), foul, lift_s, clear_s)


def _landing(
    hands: Hands, stage: Stage, faces: Sequence[int], spot: Point, foul: Mishap | None
) -> list[Pose]:
    rng = hands.rng
    if foul == "missing":
        faces = faces[:-1]
    elif foul == "extra":
        faces = [*faces, rng.randint(1, 6)]
    if foul not in ("stacked", "cocked"):
        return scatter(rng, faces, spot)
    under = Pose(*spot, faces[0], rng.uniform(0, 360))
    upper = stage.stacked_on(under, faces[1]) if foul == "stacked" else stage.leaning_on(under, faces[1])
    return [under, upper, *scatter(rng, faces[2:], spot, beside=[under, upper])]


def _lay_napkin_under(hands: Hands, poses: list[Pose]) -> None:
    rightmost = max(poses, key=lambda pose: pose.x_mm)
    hands.reach((rightmost.x_mm + 42, rightmost.y_mm), holding="napkin")
    hands.let_go()
    hands.withdraw()


def _roll_out(hands: Hands, number: int, to: Point, hand_to: Point) -> None:
    pose = hands.dice[number]
    hands.roll(number, replace(pose, x_mm=to[0], y_mm=to[1]), hands.about(0.5), hand_to)
