"""Pee wee: one die each, to see who starts any game."""

from rules.events import Event
from rules.seats import Players
from rules.words import FACE, capital, listed

NO_TOSS = 0


def toss_event(player: str, face: int) -> Event:
    """`NO_TOSS`, for a player who has stepped away, loses to any face."""
    if face == NO_TOSS:
        return Event("toss", player, f"{player} is skipped", f"{player} has stepped away and doesn't toss.")
    return Event("toss", player, capital(FACE[face]), f"{player} tosses a {face}; the highest starts.")


def toss_outcome(tossers: Players, tosses: tuple[tuple[str, int], ...]) -> tuple[Players, Event] | None:
    """The one who starts, or those who toss again. None until all have tossed."""
    if len(tosses) < len(tossers) and len(tossers) > 1:
        return None
    highest = max((face for _, face in tosses), default=NO_TOSS)
    best = tuple(player for player, face in tosses if face == highest) or tossers
    if len(best) > 1:
        reason = f"{listed(best)} tie for highest, so they toss again."
        return best, Event("toss_tie", None, "Toss again", reason)
    return best, Event("starts", best[0], f"{best[0]} starts", f"{best[0]} tossed highest and comes out.")


def wrong_toss(player: str, count: int) -> str:
    return (
        f"Nobody has come out yet, so {player} throws 1 die, not {count}. "
        "Toss one die each, or say who is first."
    )
