"""The odds again, in exact fractions over every ordered throw, sharing no code with the rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

ACES = 99


@cache
def throws(count):
    return Counter(tuple(sorted(throw)) for throw in product(range(1, 7), repeat=count)).items()


class BruteForce:
    """A hand is its code as a number, so that 0 is nuts."""

    def __init__(self, house):
        self.locked, self.need_ace = house.farm == "locked", house.ace_needed == "yes"
        self.five_aces = 56 if house.five_aces == "sixes" else ACES
        for name in ("hand", "farms", "shake"):
            setattr(self, name, cache(getattr(self, name)))

    def hand(self, dice, farm):
        if set(dice) == {1}:
            return self.five_aces
        if self.need_ace and 1 not in dice:
            return 0
        values = [max(farm)] if self.locked and farm and max(farm) > 1 else range(2, 7)
        return max(10 * sum(face in (1, value) for face in dice) + value for value in values)

    def farms(self, dice, old):
        found = {
            (1,) * aces + (value,) * count
            for aces in range(dice.count(1) + 1)
            for value in range(2, 7)
            for count in range(dice.count(value) + 1)
            if aces + count < 5 and (aces or not count or not self.need_ace)
        }
        return [farm for farm in found if not (self.locked and Counter(old) - Counter(farm))]

    def options(self, dice, farm, used, beat, pace):
        """The chance of winning after each thing that the player may do."""
        hand = self.hand(dice, farm)
        if beat is not None:
            options = {"stand": Fraction((hand > beat) + (hand >= beat), 2)}
        else:
            options = {"stand": 1 if hand == ACES else 1 - self.shake((), 0, hand, used)}
        if used < pace and hand != ACES and (beat is None or hand <= beat):
            options |= {new: self.shake(new, used, beat, pace) for new in self.farms(dice, farm)}
        return options

    def shake(self, farm, used, beat, pace):
        wins = Counter()
        for thrown, ways in throws(5 - len(farm)):
            wins[max(self.options(tuple(sorted(farm + thrown)), farm, used + 1, beat, pace).values())] += ways
        return Fraction(sum(win * ways for win, ways in wins.items()), wins.total())
