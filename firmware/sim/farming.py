"""Acts out what happens between two throws: some dice are kept, and the rest go into the cup."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from firmware.sim.bar_state import Point, place_of
from firmware.sim.hands import Hands
from firmware.sim.scatter import scatter

FarmAt = Literal[
    "mat",  # It is slid aside, or left where it fell.
    "bar",  # It is slid off the mat.
    "corner",  # It is picked up, and set down in a corner of the mat once the rest are in the cup.
    "fist",  # It is held out of view.
]
Loading = Literal[
    "scoop",
    "park",  # The dice are dropped into the cup while it stands on the mat, mouth up.
    "rake",  # The hand drags them over the bar's edge.
]

BAR_MM = 240
CORNER_MM = (160, 110)


def clear(hands: Hands) -> None:
    take_away(hands, "cup")
    hands.pick_up(list(hands.dice))
    _leave(hands)


def farm(
    hands: Hands, keep: Sequence[int], at: FarmAt = "mat", loading: Loading = "scoop", spare: int = 0
) -> None:
    """Keeps those faces, leaves `spare` more dice lying, and loads the rest.

    A face that is not on the mat is put there by hand.
    """
    take_away(hands, "cup")
    wanted, kept = Counter(keep), []
    # Dice farmed earlier have the lower numbers, and are the ones to keep.
    for number, pose in sorted(hands.dice.items()):
        if wanted[pose.face] > 0:
            wanted[pose.face] -= 1
            kept.append(number)
    if at in ("fist", "corner"):
        lifted = [n for n in kept if at == "fist" or not _in_corner(place_of(hands.dice[n]))]
        wanted.update(hands.dice[number].face for number in lifted)
        hands.pick_up(lifted)
        hands.withdraw()
        kept = [number for number in kept if number not in lifted]
    kept += [number for number in sorted(hands.dice) if number not in kept][:spare]
    rest = [number for number in hands.dice if number not in kept]
    _slide_aside(hands, kept, rest, at)
    if loading == "park" and rest:
        _drop_into_cup(hands, rest)
    elif loading == "rake":
        _rake(hands, rest)
    else:
        hands.pick_up(rest)
    if at != "fist" and +wanted:
        spot = _free_corner(hands) if at == "corner" else hands.clear_spot((160, 105), 90)
        hands.reach(spot)
        hands.put(scatter(hands.rng, list(wanted.elements()), spot, list(hands.dice.values())))
        hands.wait(0.25 * (at == "corner"))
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


def _in_corner(place: Point) -> bool:
    return math.dist((abs(place[0]), abs(place[1])), CORNER_MM) < 45


def _free_corner(hands: Hands) -> Point:
    """The nearest to the player that has no glass in it."""
    corners = [(x * CORNER_MM[0], y * CORNER_MM[1]) for x in (-1, 1) for y in (-1, 1)]
    if glass := hands.props.get("glass"):
        corners = [corner for corner in corners if math.dist(corner, place_of(glass)) > 100]
    return min(corners, key=lambda corner: math.dist(corner, hands.out_of_view((0, 0))))


def _rake(hands: Hands, numbers: list[int]) -> None:
    while handful := hands.handful(numbers):
        hands.slide(handful, hands.out_of_view(place_of(hands.dice[handful[0]])), 0.6)
        hands.take_out(handful)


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
    hands.take_out(inside)


def take_away(hands: Hands, kind: str) -> None:
    """A prop, if it stands there."""
    if kind in hands.props:
        hands.take_hold(kind)
        hands.withdraw()


def _leave(hands: Hands) -> None:
    hands.withdraw()
    take_away(hands, "napkin")
