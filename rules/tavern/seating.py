"""Comings and goings in a tavern game."""

from dataclasses import replace

from rules.errors import IllegalError
from rules.events import Event
from rules.seats import conceder, leaver, less, seat_newcomer, seats_changed, starting_with
from rules.tavern.state import Turn
from rules.tavern.turns import Ruling, Tavern, end_turn, settle_toss
from rules.words import listed


def join(state: Tavern, name: str, neighbour: str) -> Ruling[Tavern]:
    if state.play_off:
        raise IllegalError("Nobody joins a play-off. Wait for the next game.")
    if not state.can_join:
        raise IllegalError(f"{state.title} seats {state.most_players} at most. Wait for the next game.")
    player, neighbour, seats = seat_newcomer(state, name, neighbour)
    state = replace(state, seats=seats, left=less(state.left, player))
    if state.stage == "toss" and not state.begun:
        state, place = replace(state, tossers=state.still_in), "tosses with the rest"
    else:
        state, place = replace(state, order=(*state.order, player)), "shakes last"
    return state, (Event("join", player, f"{player} joins", f"{player} sits after {neighbour} and {place}."),)


def change_seats(state: Tavern, names: tuple[str, ...]) -> Ruling[Tavern]:
    state = replace(state, seats=seats_changed(state, names))
    if state.stage == "toss" and not state.begun:
        state = replace(state, tossers=state.still_in)
    elif state.stage == "go_round" and not state.begun:
        state = state.opened(starting_with(state.order[0], state.still_in))
    reason = f"The seats are now {listed(state.still_in)}. A go-round that has begun keeps its order."
    return state, (Event("seats", None, "New seats", reason),)


def concede(state: Tavern, name: str) -> Ruling[Tavern]:
    player = conceder(state, name)
    return state.lost(player, f"{player} concedes")


def leave(state: Tavern, name: str) -> Ruling[Tavern]:
    player, event = leaver(state, name)
    if player == state.buyer:
        return state.lost(player, "Leaving with the drink to buy is conceding")
    if player in state.still_in and len(state.still_in) == 2:
        return state.lost(player, "Leaving with two in is conceding")
    state, events = _play_on(
        replace(
            state,
            left=(*state.left, player),
            tossers=less(state.tossers, player),
            tosses=tuple(toss for toss in state.tosses if toss[0] != player),
            order=less(state.order, player),
            played=tuple(scored for scored in state.played if scored.player != player),
            turn=Turn() if player == state.up else state.turn,
        )
    )
    return state, (event, *events)


def _play_on(state: Tavern) -> Ruling[Tavern]:
    if state.stage == "toss":
        return settle_toss(state)
    # Whoever is up may now be the last player, and ahead.
    if state.up and state.can_stand and (why := state.why_turn_ends()):
        return end_turn(state, state.up, why)
    return state.settled()
