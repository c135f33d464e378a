"""Acts out what happens between two throws: some dice are kept, and the rest go into the cup."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from firmware.sim.bar_state import place_of
from firmware.sim.hands import Hands
from firmware.sim.scatter import scatter

# The farm lies on the mat or on the bar beside it, or is held out of view.
FarmAt = Literal["mat", "bar", "fist"]
# The dice are scooped up by hand, or dropped into the cup while it stands on the mat, mouth up.
Loading = Literal["scoop", "park"]

BAR_MM = 240


def clear(hands: Hands) -> None:
    hands.pick_up(list(hands.dice))
    _leave(hands)


def farm(
    hands: Hands, keep: Sequence[int], at: FarmAt = "mat", loading: Loading = "scoop", spare: int = 0
) -> None:
    """Keeps those faces, leaves `spare` more dice lying, and loads the rest.

    A face that is not on the mat is put there by hand.
    """
    wanted, kept = Counter(keep), []
    # Dice farmed earlier have the lower numbers, and are the ones to keep.
    for number, pose in sorted(hands.dice.items()):
        if wanted[pose.face] > 0:
            wanted[pose.face] -= 1
            kept.append(number)
    if at == "fist":
        hands.pick_up(kept)
        hands.withdraw()
        kept = []
    kept += [number for number in sorted(hands.dice) if number not in kept][:spare]
    rest = [number for number in hands.dice if number not in kept]
    _slide_aside(hands, kept, rest, at)
    if loading == "park" and rest:
        _drop_into_cup(hands, rest)
    else:
        hands.pick_up(rest)
    if at != "fist" and +wanted:
        spot = hands.clear_spot((160, 105), 90)
        hands.reach(spot)
        hands.put(scatter(hands.rng, list(wanted.elements()), spot))
    _leave(hands)


def _slide_aside(hands: Hands, kept: list[int], rest: list[int], at: FarmAt) -> None:
    among = [
        number
        for number in kept
        if any(math.dist(place_of(hands.dice[number]), place_of(hands.dice[other])) < 65 for other in rest)
    ]
    if among and at == "bar":
        x, y = hands.clear_spot((160, 105), 90)
        hands.slide(among, (math.copysign(BAR_MM, x), y))
    elif among and hands.rng.random() < 0.8:
        hands.slide(among, hands.clear_spot((160, 105), 90))


def _drop_into_cup(hands: Hands, numbers: list[int]) -> None:
    hands.withdraw()
    spot = hands.clear_spot((150, 90), 130)
    hands.reach(spot, holding="open_cup")
    hands.script.rattle(0.1, 4, felt_by_mat=True)
    hands.let_go()
    hands.pick_up(numbers)
    hands.reach(spot)
    inside = hands.put(scatter(hands.rng, hands.roll_faces(len(numbers)), spot, reach_mm=20))
    hands.script.rattle(0.08, 5)
    if hands.rng.random() < 0.5:
        hands.withdraw()
        hands.wait(1.2)
    hands.take_hold("open_cup")
    hands.wait(0.2)
    hands.slide(inside, hands.out_of_view(spot))
    hands.script.then(0, dice={n: pose for n, pose in hands.dice.items() if n not in inside})


def _leave(hands: Hands) -> None:
    hands.withdraw()
    if "napkin" in hands.props:
        hands.take_hold("napkin")
        hands.withdraw()
