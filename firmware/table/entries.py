"""The journal's entries: what was seen and what people said. Their JSON is a stored format.

They name players by id and seat only, so that a regular can be renamed or forgotten.
"""

from typing import Literal

from msgspec import Struct

from firmware.table.commands import (
    Abandon,
    Amendment,
    Concede,
    Leave,
    Seats,
    ShakeAgain,
    Stand,
    snake_case,
)
from firmware.throw import Throw
from rules import House


class _Entry(Struct, frozen=True, tag=snake_case):
    pass


class Began(_Entry, frozen=True):
    """`players` are ids, for seats 1 and up. `previous` is the game that an undo goes back to."""

    players: tuple[int, ...]
    first: int | None
    house: House
    previous: int | None = None


class Thrown(_Entry, frozen=True):
    """`refused`: the table told the players there and then that it did not count."""

    throw: Throw
    picture: int | None = None
    by_hand: bool = False
    refused: bool = False


class Joined(_Entry, frozen=True):
    seat: int
    player: int
    after: int


class Renamed(_Entry, frozen=True):
    seat: int
    player: int


class Skipped(_Entry, frozen=True):
    seat: int


class Held(_Entry, frozen=True):
    """A throw that is shown and not counted."""

    throw: Throw
    picture: int | None = None


class Paused(_Entry, frozen=True):
    why: Literal["paused", "idle"]


class Resumed(_Entry, frozen=True):
    pass


class CountdownBegan(_Entry, frozen=True):
    pass


class CountdownStopped(_Entry, frozen=True):
    pass


class Undone(_Entry, frozen=True):
    entry: int


class Redone(_Entry, frozen=True):
    entry: int


# A step is what an undo takes back.
Step = (
    Began
    | Thrown
    | Stand
    | ShakeAgain
    | Skipped
    | Joined
    | Leave
    | Seats
    | Renamed
    | Concede
    | Abandon
    | Amendment
)
Entry = Step | Held | Paused | Resumed | CountdownBegan | CountdownStopped | Undone | Redone


class Row(Struct, frozen=True):
    """Ids rise by one through the whole journal. A game's id is that of its `Began`, and 0 is no game."""

    id: int
    game: int
    entry: Entry
