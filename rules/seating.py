"""Comings and goings."""

from dataclasses import replace

from rules.errors import IllegalError
from rules.events import Event
from rules.names import clean_name, name_key, require_distinct
from rules.rounds import clockwise, come_out, get_out, lose, open_go_round, settle
from rules.state import MOST_PLAYERS, Ruling, State, Turn, after
from rules.toss import settle_toss
from rules.turns import end_turn, why_turn_ends
from rules.words import listed, nearest, quoted


def seated(state: State, name: str) -> str:
    """The player of that name, spelt as at the table."""
    for player in state.seats:
        if name_key(player) == name_key(name):
            return player
    raise IllegalError(f"Nobody at the table is called {quoted(name)}. {nearest(name, state.seats)}")


def join(state: State, name: str, neighbour: str) -> Ruling:
    if not state.can_join:
        raise IllegalError("Horses have begun, so it is too late to join. Wait for the next game.")
    if len(state.seats) >= MOST_PLAYERS:
        raise IllegalError(f"A game seats {MOST_PLAYERS} at most. Wait for the next one.")
    neighbour = seated(state, neighbour)
    player = next((old for old in state.seats if name_key(old) == name_key(name)), clean_name(name))
    if player in state.still_in or player in state.out:
        raise IllegalError(f"{player} is already in this game. Give a newcomer another name.")
    seats = [other for other in state.seats if other != player or other == neighbour]
    if player != neighbour:
        seats.insert(seats.index(neighbour) + 1, player)
    state = _line_up(replace(state, seats=tuple(seats), left=_less(state.left, player)))
    reason = f"{player} sits after {neighbour} and plays from the next go-round."
    return state, (Event("join", player, f"{player} joins", reason),)


def change_seats(state: State, names: tuple[str, ...]) -> Ruling:
    require_distinct(names)
    named = tuple(seated(state, name) for name in names)
    if missing := [player for player in state.still_in if player not in named]:
        raise IllegalError(f"There is no seat for {listed(missing)}. Name everyone who is still in.")
    state = _line_up(replace(state, seats=named + _less(state.seats, *named)))
    reason = f"From the next go-round the order is {listed(state.still_in)}."
    return state, (Event("seats", None, "New seats", reason),)


def concede(state: State, name: str) -> Ruling:
    player = seated(state, name)
    if player not in state.still_in:
        raise IllegalError(f"{player} is no longer in. Only {listed(state.still_in, 'or')} can concede.")
    return lose(state, player, f"{player} concedes")


def leave(state: State, name: str) -> Ruling:
    player = seated(state, name)
    if player in state.left:
        raise IllegalError(f"{player} has already left. Name somebody who is at the table.")
    gone = replace(state, left=(*state.left, player))
    event = Event("leave", player, f"{player} leaves", f"{player} leaves, with no penalty.")
    if player in state.out:
        return gone, (event,)
    if len(state.still_in) == 2:
        return lose(state, player, "Leaving with two in is conceding")
    if state.stage == "toss":
        tosses = tuple(toss for toss in state.tosses if toss[0] != player)
        return after(event, settle_toss(replace(gone, tossers=_less(state.tossers, player), tosses=tosses)))
    return after(event, _play_on_without(gone, player))


def _play_on_without(state: State, player: str) -> Ruling:
    go_round = state.go_round
    # With nobody left waiting, the dice pass clockwise from the leaver.
    next_up = (_less(go_round.waiting, player) or clockwise(state, player))[0]
    if len(state.still_in) == 2:
        return come_out(state, next_up)
    if not go_round.begun:
        return open_go_round(state, next_up, tie_break=go_round.tie_break), ()
    turn = Turn() if player == go_round.waiting[0] else state.turn
    go_round = replace(
        go_round,
        order=_less(go_round.order, player),
        full_order=_less(go_round.full_order, player),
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


def _less(players: tuple[str, ...], *gone: str) -> tuple[str, ...]:
    return tuple(player for player in players if player not in gone)
