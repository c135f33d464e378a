"""The exact chance of winning a horse under best play by both, a tie being worth one half."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal

from rules.dice import DICE, SIDES, Faces, require_five, sorted_faces, throws_of
from rules.errors import FarmError, IllegalError
from rules.farming import farm_fault, legal_farms
from rules.hands import FIVE_ACES, FIVE_SIXES, Hand, hand_of
from rules.house import OLD_TIMERS, House
from rules.state import MOST_SHAKES, State

# Sums of the same chances in another order differ by rounding, which must not choose the farm.
SAME_CHANCE = 1e-12

# In how many ways the dice can fall so as to offer each set of farms.
_Choices = Counter[tuple[Faces, ...]]


@dataclass(frozen=True)
class Odds:
    """`best` is to stand, or the whole farm for the next shake. It is None where there is no choice."""

    win: float
    best: Literal["stand"] | Faces | None


def odds_for(state: State) -> Odds | None:
    """The odds of the player who is up. Only horses have odds."""
    if state.stage != "horses":
        return None
    turn, pace = state.turn, state.go_round.pace or MOST_SHAKES
    beat = state.mark.hand if state.mark else None
    if state.can_stand:
        return odds(turn.dice, turn.shakes, turn.farm, beat, pace, state.house)
    return Odds(_player(state.house, beat, pace).shaking(turn.farm, turn.shakes), None)


def odds(
    dice: Faces,
    shake: int = 1,
    farmed: Faces = (),
    beat: Hand | None = None,
    pace: int = MOST_SHAKES,
    house: House = OLD_TIMERS,
) -> Odds:
    """For all five `dice` as they lie after that `shake`: coming out, or with a hand to `beat`.

    >>> found = odds((1, 1, 2, 3, 4))
    >>> round(found.win, 6), found.best
    (0.677443, (1, 1))
    """
    dice, farmed = sorted_faces(dice), sorted_faces(farmed)
    require_five(dice)
    if not 1 <= pace <= MOST_SHAKES:
        raise IllegalError(f"The pace cannot be {pace}. It is 1, 2 or 3 shakes.")
    if not 1 <= shake <= pace:
        raise IllegalError(f"There is no shake {shake} when the pace is {pace}. Give 1 to {pace}.")
    if fault := farm_fault(dice, farmed, (), house):
        raise FarmError(fault)
    if beat == FIVE_ACES and house.five_aces == "sixes":
        beat = FIVE_SIXES
    player, hand = _player(house, beat, pace), hand_of(dice, house, farmed)
    found = Odds(player.standing(hand, shake), "stand")
    if not player.must_stand(hand, shake):
        # Among equals, standing comes first, then the farm that leaves fewest dice to shake.
        for farm in reversed(legal_farms(dice, farmed, house)):
            if (win := player.shaking(farm, shake)) > found.win + SAME_CHANCE:
                found = Odds(win, farm)
    return found


class _Player:
    """Backward induction over one turn: coming out, or with a hand to beat."""

    def __init__(self, house: House, beat: Hand | None, pace: int) -> None:
        self._house, self._beat, self._pace = house, beat, pace
        self._chances: dict[tuple[Faces, int], float] = {}

    def must_stand(self, hand: Hand, shakes: int) -> bool:
        if shakes == self._pace or FIVE_ACES in (hand, self._beat):
            return True
        return self._beat is not None and hand > self._beat

    def standing(self, hand: Hand, shakes: int) -> float:
        if self._beat == FIVE_ACES:
            return 0.0
        if self._beat is not None:
            return 0.5 if hand == self._beat else float(hand > self._beat)
        return 1.0 if hand == FIVE_ACES else 1 - _player(self._house, hand, shakes).shaking((), 0)

    def shaking(self, farm: Faces, shakes: int) -> float:
        """The chance of winning if the rest are shaken now, with `shakes` already used."""
        if (farm, shakes) not in self._chances:
            outcomes = _outcomes(farm, self._house)
            wins = sum(self._wins(hand, choices, shakes + 1) for hand, choices in outcomes.items())
            self._chances[farm, shakes] = wins / len(SIDES) ** (DICE - len(farm))
        return self._chances[farm, shakes]

    def _wins(self, hand: Hand, choices: _Choices, shakes: int) -> float:
        standing = self.standing(hand, shakes)
        if self.must_stand(hand, shakes):
            return standing * choices.total()
        return sum(
            ways * max(standing, *[self.shaking(farm, shakes) for farm in farms])
            for farms, ways in choices.items()
        )


def _player(house: House, beat: Hand | None, pace: int) -> _Player:
    # Only three house rules bear on a horse, so most houses share one solution.
    five_aces: Literal["sixes", "buys"] = "sixes" if house.five_aces == "sixes" else "buys"
    return _solved(five_aces, house.farm, house.ace_needed, beat, pace)


@cache
def _solved(
    five_aces: Literal["sixes", "buys"],
    farm: Literal["locked", "free"],
    ace_needed: Literal["yes", "no"],
    beat: Hand | None,
    pace: int,
) -> _Player:
    return _Player(House(five_aces=five_aces, farm=farm, ace_needed=ace_needed), beat, pace)


@cache
def _outcomes(farm: Faces, house: House) -> dict[Hand, _Choices]:
    """Each hand that a shake can bring, with the farms that may follow it."""
    outcomes: dict[Hand, _Choices] = {}
    for thrown, ways in throws_of(DICE - len(farm)):
        dice = tuple(sorted(farm + thrown))
        outcomes.setdefault(hand_of(dice, house, farm), Counter())[legal_farms(dice, farm, house)] += ways
    return outcomes
