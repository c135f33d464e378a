"""Pee wee: one die each, to see who starts."""

from dataclasses import replace

from rules.events import Event
from rules.rounds import open_go_round
from rules.state import Ruling, State, after
from rules.words import FACE, capital, listed

NO_TOSS = 0


def toss(state: State, player: str, face: int) -> Ruling:
    """`NO_TOSS`, for a player who has stepped away, loses to any face."""
    if face == NO_TOSS:
        event = Event("toss", player, f"{player} is skipped", f"{player} has stepped away and doesn't toss.")
    else:
        event = Event("toss", player, capital(FACE[face]), f"{player} tosses a {face}; the highest starts.")
    state = replace(state, tosses=(*state.tosses, (player, face)), toss_begun=True)
    return after(event, settle_toss(state))


def settle_toss(state: State) -> Ruling:
    if len(state.tosses) < len(state.tossers) and len(state.tossers) > 1:
        return state, ()
    highest = max((face for _, face in state.tosses), default=NO_TOSS)
    best = tuple(player for player, face in state.tosses if face == highest) or state.tossers
    if len(best) > 1:
        reason = f"{listed(best)} tie for highest, so they toss again."
        return replace(state, tossers=best, tosses=()), (Event("toss_tie", None, "Toss again", reason),)
    (first,) = best
    starts = Event("starts", first, f"{first} starts", f"{first} tossed highest and comes out.")
    return open_go_round(state, first), (starts,)
