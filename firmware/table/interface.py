"""All that the table knows of a game. `firmware/games/` has the games, and the list of them.

Every game is played with the moves of `rules.actions`, by players known by name, and ends with one loser.
The dice that stay out of the cup between two shakes of a turn are the farm, whatever a game calls them.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from firmware.table.snapshot import Buy, Event, Hand, Mark, Odds, Phase, Snapshot, Tally
from rules.actions import Action
from rules.dice import DICE, Faces
from rules.guide import Card
from rules.house import House

State = TypeVar("State")


@dataclass(frozen=True)
class Ruling:
    """One call, and its reason. The first ruling on a throw has the `hand` that it made.

    Kinds that the table knows: `toss`, `farm`, `foul`, `shake` (the turn goes on), `turn` (it is over),
    `join`, `leave` and `seats`. Any other, such as `lost`, is an outcome, which is called if a correction
    brings it about. `say` is for the voice, as stock phrases and names; without it the voice goes by kind.
    """

    kind: str
    player: str | None
    call: str
    reason: str
    hand: Hand | None = None
    say: tuple[str, ...] = ()


@dataclass(frozen=True)
class Position:
    """What the table needs to tell whose throw comes next, and what it may look like."""

    # Clockwise, with those who are out or have left.
    seats: tuple[str, ...]
    # Who has the dice. Nobody, once the game is over, and only then is there a loser.
    up: str | None
    loser: str | None = None
    out: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    tossing: bool = False
    # Who else has yet to take a turn in this round, in order.
    waiting: tuple[str, ...] = ()
    # Each of them has one throw, which is worth the same whenever it is made.
    any_order: bool = False
    # The turn so far: the dice as they lie, and those of them that are set aside.
    shakes: int = 0
    shakes_left: int = 0
    dice: Faces = ()
    farm: Faces = ()
    # Every whole farm that the next shake may have, the likeliest first. With no choice, `farm` alone.
    farms: tuple[Faces, ...] = ((),)
    # Farm and thrown dice together. Where that is under five, the rest lie anywhere.
    dice_in_play: int = DICE
    can_stand: bool = False
    # Whether a player who picks up all five dice now is taken to stand.
    picking_up_stands: bool = False
    # If the camera misses this turn, a skip records it faithfully whenever people can say this of it, as
    # in "It lost" or "No aces". Without such words its dice have to be tapped in.
    skip_means: str = ""


@dataclass(frozen=True)
class View:
    """What the display and the history show of a game."""

    phase: Phase
    # The board's heading, and what the player who is up is to do.
    stage: str
    prompt: str = ""
    # What the player who is up holds so far.
    hand: Hand | None = None
    mark: Mark | None = None
    # A running count, such as the aces of 7-14-21.
    tally: Tally | None = None
    tie_break: bool = False
    # By player, for this round.
    hands: Mapping[str, Hand] = field(default_factory=dict)
    tosses: Mapping[str, int] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    # For the whole game: finished turns, who each horse was on, who reached each mark of the tally.
    turns: tuple[tuple[str, Hand], ...] = ()
    horses: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    buys: tuple[Buy, ...] = ()
    # How many horses lose the game, once the board is to show them.
    horses_to_lose: int = 0
    has_odds: bool = False


class Game(ABC, Generic[State]):
    """A referee, its words and its view. A `State` is immutable, and only the game looks inside it."""

    # As stored and typed, such as "bar-dice", and as shown.
    name: str
    title: str
    blurb = ""
    # The loser buys one drink, and not a round.
    one_drink = False
    # As in "Ann farms 1-1" and "Ann's farm is out of view".
    keeps = "keeps"
    farm_name = "set-aside"
    # If no dice are ever set aside, those that stay out of the cup mean nothing.
    farming = True
    # The kinds of ruling that get their name in lights, the greatest first.
    moments: tuple[str, ...] = ("lost", "tie", "starts", "toss_tie")

    @abstractmethod
    def start(self, players: Sequence[str], first: str | None, house: House) -> State:
        """Without `first` the game opens with the toss."""

    @abstractmethod
    def play(self, state: State, action: Action) -> tuple[State, Sequence[Ruling]]:
        """At least one ruling. Raises a `RulesError`, with the cause and the cure, if it may not be done."""

    @abstractmethod
    def position(self, state: State) -> Position: ...

    @abstractmethod
    def view(self, state: State) -> View: ...

    @abstractmethod
    def result(self, state: State) -> dict[str, object]:
        """As `score --json` gives it."""

    def summary(self, house: House) -> tuple[str, ...]:
        """The rules in up to five lines of a few words, for the idle board."""
        return ()

    def how_to_play(self, house: House) -> tuple[Card, ...]:
        return ()

    def scoring(self, dice: Faces, hand: Hand) -> Faces:
        """Those of the dice that make the hand. The rest are dimmed."""
        return dice

    def hand_name(self, hand: Hand, *, bar_code: bool) -> str:
        return hand.words

    def paced(self, hand: Hand) -> str:
        """What follows the hand's name where the number of shakes matters, such as " in two"."""
        return ""

    def hand_as_dice(self, hand: Hand) -> tuple[int, int] | None:
        """A count and a face, if that says it in less room than words."""
        return None

    def drawn_first(self, dice: Faces) -> Faces:
        """Those of the dice, no two alike, that lead the row on the display, in that order."""
        return ()

    def label(self, face: int) -> str:
        """Under a die that is set aside."""
        return "Set aside"

    def farm_rule(self, house: House) -> str:
        """What may be set aside, for somebody who has tapped something else."""
        return "Those dice cannot be set aside."

    def say(self, event: Event, house: House, *, bar_code: bool) -> tuple[str, ...]:
        """For the voice. Given nothing, it has a line of its own for each kind that all games share."""
        return event.say

    def stock_phrases(self, *, bar_code: bool) -> Sequence[str]:
        """What `say` may give, but for names, to be recorded ahead."""
        return ()

    def odds(self, snapshot: Snapshot) -> Odds | None:
        """For the player who is up. It may be slow: it is not called on the engine's thread."""
        return None


# By name. The first is the one that is played unless another is asked for.
Games = Mapping[str, Game[Any]]
