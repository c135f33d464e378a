"""What the referee says."""

from dataclasses import dataclass
from typing import Literal

from rules.hands import Hand

EventKind = Literal[
    "toss",
    "toss_tie",
    "starts",
    "farm",
    "foul",
    "shake",
    "turn",
    "five_aces",
    "out",
    "tie",
    "horses",
    "horse",
    "horse_apiece",
    "ace_mark",
    "lost",
    "join",
    "leave",
    "seats",
]


@dataclass(frozen=True)
class Event:
    """One ruling. `call` is its headline and `reason` says why, both in a player's words.

    A counted throw is a `shake` if the turn goes on and a `turn` if it is over; these two carry the
    `hand` and the `shakes` used. A horse that levels the game is `horse_apiece` instead of `horse`.
    The tavern games give a `score` in place of a hand. `ace_mark` is the 7th, 14th or 21st ace.
    """

    kind: EventKind
    player: str | None
    call: str
    reason: str
    hand: Hand | None = None
    shakes: int = 0
    score: int | None = None
