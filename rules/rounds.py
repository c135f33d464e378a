"""Go-rounds and horses: who starts one, and what comes of it."""

from dataclasses import replace

from rules.events import Event
from rules.hands import FIVE_ACES
from rules.seats import starting_with
from rules.state import Buy, GoRound, Played, Ruling, State, Turn, after
from rules.toss import toss_outcome
from rules.words import capital, listed

HORSES_TO_LOSE = 2


def clockwise(state: State, player: str) -> tuple[str, ...]:
    """Those still in, from the player's seat on, whether or not that player is one of them."""
    still_in = state.still_in
    return tuple(seated for seated in starting_with(player, state.seats) if seated in still_in)


def open_go_round(state: State, first: str, *, tie_break: bool = False) -> State:
    order = clockwise(state, first)
    pace_from = state.house.pace_from
    paced = not tie_break and (pace_from == "all" or len(order) <= int(pace_from))
    go_round = GoRound(order, pace=None if paced else 1, tie_break=tie_break)
    return replace(state, tossers=(), tosses=(), go_round=go_round, turn=Turn())


def settle_toss(state: State) -> Ruling:
    if (outcome := toss_outcome(state.tossers, state.tosses)) is None:
        return state, ()
    best, event = outcome
    return replace(state, tossers=best, tosses=()) if len(best) > 1 else open_go_round(state, best[0]), (
        event,
    )


def come_out(state: State, first: str) -> Ruling:
    """Opens a go-round after the field has shrunk, and says so if that begins the horses."""
    state = open_go_round(state, first)
    if state.stage != "horses":
        return state, ()
    reason = f"{listed(state.go_round.order)} are left: best of three, and {state.up} comes out."
    return state, (Event("horses", state.up, "Horses", reason),)


def settle(state: State) -> Ruling:
    """Rules on the go-round if it is complete."""
    go_round, mark = state.go_round, state.mark
    if mark is None:
        return state, ()
    on_the_spot = state.stage == "horses" and mark.hand == FIVE_ACES
    if go_round.waiting and not on_the_spot:
        return state, ()
    best = tuple(played.player for played in go_round.played if played.hand == mark.hand)
    if len(best) > 1:
        return _tie(state, best, mark)
    if state.stage == "horses":
        return _horse(state, mark)
    return get_out(state, mark.player, f"{capital(str(mark.hand))} is the best hand")


def get_out(state: State, player: str, why: str) -> Ruling:
    order = state.go_round.full_order or state.go_round.order
    state = replace(state, out=(*state.out, player))
    steps_back = player == order[-1] and state.house.anchor_out == "back" and len(order) > 1
    state, events = come_out(state, order[-2] if steps_back else order[-1])
    reason = f"{why}, so {player} is out. {state.up} starts."
    return state, (Event("out", player, f"{player} is out", reason), *events)


def lose(state: State, player: str, why: str) -> Ruling:
    state = replace(
        state,
        loser=player,
        buys=(*state.buys, Buy(player, "players", "lost")),
        tossers=(),
        tosses=(),
        turn=Turn(),
    )
    return state, (Event("lost", player, f"{player} buys", f"{why}, so {player} buys the round."),)


def _tie(state: State, tied: tuple[str, ...], mark: Played) -> Ruling:
    go_round = state.go_round
    if state.stage == "horses":
        call, who = "A tie", "one flop each"
        state = open_go_round(state, go_round.order[-1], tie_break=True)
    elif state.house.ties == "all":
        call, who = "One tie, all tie", "everyone flops again"
        state = open_go_round(state, go_round.order[-1], tie_break=True)
    else:
        call, who = "A tie", "they flop again"
        order, full_order = starting_with(tied[-1], tied), go_round.full_order or go_round.order
        state = replace(state, go_round=GoRound(order, (), 1, True, full_order, begun=True))
    reason = f"{listed(tied)} tie with {mark.hand}: {who}, {state.up} first."
    return state, (Event("tie", None, call, reason, mark.hand),)


def _horse(state: State, mark: Played) -> Ruling:
    played = state.go_round.played
    (beaten,) = (player for player in state.go_round.order if player != mark.player)
    state = replace(state, horses=(*state.horses, beaten))
    if len(played) == 1:
        why = "Five aces wins on the spot"
    else:
        why = f"{capital(str(mark.hand))} beats {min(turn.hand for turn in played)}"
    horse = Event("horse", beaten, f"A horse on {beaten}", f"{why}: a horse on {beaten}.")
    if state.horses.count(beaten) == HORSES_TO_LOSE:
        return after(horse, lose(state, beaten, "That is two horses"))
    if mark.player in state.horses:
        horse = replace(horse, kind="horse_apiece", call="Horse apiece")
    state = open_go_round(state, beaten if state.house.next_horse == "loser" else played[-1].player)
    return state, (replace(horse, reason=f"{horse.reason} {state.up} comes out."),)
