"""What Ship, Captain, Crew and Threes share: one turn each, the worst score loses, and ties play off."""

from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from rules.dice import Faces
from rules.events import Event
from rules.tavern.state import TavernState
from rules.words import capital, listed

# For the odds: where a turn stands. It is the final score, or whatever the game needs to know in order
# to shake again.
Position = int | tuple[int, int]


@dataclass(frozen=True)
class OneTurnEach(TavernState):
    scores: ClassVar[tuple[int, ...]]  # Every score there is, from best to worst.

    @classmethod
    def beats(cls, score: int, other: int) -> bool:
        return cls.scores.index(score) < cls.scores.index(other)

    @classmethod
    def calls(cls) -> list[str]:
        return [capital(cls.score_words(score)) for score in cls.scores]

    @property
    def worst(self) -> int | None:
        """The score to beat in this go-round."""
        return max((turn.score for turn in self.played), key=self.scores.index, default=None)

    @property
    def worst_players(self) -> tuple[str, ...]:
        return tuple(turn.player for turn in self.played if turn.score == self.worst)

    @property
    def skipped_score(self) -> int:
        return self.scores[-1]

    def why_turn_ends(self) -> str | None:
        if len(self.waiting) == 1 and self.worst is not None and self.beats(self.score, self.worst):
            return f"That beats {self.score_words(self.worst)}, so the turn is over"
        return None

    def settled(self) -> tuple[Self, tuple[Event, ...]]:
        if self.waiting or self.worst is None:
            return self, ()
        tied, words = self.worst_players, self.score_words(self.worst)
        if len(tied) == 1:
            return self.lost(tied[0], f"{capital(words)} is the worst score")
        safe = tuple(player for player in self.order if player not in tied)
        reason = f"{listed(tied)} tie with {words}, so they play again."
        state = replace(self.opened(tied), out=self.out + safe, play_off=True)
        return state, (Event("tie", None, "Play-off", reason, score=self.worst),)

    @classmethod
    @abstractmethod
    def position(cls, farm: Faces, shakes: int) -> Position:
        """Where the turn stands if `farm` stays out of the cup after so many shakes."""

    @classmethod
    @abstractmethod
    def choices(cls, position: tuple[int, int]) -> Counter[tuple[Position, ...]]:
        """In how many ways a shake from there offers each choice of next positions, standing first."""
