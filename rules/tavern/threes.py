"""Threes: a three counts nothing and every other die its face. The highest sum loses."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import Self

from rules.dice import DICE, Faces, throws_of, without, write_dice
from rules.events import Event
from rules.tavern import guides
from rules.tavern.one_turn_each import OneTurnEach, Position
from rules.words import capital, counted_dice

FREE = 3
MOST_POINTS = 30


def points(dice: Faces) -> int:
    """
    >>> points((1, 3, 3, 4, 6))
    11
    """
    return sum(face for face in dice if face != FREE)


@dataclass(frozen=True)
class Threes(OneTurnEach):
    game = "threes"
    title = "Threes"
    guide = guides.THREES
    scores = tuple(range(MOST_POINTS + 1))

    @property
    def score(self) -> int:
        return points(self.turn.dice)

    @property
    def shakes_left(self) -> int:
        return self.dice_to_throw - (not self._has_chosen)

    @property
    def legal_farms(self) -> tuple[Faces, ...]:
        if not self.turn.shakes:
            return ((),)
        subsets = dict.fromkeys(farm for size in range(DICE) for farm in combinations(self.turn.dice, size))
        legal = (farm for farm in subsets if not self.farm_fault(farm))
        return tuple(sorted(legal, key=lambda farm: (points(farm), -len(farm))))

    @property
    def prompt(self) -> str:
        if not self._has_chosen:
            return "Keep a die and shake again" if self.turn.fouled else "Stand, or keep a die and shake"
        return (
            f"Shake {counted_dice(self.dice_to_throw)}"
            if self.turn.shakes
            else "Shake five dice, and aim low"
        )

    @property
    def _has_chosen(self) -> bool:
        """Whether the dice for the next shake are known: fewer than in the last."""
        return not self.turn.throws or self.dice_to_throw < len(self.turn.throws[-1])

    @classmethod
    def score_words(cls, score: int) -> str:
        return "1 point" if score == 1 else f"{score} points"

    def landed(self) -> tuple[Self, tuple[Event, ...]]:
        dice, call = self.turn.dice, capital(self.score_words(self.score))
        added = " + ".join(str(points((face,))) for face in dice)
        free = ": a three counts nothing" if FREE in dice else ""
        return self, (self.called(call, f"{added} is {self.score}{free}."),)

    def why_turn_ends(self) -> str | None:
        return "That was the last die" if len(self.turn.throws[-1]) == 1 else super().why_turn_ends()

    def why_not_stand(self) -> str | None:
        return None

    def farm_fault(self, wanted: Faces) -> str | None:
        turn = self.turn
        if not turn.shakes:
            return "A turn starts with all five dice. Put them all in the cup." if wanted else None
        if without(wanted, turn.dice):
            dice = write_dice(turn.dice)
            return f"The dice are {dice}, so you can't set aside {write_dice(wanted)}. Keep dice you have."
        if without(turn.farm, wanted):
            return f"Dice set aside stay there. Keep {write_dice(turn.farm)}."
        if turn.fouled and self._has_chosen and wanted != turn.farm:
            return "The dice set aside cannot change after a foul. Throw the same dice again."
        if len(wanted) == DICE:
            return "That leaves nothing to throw. Stand, or put one back in the cup."
        if wanted == turn.farm and not self._has_chosen:
            return "After each shake you set aside at least one more die. Keep one, or stand."
        return None

    @classmethod
    def position(cls, farm: Faces, shakes: int) -> Position:
        return DICE - len(farm), points(farm)

    @classmethod
    def choices(cls, position: tuple[int, int]) -> Counter[tuple[Position, ...]]:
        count, kept = position
        found: Counter[tuple[Position, ...]] = Counter()
        for thrown, ways in throws_of(count):
            # Whatever the number of dice that a player keeps, the lowest are the best to keep.
            *sums, score = (kept + more for more in accumulate(sorted(points((face,)) for face in thrown)))
            again = [(count - more, total) for more, total in enumerate(sums, 1)]
            found[score, *reversed(again)] += ways
        return found
