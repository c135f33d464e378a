"""7-14-21: the table counts aces. The 7th names the drink, the 14th buys it and the 21st gets it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from rules.dice import ACE, DICE, Faces
from rules.events import Event
from rules.seats import starting_with
from rules.tavern import guides
from rules.tavern.state import TavernState
from rules.words import capital, counted_dice, number

MARKS = {7: ("7th", "names the drink"), 14: ("14th", "buys the drink"), 21: ("21st", "gets the drink")}
LAST_ACE = max(MARKS)


@dataclass(frozen=True)
class Seven1421(TavernState):
    """`aces` is the table's count, and `marks` who threw the 7th, 14th and 21st so far."""

    game = "7-14-21"
    title = "7-14-21"
    guide = guides.SEVEN_14_21
    stake = "drink"
    blank_throw = "No aces"

    aces: int = 0

    @property
    def dice_in_play(self) -> int:
        return min(DICE, LAST_ACE - self.aces)

    @property
    def buyer(self) -> str | None:
        return self.marks[1] if len(self.marks) > 1 else None

    @property
    def score(self) -> int:
        return sum(throw.count(ACE) for throw in self.turn.throws)

    @property
    def skipped_score(self) -> int:
        """Aces that were counted before the player stepped away are still that turn's."""
        return self.score

    @property
    def shakes_left(self) -> int:
        return LAST_ACE - self.aces

    @property
    def prompt(self) -> str:
        again = " again" if self.turn.shakes or self.turn.fouled else ""
        return f"Shake {counted_dice(self.dice_to_throw)}{again}"

    @property
    def tally(self) -> tuple[int, str, str]:
        coming = (f"The {nth} {deed}" for count, (nth, deed) in MARKS.items() if count > self.aces)
        return self.aces, "ace" if self.aces == 1 else "aces", next(coming, "")

    @property
    def notes(self) -> Mapping[str, str]:
        marks = list(zip(self.marks, MARKS.values(), strict=False))
        return {player: ", ".join(nth for who, (nth, _) in marks if who == player) for player in self.marks}

    @classmethod
    def scoring(cls, dice: Faces) -> Faces:
        return (ACE,) * dice.count(ACE)

    @classmethod
    def score_words(cls, score: int) -> str:
        return f"{number(score)} ace{'s' * (score != 1)}"

    @classmethod
    def calls(cls) -> list[str]:
        throws = [capital(cls.score_words(aces)) for aces in range(DICE + 1)]
        return [
            *throws,
            *(f"{count} in all" for count in range(2, LAST_ACE + 1)),
            *(deed for _, deed in MARKS.values()),
        ]

    def landed(self) -> tuple[Self, tuple[Event, ...]]:
        player, new = str(self.up), self.turn.dice.count(ACE)
        aces, words = self.aces + new, capital(self.score_words(new))
        if not new:
            return self, (self.called(words, f"The count stays at {aces}."),)
        again = "" if aces == LAST_ACE else " An ace earns another throw."
        call = f"{words}, {aces} in all" if self.aces else words
        events = [self.called(call, f"The count goes from {self.aces} to {aces}.{again}")]
        marks = self.marks
        for count, (nth, deed) in MARKS.items():
            if self.aces < count <= aces:
                marks += (player,)
                events.append(Event("ace_mark", player, f"{player} {deed}", f"{player} threw the {nth} ace."))
        return replace(self, aces=aces, marks=marks), tuple(events)

    def why_turn_ends(self) -> str | None:
        if self.aces == LAST_ACE:
            return "That ends the game"
        return None if ACE in self.turn.dice else "The cup passes on"

    def why_not_stand(self) -> str | None:
        return "Nobody stands in 7-14-21: an ace earns another throw. Throw again."

    def farm_fault(self, wanted: Faces) -> str | None:
        return "Nothing is set aside in 7-14-21: the aces are counted. Throw them again." if wanted else None

    def settled(self) -> tuple[Self, tuple[Event, ...]]:
        if self.buyer and self.aces == LAST_ACE:
            return self.lost(self.buyer, f"{self.buyer} threw the 14th ace")
        return self if self.waiting else self.opened(starting_with(self.order[0], self.still_in)), ()

    def summary(self) -> list[str]:
        marks = zip(self.marks, MARKS.values(), strict=False)
        return [
            *super().summary(),
            *(f"{player} threw the {nth} ace, and {deed}." for player, (nth, deed) in marks),
        ]

    def result(self) -> dict[str, object]:
        return super().result() | {"marks": list(self.marks)}
