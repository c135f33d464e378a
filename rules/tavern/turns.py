"""One player's turn in a tavern game: toss, shake, set aside, foul, stand."""

from dataclasses import replace
from typing import TypeVar

from rules.dice import Faces, sorted_faces, write_dice
from rules.errors import DiceCountError, FarmError, IllegalError
from rules.events import Event
from rules.fouls import foul_event, require_fair_shake
from rules.seats import less, starting_with
from rules.tavern.state import Scored, TavernState, Turn
from rules.toss import NO_TOSS, toss_event, toss_outcome, wrong_toss
from rules.words import capital, counted_dice

Tavern = TypeVar("Tavern", bound=TavernState)
Ruling = tuple[Tavern, tuple[Event, ...]]


def throw(state: Tavern, player: str, faces: Faces) -> Ruling[Tavern]:
    faces, turn = sorted_faces(faces), state.turn
    if fault := state.farm_fault(turn.farm):
        raise FarmError(fault)
    if len(faces) != state.dice_to_throw:
        raise DiceCountError(_miscount(state, player, len(faces)))
    if state.stage == "toss":
        return _toss(state, player, faces[0])
    turn = Turn(sorted_faces(turn.farm + faces), turn.farm, (*turn.throws, faces))
    state, (shake, *events) = replace(state, turn=turn, begun=True).landed()
    if not (why := state.why_turn_ends()):
        return state, (shake, *events)
    state, (ended, *outcome) = end_turn(state, player, f"{shake.reason} {why}")
    return state, (replace(ended, call=shake.call), *events, *outcome)


def farm(state: Tavern, player: str, faces: Faces) -> Ruling[Tavern]:
    faces = sorted_faces(faces)
    if not state.turn.shakes:
        raise FarmError(f"{player} is up and has not shaken, so there is nothing to set aside. Throw first.")
    if fault := state.farm_fault(faces):
        raise FarmError(fault)
    state = replace(state, turn=replace(state.turn, farm=faces))
    call = f"{player} keeps {write_dice(faces) or 'nothing'}"
    return state, (Event("farm", player, call, f"{call} and shakes {counted_dice(state.dice_to_throw)}."),)


def foul(state: Tavern, player: str, code: str) -> Ruling[Tavern]:
    known = not state.farm_fault(state.turn.farm)
    stays = " The dice set aside stay." if state.turn.farm else ""
    event = foul_event(player, code, counted_dice(state.dice_to_throw) if known else "the same dice", stays)
    if state.stage != "toss":
        state = replace(state, turn=replace(state.turn, fouled=True), begun=True)
    return state, (event,)


def stand(state: Tavern, player: str) -> Ruling[Tavern]:
    require_fair_shake(player, state.turn.shakes, fouled=state.turn.fouled, after_a_turn=bool(state.turns))
    if why := state.why_not_stand():
        raise IllegalError(why)
    return end_turn(state, player, f"{player} stands on {state.score_words(state.score)}")


def skip(state: Tavern, player: str) -> Ruling[Tavern]:
    if state.stage == "toss":
        return _toss(state, player, NO_TOSS)
    scored = Scored(player, state.skipped_score, max(1, state.turn.shakes))
    return _finish(
        state, scored, f"{player} has stepped away, which scores {state.score_words(scored.score)}"
    )


def end_turn(state: Tavern, player: str, why: str) -> Ruling[Tavern]:
    return _finish(state, Scored(player, state.score, state.turn.shakes), why)


def settle_toss(state: Tavern) -> Ruling[Tavern]:
    if (outcome := toss_outcome(state.tossers, state.tosses)) is None:
        return state, ()
    best, event = outcome
    if len(best) > 1:
        return replace(state, tossers=best, tosses=()), (event,)
    newcomers = state.order
    return state.opened(starting_with(best[0], less(state.still_in, *newcomers)) + newcomers), (event,)


def _toss(state: Tavern, player: str, face: int) -> Ruling[Tavern]:
    state, events = settle_toss(replace(state, tosses=(*state.tosses, (player, face)), begun=True))
    return state, (toss_event(player, face), *events)


def _finish(state: Tavern, scored: Scored, why: str) -> Ruling[Tavern]:
    call = capital(state.score_words(scored.score))
    event = Event("turn", scored.player, call, f"{why}.", shakes=scored.shakes, score=scored.score)
    state, outcome = replace(
        state, played=(*state.played, scored), turns=(*state.turns, scored), turn=Turn(), begun=True
    ).settled()
    return state, (event, *outcome)


def _miscount(state: TavernState, player: str, count: int) -> str:
    if state.stage == "toss":
        return wrong_toss(player, count)
    aside = f"With {write_dice(state.turn.farm)} set aside, " if state.turn.farm else ""
    wrong = f"{aside}{player} throws {counted_dice(state.dice_to_throw)}, not {count}."
    return f"{wrong} Give just the dice that came out of the cup."
