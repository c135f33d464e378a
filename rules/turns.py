"""One player's turn: shake, farm, foul, stand."""

from dataclasses import replace

from rules.dice import Faces, sorted_faces, write_dice
from rules.errors import DiceCountError, FarmError
from rules.events import Event
from rules.farming import farm_fault
from rules.fouls import foul_event, require_fair_shake
from rules.hands import FIVE_ACES, NUTS, explain_hand, hand_of
from rules.rounds import settle, settle_toss
from rules.state import Buy, Played, Ruling, State, Turn, after
from rules.toss import NO_TOSS, toss_event, wrong_toss
from rules.words import capital, counted_dice


def throw(state: State, player: str, faces: Faces) -> Ruling:
    faces, farm = sorted_faces(faces), state.turn.farm
    if len(faces) != state.dice_to_throw:
        raise DiceCountError(_miscount(state, player, len(faces)))
    if state.stage == "toss":
        return _toss(state, player, faces[0])
    state = _begun(state, Turn(sorted_faces(farm + faces), farm, state.turn.shakes + 1))
    if why := why_turn_ends(state):
        return end_turn(state, player, why)
    reason = explain_hand(state.turn.dice, state.house, farm)
    return state, (Event("shake", player, capital(str(state.hand)), reason, state.hand, state.turn.shakes),)


def farm(state: State, player: str, faces: Faces) -> Ruling:
    faces, turn = sorted_faces(faces), state.turn
    if not turn.shakes:
        raise FarmError(f"{player} is up and has not shaken, so there is nothing to farm. Throw first.")
    if turn.fouled and faces != turn.farm:
        raise FarmError("The farm cannot change after a foul. Throw the same dice again.")
    if fault := farm_fault(turn.dice, faces, turn.farm, state.house):
        raise FarmError(fault)
    state = replace(state, turn=replace(turn, farm=faces))
    call = f"{player} farms {write_dice(faces) or 'nothing'}"
    return state, (Event("farm", player, call, f"{call} and shakes {counted_dice(state.dice_to_throw)}."),)


def foul(state: State, player: str, code: str) -> Ruling:
    stays = " The farm stays." if state.turn.farm else ""
    event = foul_event(player, code, counted_dice(state.dice_to_throw), stays)
    return state if state.stage == "toss" else _begun(state, replace(state.turn, fouled=True)), (event,)


def stand(state: State, player: str) -> Ruling:
    require_fair_shake(player, state.turn.shakes, fouled=state.turn.fouled, after_a_turn=bool(state.turns))
    return end_turn(state, player, f"{player} stands")


def skip(state: State, player: str) -> Ruling:
    if state.stage == "toss":
        return _toss(state, player, NO_TOSS)
    return _finish(state, Played(player, NUTS, 1), f"{player} has stepped away, which counts as nuts in one.")


def why_turn_ends(state: State) -> str | None:
    """Why the turn is over without a stand, if it is."""
    hand, mark = state.hand, state.mark
    if hand is None or state.turn.fouled:
        return None
    if hand == FIVE_ACES:
        return "That ends the turn"
    if not state.shakes_left:
        return "It is one flop each" if state.go_round.pace == 1 else "That was the last shake"
    if len(state.go_round.waiting) == 1 and mark and hand > mark.hand:
        return f"That beats {mark.hand}, so the turn is over"
    return None


def end_turn(state: State, player: str, why: str) -> Ruling:
    turn = state.turn
    played = Played(player, hand_of(turn.dice, state.house, turn.farm), turn.shakes)
    return _finish(state, played, f"{explain_hand(turn.dice, state.house, turn.farm)} {why}.")


def _toss(state: State, player: str, face: int) -> Ruling:
    state = replace(state, tosses=(*state.tosses, (player, face)), toss_begun=True)
    return after(toss_event(player, face), settle_toss(state))


def _finish(state: State, played: Played, reason: str) -> Ruling:
    go_round = state.go_round
    call = capital(str(played.hand if go_round.pace == 1 else played))
    events = [Event("turn", played.player, call, reason, played.hand, played.shakes)]
    pace = go_round.pace or played.shakes
    go_round = replace(go_round, played=(*go_round.played, played), pace=pace, begun=True)
    state = replace(state, go_round=go_round, turn=Turn(), turns=(*state.turns, played))
    if played.hand == FIVE_ACES:
        state, five_aces = _five_aces(state, played)
        events.append(five_aces)
    state, outcome = settle(state)
    return state, (*events, *outcome)


def _five_aces(state: State, played: Played) -> tuple[State, Event]:
    player = played.player
    if state.house.five_aces == "free":
        reason = f"Five aces is the best hand, and in this house {player} owes nothing for it."
    else:
        on_the_flop = played.shakes == 1
        buy = Buy(player, "bar" if on_the_flop else "players", "five aces")
        state = replace(state, buys=(*state.buys, buy))
        treat = "the whole bar a round" if on_the_flop else "the other players a drink"
        reason = f"{capital(str(played))}: {player} buys {treat}."
    return state, Event("five_aces", player, "Five aces", reason, FIVE_ACES, played.shakes)


def _begun(state: State, turn: Turn) -> State:
    return replace(state, turn=turn, go_round=replace(state.go_round, begun=True))


def _miscount(state: State, player: str, count: int) -> str:
    wrong = f"{player} throws {counted_dice(state.dice_to_throw)}, not {count}"
    if state.stage == "toss":
        return wrong_toss(player, count)
    if state.turn.farm:
        return f"With {write_dice(state.turn.farm)} farmed, {wrong}. Give just the dice out of the cup."
    return f"With nothing farmed, {wrong}. Give all five, or first say which dice are kept."
