"""The players whom the bar knows by name: what they are called, and their drink chips."""

import json
import sqlite3
from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from firmware.errors import BadInputError
from firmware.table.players import HOUSE, find_player, name_of
from rules import MalformedError
from rules.names import clean_name, name_key

MAX_CHIPS = 999


class Regular(Struct, frozen=True):
    player: int
    name: str
    games: int
    chips: int


def names_of(db: sqlite3.Connection, players: Sequence[int]) -> list[str]:
    """What the players of one game are called today, no two alike. One who was forgotten is a guest."""
    query = "SELECT id, name FROM players WHERE id IN (SELECT value FROM json_each(?))"
    known = dict(db.execute(query, (json.dumps(players),)))
    names = [name_of(player, known) for player in players]
    taken = {name_key(name) for name in names if name}
    guests = (guest for number in count(1) if name_key(guest := f"Guest {number}") not in taken)
    return [name or next(guests) for name in names]


def recent(db: sqlite3.Connection, limit: int) -> list[Regular]:
    rows = db.execute(
        """SELECT id, name, coalesce(games, 0), chips FROM players LEFT JOIN tallies ON player = id
        WHERE name IS NOT NULL ORDER BY last_game DESC NULLS LAST, id DESC LIMIT ?""",
        (limit,),
    )
    return [Regular(*row) for row in rows]


def called(db: sqlite3.Connection, name: str) -> int | None:
    return find_player(name, dict(db.execute("SELECT id, name FROM players")))


def rename(db: sqlite3.Connection, player: int, text: str) -> None:
    try:
        name = clean_name(text)
    except MalformedError as error:
        raise BadInputError(str(error)) from None
    other = called(db, name)
    if other is not None and other <= HOUSE:
        raise BadInputError(f"{name} is what the table calls a seat, not a regular. Choose another name.")
    if other not in (None, player):
        raise BadInputError(f"Another regular is called {name}. Add an initial.")
    _update(db, "name = ?", name, player)


def forget(db: sqlite3.Connection, player: int) -> None:
    _update(db, "name = ?, chips = 0", None, player)


def set_chips(db: sqlite3.Connection, player: int, chips: int) -> None:
    if not 0 <= chips <= MAX_CHIPS:
        raise BadInputError(f"A player holds 0 to {MAX_CHIPS} drink chips, not {chips}.")
    _update(db, "chips = ?", chips, player)


def _update(db: sqlite3.Connection, assignment: str, value: object, player: int) -> None:
    query = f"UPDATE players SET {assignment} WHERE id = ? AND name IS NOT NULL"
    if not db.execute(query, (value, player)).rowcount:
        raise BadInputError("There is no such regular. Choose one from the list.")
