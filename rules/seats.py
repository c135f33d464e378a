"""Who sits where, in any game."""

from typing import Protocol

from rules.errors import IllegalError
from rules.events import Event
from rules.names import clean_name, name_key, require_distinct
from rules.words import listed, nearest, quoted

Players = tuple[str, ...]


class Seated(Protocol):
    """`seats` runs clockwise, and keeps those who have `left` and those who are no longer in."""

    @property
    def seats(self) -> Players: ...

    @property
    def left(self) -> Players: ...

    @property
    def still_in(self) -> Players: ...


def starting_with(player: str, order: Players) -> Players:
    place = order.index(player)
    return order[place:] + order[:place]


def less(players: Players, *gone: str) -> Players:
    return tuple(player for player in players if player not in gone)


def seated(table: Seated, name: str) -> str:
    """The player of that name, spelt as at the table."""
    for player in table.seats:
        if name_key(player) == name_key(name):
            return player
    raise IllegalError(f"Nobody at the table is called {quoted(name)}. {nearest(name, table.seats)}")


def seat_newcomer(table: Seated, name: str, neighbour: str, out: Players = ()) -> tuple[str, str, Players]:
    """The newcomer and the neighbour as the table spells them, and the new seats. A leaver may come back."""
    neighbour = seated(table, neighbour)
    player = next((old for old in table.seats if name_key(old) == name_key(name)), clean_name(name))
    if player in table.still_in or player in out:
        raise IllegalError(f"{player} is already in this game. Give a newcomer another name.")
    seats = [other for other in table.seats if other != player or other == neighbour]
    if player != neighbour:
        seats.insert(seats.index(neighbour) + 1, player)
    return player, neighbour, tuple(seats)


def seats_changed(table: Seated, names: Players) -> Players:
    require_distinct(names)
    named = tuple(seated(table, name) for name in names)
    if missing := less(table.still_in, *named):
        raise IllegalError(f"There is no seat for {listed(missing)}. Name everyone who is still in.")
    return named + less(table.seats, *named)


def conceder(table: Seated, name: str) -> str:
    player = seated(table, name)
    if player not in table.still_in:
        raise IllegalError(f"{player} is no longer in. Only {listed(table.still_in, 'or')} can concede.")
    return player


def leaver(table: Seated, name: str) -> tuple[str, Event]:
    """Who leaves, and what is said if that costs nothing."""
    player = seated(table, name)
    if player in table.left:
        raise IllegalError(f"{player} has already left. Name somebody who is at the table.")
    return player, Event("leave", player, f"{player} leaves", f"{player} leaves, with no penalty.")
