"""A throw that does not count, in any game."""

from rules.actions import FOULS
from rules.errors import IllegalError, MalformedError
from rules.events import Event
from rules.words import nearest, quoted


def foul_event(player: str, code: str, dice: str, more: str) -> Event:
    if code not in FOULS:
        raise MalformedError(f"There is no foul {quoted(code)}. {nearest(code, FOULS)}")
    return Event(
        "foul", player, FOULS[code], f"{FOULS[code]}, so it doesn't count: throw {dice} again.{more}"
    )


def require_fair_shake(player: str, shakes: int, *, fouled: bool, after_a_turn: bool) -> None:
    """A player can stand only on dice that count."""
    if fouled:
        raise IllegalError(f"{player} cannot stand on a foul. Throw those dice again.")
    if not shakes:
        ended = "The last turn is already over, and " if after_a_turn else ""
        raise IllegalError(f"{ended}{player} has not shaken, so there is nothing to stand on. Throw first.")
