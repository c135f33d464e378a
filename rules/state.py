"""A game of bar dice at one moment, as immutable values."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.dice import DICE, Faces
from rules.events import Event
from rules.farming import legal_farms
from rules.hands import NUTS, Hand, hand_of
from rules.house import House
from rules.words import NUMBERS, listed

MOST_SHAKES = 3
MOST_PLAYERS = 100

Stage = Literal["toss", "go_round", "horses", "over"]


@dataclass(frozen=True)
class Turn:
    """The turn so far: all five `dice` as they lie, of which `farm` are set aside."""

    dice: Faces = ()
    farm: Faces = ()
    shakes: int = 0
    fouled: bool = False


@dataclass(frozen=True)
class Played:
    """A finished turn."""

    player: str
    hand: Hand
    shakes: int

    def __str__(self) -> str:
        return f"{self.hand} in {NUMBERS[self.shakes]}"


@dataclass(frozen=True)
class Buy:
    buyer: str
    for_whom: Literal["players", "bar"]
    why: Literal["lost", "five aces"]

    def result(self) -> dict[str, str]:
        return {"buyer": self.buyer, "for": self.for_whom, "why": self.why}


@dataclass(frozen=True)
class GoRound:
    """One turn each for the players in `order`. A horse is a go-round of two.

    `pace` is None until the first player has set it. Where only those who tied flop again,
    `full_order` remembers the go-round that they tied in. Until it has `begun`, its line-up can change.
    """

    order: tuple[str, ...] = ()
    played: tuple[Played, ...] = ()
    pace: int | None = None
    tie_break: bool = False
    full_order: tuple[str, ...] = ()
    begun: bool = False

    @property
    def waiting(self) -> tuple[str, ...]:
        """Who has yet to finish a turn, the player who is up first."""
        return self.order[len(self.played) :]


@dataclass(frozen=True)
class State:
    """Make one with `start` and move it on with `play`.

    `seats` runs clockwise and keeps those who are `out` or have `left`. `horses` says who each horse was
    on. While `tossers` is not empty the game is in its opening toss.
    """

    game: ClassVar[str] = "bar-dice"
    title: ClassVar[str] = "Bar Dice"
    most_players: ClassVar[int] = MOST_PLAYERS

    house: House
    seats: tuple[str, ...]
    tossers: tuple[str, ...] = ()
    tosses: tuple[tuple[str, int], ...] = ()
    toss_begun: bool = False
    go_round: GoRound = GoRound()
    turn: Turn = Turn()
    turns: tuple[Played, ...] = ()
    out: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    horses: tuple[str, ...] = ()
    buys: tuple[Buy, ...] = ()
    loser: str | None = None

    @property
    def still_in(self) -> tuple[str, ...]:
        """In seat order, with any newcomer who is waiting for the next go-round."""
        return tuple(player for player in self.seats if player not in self.out and player not in self.left)

    @property
    def stage(self) -> Stage:
        if self.loser is not None:
            return "over"
        if self.tossers:
            return "toss"
        return "horses" if len(self.still_in) == 2 else "go_round"

    @property
    def up(self) -> str | None:
        """Who has the dice. Nobody, once the game is over."""
        if self.loser is not None:
            return None
        return self.tossers[len(self.tosses)] if self.tossers else self.go_round.waiting[0]

    @property
    def hand(self) -> Hand | None:
        """What the player who is up holds so far."""
        return hand_of(self.turn.dice, self.house, self.turn.farm) if self.turn.shakes else None

    @property
    def mark(self) -> Played | None:
        """The hand to beat in this go-round, and who made it first."""
        return max(self.go_round.played, key=lambda played: played.hand, default=None)

    @property
    def behind(self) -> bool:
        return self.mark is not None and (self.hand or NUTS) < self.mark.hand

    @property
    def shakes_left(self) -> int:
        if self.stage in ("toss", "over"):
            return 0
        return (self.go_round.pace or MOST_SHAKES) - self.turn.shakes

    @property
    def dice_to_throw(self) -> int:
        return 1 if self.tossers else DICE - len(self.turn.farm)

    @property
    def can_stand(self) -> bool:
        return self.turn.shakes > 0 and not self.turn.fouled

    @property
    def can_join(self) -> bool:
        """Until horses begin, which for a table of two is the first shake."""
        untouched = not (self.turns or self.go_round.begun)
        return self.stage != "over" and (self.stage != "horses" or untouched)

    @property
    def legal_farms(self) -> tuple[Faces, ...]:
        """Every whole farm that the next shake may have. After a foul there is no choice."""
        if not self.can_stand:
            return (self.turn.farm,)
        return legal_farms(self.turn.dice, self.turn.farm, self.house)

    def summary(self) -> list[str]:
        """The finished turns and how the game stands, in words."""
        lines = [f"{turn.player}: {turn}" for turn in self.turns]
        if self.out:
            lines.append(f"Out: {listed(self.out)}.")
        if self.horses:
            lines.append(f"Horses on {listed(self.horses)}.")
        return lines

    def result(self) -> dict[str, object]:
        """The finished turns and what came of them, ready for JSON."""
        return {
            "turns": [{"player": t.player, "hand": t.hand.code, "shakes": t.shakes} for t in self.turns],
            "out": list(self.out),
            "horses": list(self.horses),
            "buys": [buy.result() for buy in self.buys],
            "loser": self.loser,
        }


Ruling = tuple[State, tuple[Event, ...]]


def after(event: Event, ruling: Ruling) -> Ruling:
    """The ruling, told after the event that led to it."""
    return ruling[0], (event, *ruling[1])
