"""A tavern game at one moment. Each game is a subclass that says what its dice mean."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from rules.dice import DICE, Faces
from rules.events import Event
from rules.guide import Guide
from rules.house import House
from rules.state import Buy
from rules.words import number

Stage = Literal["toss", "go_round", "play_off", "over"]


@dataclass(frozen=True)
class Turn:
    """The turn so far. `dice` are those in play as they lie, of which `farm` are set aside.

    `throws` has the faces that came out of the cup in each shake that counted.
    """

    dice: Faces = ()
    farm: Faces = ()
    throws: tuple[Faces, ...] = ()
    fouled: bool = False

    @property
    def shakes(self) -> int:
        return len(self.throws)


@dataclass(frozen=True)
class Scored:
    """A finished turn."""

    player: str
    score: int
    shakes: int


@dataclass(frozen=True)
class TavernState(ABC):
    """Make one with `start` and move it on with `play`.

    `seats` runs clockwise and keeps those who have `left`, and those who are `out` of a play-off.
    `order` is the present go-round, of which `played` is finished. While `tossers` is not empty the game
    is in its opening toss, and `order` holds only newcomers who came too late for it.
    """

    game: ClassVar[str]
    title: ClassVar[str]
    guide: ClassVar[Guide]
    most_players: ClassVar[int] = 12
    stake: ClassVar[Literal["round", "drink"]] = "round"
    # What people say of a throw that passes the cup and changes nothing else, if the game has such throws.
    blank_throw: ClassVar[str] = ""

    house: House
    seats: tuple[str, ...]
    tossers: tuple[str, ...] = ()
    tosses: tuple[tuple[str, int], ...] = ()
    order: tuple[str, ...] = ()
    played: tuple[Scored, ...] = ()
    begun: bool = False  # Whether anybody has thrown in this toss or go-round.
    play_off: bool = False
    turn: Turn = Turn()
    turns: tuple[Scored, ...] = ()
    out: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # Who took the game's tally to each of its marks.
    loser: str | None = None

    @property
    def still_in(self) -> tuple[str, ...]:
        return tuple(player for player in self.seats if player not in self.out and player not in self.left)

    @property
    def stage(self) -> Stage:
        if self.loser is not None:
            return "over"
        return "toss" if self.tossers else "play_off" if self.play_off else "go_round"

    @property
    def waiting(self) -> tuple[str, ...]:
        """Who has yet to finish in this toss or go-round, the player who is up first."""
        if self.loser is not None:
            return ()
        return self.tossers[len(self.tosses) :] if self.tossers else self.order[len(self.played) :]

    @property
    def up(self) -> str | None:
        return next(iter(self.waiting), None)

    @property
    def buys(self) -> tuple[Buy, ...]:
        return () if self.loser is None else (Buy(self.loser, "players", "lost"),)

    @property
    def can_join(self) -> bool:
        return self.stage in ("toss", "go_round") and len(self.still_in) < self.most_players

    @property
    def can_stand(self) -> bool:
        return self.turn.shakes > 0 and not self.turn.fouled and not self.why_not_stand()

    @property
    def dice_to_throw(self) -> int:
        return 1 if self.tossers else self.dice_in_play - len(self.turn.farm)

    @property
    def dice_in_play(self) -> int:
        return DICE

    @property
    def legal_farms(self) -> tuple[Faces, ...]:
        """Every whole set of dice that may stay out of the cup for the next shake, the likeliest first."""
        return (self.turn.farm,)

    @property
    def held(self) -> str:
        """What the player who is up has so far, in words."""
        return self.score_words(self.score)

    @property
    def tally(self) -> tuple[int, str, str] | None:
        """A count that the whole table keeps, what it counts, and what comes next."""
        return None

    @property
    def notes(self) -> Mapping[str, str]:
        """A few words beside some players' names."""
        return {}

    @classmethod
    def scoring(cls, dice: Faces) -> Faces:
        """Those of the dice that count."""
        return dice

    @property
    def buyer(self) -> str | None:
        """Who will lose, where the dice have settled that before the game ends."""
        return None

    @property
    @abstractmethod
    def shakes_left(self) -> int:
        """The most that the turn can still take."""

    @property
    @abstractmethod
    def prompt(self) -> str:
        """What the player who is up is to do."""

    @property
    @abstractmethod
    def score(self) -> int:
        """What the turn is worth if it ends now."""

    @property
    @abstractmethod
    def skipped_score(self) -> int: ...

    @classmethod
    @abstractmethod
    def calls(cls) -> list[str]:
        """What is called on throws, less any names, for the voice to record ahead."""

    @classmethod
    @abstractmethod
    def score_words(cls, score: int) -> str:
        """Such as "cargo 9"."""

    @abstractmethod
    def landed(self) -> tuple[Self, tuple[Event, ...]]:
        """Takes in the newest throw of `turn`. The first event is a `shake` that calls it."""

    @abstractmethod
    def why_turn_ends(self) -> str | None:
        """Why the turn is over after its newest throw, without a stand, if it is."""

    @abstractmethod
    def why_not_stand(self) -> str | None:
        """Why the player may not stand on dice that count, if so."""

    @abstractmethod
    def farm_fault(self, wanted: Faces) -> str | None:
        """Why `wanted` cannot be all the dice set aside for the next shake. None if it can."""

    @abstractmethod
    def settled(self) -> tuple[Self, tuple[Event, ...]]:
        """What follows when a turn has ended or a player has left: the next go-round, or the loser."""

    def opened(self, order: tuple[str, ...]) -> Self:
        return replace(self, tossers=(), tosses=(), order=order, played=(), begun=False, turn=Turn())

    def lost(self, player: str, why: str) -> tuple[Self, tuple[Event, ...]]:
        event = Event("lost", player, f"{player} buys", f"{why}, so {player} buys the {self.stake}.")
        return replace(self, loser=player, tossers=(), tosses=(), turn=Turn()), (event,)

    def called(self, call: str, reason: str) -> Event:
        return Event("shake", self.up, call, reason, shakes=self.turn.shakes, score=self.score)

    def summary(self) -> list[str]:
        """The finished turns and how the game stands, in words."""
        return [f"{t.player}: {self.score_words(t.score)} in {number(t.shakes)}" for t in self.turns]

    def result(self) -> dict[str, object]:
        """The finished turns and what came of them, ready for JSON."""
        return {
            "game": self.game,
            "turns": [{"player": t.player, "score": t.score, "shakes": t.shakes} for t in self.turns],
            "buys": [buy.result() for buy in self.buys],
            "loser": self.loser,
        }
