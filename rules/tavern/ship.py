"""Ship, Captain, Crew: a 6, a 5 and a 4, in that order. The other two dice are the cargo."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from rules.dice import DICE, Faces, throws_of, without, write_dice
from rules.events import Event
from rules.tavern import guides
from rules.tavern.one_turn_each import OneTurnEach, Position
from rules.words import capital, counted_dice, listed

ROLES = {6: "ship", 5: "captain", 4: "crew"}
MOST_SHAKES = 3
NO_CARGO, FULL_CARGO = 0, 12


def set_aside(dice: Faces) -> Faces:
    """
    >>> set_aside((1, 4, 5, 5, 6)), set_aside((1, 2, 4, 4, 6))
    ((4, 5, 6), (6,))
    """
    return tuple(sorted(takewhile(lambda face: face in dice, ROLES)))


def cargo(dice: Faces) -> int:
    aside = set_aside(dice)
    return sum(without(dice, aside)) if len(aside) == len(ROLES) else NO_CARGO


@dataclass(frozen=True)
class Ship(OneTurnEach):
    game = "ship"
    title = "Ship, Captain, Crew"
    guide = guides.SHIP
    scores = (*range(FULL_CARGO, 1, -1), NO_CARGO)

    @property
    def score(self) -> int:
        return cargo(self.turn.dice)

    @property
    def shakes_left(self) -> int:
        return MOST_SHAKES - self.turn.shakes

    @property
    def held(self) -> str:
        aboard = [ROLES[face] for face in reversed(set_aside(self.turn.dice))]
        return self.score_words(self.score) if self.score else listed(aboard or ["no ship"])

    @property
    def prompt(self) -> str:
        left = "last shake" if self.shakes_left == 1 else f"{self.shakes_left} shakes left"
        if not self.turn.shakes:
            return "Up to 3 shakes, for a 6, a 5 and a 4"
        if self.can_stand:
            return f"Stand, or shake the cargo: {left}"
        return f"Shake {counted_dice(self.dice_to_throw)}: {left}"

    @classmethod
    def scoring(cls, dice: Faces) -> Faces:
        return dice if cargo(dice) else set_aside(dice)

    @classmethod
    def score_words(cls, score: int) -> str:
        return f"cargo {score}" if score else "no cargo"

    @classmethod
    def calls(cls) -> list[str]:
        return ["No ship", "Ship", "Ship and captain", *super().calls()]

    def landed(self) -> tuple[Self, tuple[Event, ...]]:
        dice, aside = self.turn.dice, set_aside(self.turn.dice)
        state = replace(self, turn=replace(self.turn, farm=aside))
        held = capital(self.held)
        if self.score:
            rest = " + ".join(map(str, without(dice, aside)))
            return state, (self.called(held, f"All three are aboard, and the cargo is {rest}."),)
        needed, *later = (face for face in ROLES if face not in aside)
        early = [f"the {face}" for face in later if face in dice]
        too_soon = f" It is too soon for {listed(early)}." if early else ""
        if not self.shakes_left:
            return state, (self.called("No cargo", f"The {ROLES[needed]}, a {needed}, never came."),)
        return state, (
            self.called(
                held, f"{'Next' if aside else 'First'} comes the {ROLES[needed]}, a {needed}.{too_soon}"
            ),
        )

    def why_turn_ends(self) -> str | None:
        if not self.shakes_left:
            return "That was the last shake"
        return (
            "No cargo is higher, so the turn is over" if self.score == FULL_CARGO else super().why_turn_ends()
        )

    def why_not_stand(self) -> str | None:
        return None if self.score else "Nobody can stand without a cargo. Shake again."

    def farm_fault(self, wanted: Faces) -> str | None:
        aside = self.turn.farm
        if wanted == aside:
            return None
        cure = f"Keep {write_dice(aside[::-1])} and no more." if aside else "Shake all five again."
        if without(aside, wanted):
            return f"Ship, captain and crew are set aside as they come. {cure}"
        if self.score:
            return f"Both cargo dice are thrown again, or neither. {cure}"
        return f"Only a 6, then a 5, then a 4 are set aside, in that order. {cure}"

    @classmethod
    def position(cls, farm: Faces, shakes: int) -> Position:
        return len(farm), shakes

    @classmethod
    def choices(cls, position: tuple[int, int]) -> Counter[tuple[Position, ...]]:
        aboard, shakes = position
        found: Counter[tuple[Position, ...]] = Counter()
        for thrown, ways in throws_of(DICE - aboard):
            dice = tuple(ROLES)[:aboard] + thrown
            score, again = cargo(dice), (len(set_aside(dice)), shakes + 1)
            found[(score,) if shakes + 1 == MOST_SHAKES else (score, again) if score else (again,)] += ways
        return found
