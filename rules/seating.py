"""Comings and goings."""

from dataclasses import replace

from rules.errors import IllegalError
from rules.events import Event
from rules.rounds import clockwise, come_out, get_out, lose, open_go_round, settle, settle_toss
from rules.seats import conceder, leaver, less, seat_newcomer, seats_changed
from rules.state import MOST_PLAYERS, Ruling, State, Turn, after
from rules.turns import end_turn, why_turn_ends
from rules.words import listed


def join(state: State, name: str, neighbour: str) -> Ruling:
    if not state.can_join:
        raise IllegalError("Horses have begun, so it is too late to join. Wait for the next game.")
    if len(state.seats) >= MOST_PLAYERS:
        raise IllegalError(f"A game seats {MOST_PLAYERS} at most. Wait for the next one.")
    player, neighbour, seats = seat_newcomer(state, name, neighbour, state.out)
    state = _line_up(replace(state, seats=seats, left=less(state.left, player)))
    reason = f"{player} sits after {neighbour} and plays from the next go-round."
    return state, (Event("join", player, f"{player} joins", reason),)


def change_seats(state: State, names: tuple[str, ...]) -> Ruling:
    state = _line_up(replace(state, seats=seats_changed(state, names)))
    reason = f"From the next go-round the order is {listed(state.still_in)}."
    return state, (Event("seats", None, "New seats", reason),)


def concede(state: State, name: str) -> Ruling:
    player = conceder(state, name)
    return lose(state, player, f"{player} concedes")


def leave(state: State, name: str) -> Ruling:
    player, event = leaver(state, name)
    gone = replace(state, left=(*state.left, player))
    if player in state.out:
        return gone, (event,)
    if len(state.still_in) == 2:
        return lose(state, player, "Leaving with two in is conceding")
    if state.stage == "toss":
        tosses = tuple(toss for toss in state.tosses if toss[0] != player)
        return after(event, settle_toss(replace(gone, tossers=less(state.tossers, player), tosses=tosses)))
    return after(event, _play_on_without(gone, player))


def _play_on_without(state: State, player: str) -> Ruling:
    go_round = state.go_round
    # With nobody left waiting, the dice pass clockwise from the leaver.
    next_up = (less(go_round.waiting, player) or clockwise(state, player))[0]
    if len(state.still_in) == 2:
        return come_out(state, next_up)
    if not go_round.begun:
        return open_go_round(state, next_up, tie_break=go_round.tie_break), ()
    turn = Turn() if player == go_round.waiting[0] else state.turn
    go_round = replace(
        go_round,
        order=less(go_round.order, player),
        full_order=less(go_round.full_order, player),
        played=tuple(played for played in go_round.played if played.player != player),
    )
    state = replace(state, go_round=go_round, turn=turn)
    if len(go_round.order) == 1 and go_round.full_order:
        return get_out(state, go_round.order[0], "Nobody is left to tie with")
    if len(go_round.order) == 1:
        # Only newcomers are left to play against, and nobody gets out unopposed.
        return come_out(state, next_up)
    if why := why_turn_ends(state):
        return end_turn(state, go_round.waiting[0], why)
    return settle(state)


def _line_up(state: State) -> State:
    """A go-round or toss in which nobody has thrown is still the next one, so a change counts in it."""
    if state.stage == "toss":
        return state if state.toss_begun else replace(state, tossers=state.still_in)
    if state.go_round.begun:
        return state
    return open_go_round(state, state.go_round.order[0], tie_break=state.go_round.tie_break)
