"""Draws up the parts of a snapshot that come from the game."""

from firmware.table.commands import ShakeAgain, Stand, Stood, Void
from firmware.table.entries import Held, Row
from firmware.table.game import Game, hand_in
from firmware.table.inference import mend_farm
from firmware.table.players import HOUSE
from firmware.table.plays import faces_of
from firmware.table.snapshot import Advice, Buy, Choice, Mark, Seat, Shown, Snapshot, Turn
from rules.dice import DICE, Faces, write_dice
from rules.words import counted_dice


def game_view(game: Game) -> Snapshot:
    state, throws = game.state, tuple(game.shown.values())
    return Snapshot(
        phase="idle" if game.abandoned else state.stage,
        game=game.id,
        house=state.house,
        seats=tuple(_seat(game, name) for name in state.seats),
        turn=_turn(game),
        tie_break=state.go_round.tie_break,
        can_join=state.can_join and game.is_open,
        mark=_mark(game),
        loser=state.loser,
        buys=tuple(Buy(buy.buyer, buy.for_whom, buy.why) for buy in state.buys),
        showing=next((shown for shown in reversed(throws) if shown.status != "void"), None),
        throws=throws,
        question=None if game.abandoned else game.question,
    )


def held_view(row: Row) -> Shown:
    assert isinstance(row.entry, Held)
    throw = row.entry.throw
    foul = "unsure" if throw.unsure else throw.foul
    return Shown(
        row.id, "held", throw.thrown, throw.kept, tossed=throw.tossed, foul=foul, picture=row.entry.picture
    )


def advise(game: Game, set_aside: Faces | None, *, settled: bool) -> Advice | None:
    """`set_aside` is what lies on the mat while the cup is loaded.

    Dice are often picked up in two goes, so nobody is told off until they have `settled`.
    """
    state = game.state
    if game.question or not game.is_open or state.stage == "toss":
        return None
    if set_aside is None or len(set_aside) >= DICE:
        return _assumed(game)
    if not set_aside and game.assumes_stand:
        otherwise = Choice(f"{state.up} is not standing", ShakeAgain())
        return Advice("stands", f"{state.up} stands on {state.hand}.", otherwise=otherwise)
    if set_aside not in state.legal_farms:
        return mend_farm(state, set_aside) if settled else None
    if set_aside:
        text = f"{state.up} farms {write_dice(set_aside)} and shakes {counted_dice(DICE - len(set_aside))}."
        return Advice("farm", text, set_aside)
    if state.can_stand:
        otherwise = Choice(f"{state.up} stands", Stand())
        return Advice("shakes_again", f"{state.up} shakes all five again.", otherwise=otherwise)
    return _assumed(game)


def _assumed(game: Game) -> Advice | None:
    """What the table took for granted about the last throw, for as long as that is the last word."""
    last = next(reversed(game.shown.values()), None)
    if last is None or last.corrected or not game.events or game.events[-1][0] != last.id:
        return None
    if len(last.kept) > len(game.plays[last.id].throw.kept):
        farm = faces_of(last.kept)
        text = f"{last.player}'s farm is out of view, and only {write_dice(farm)} fits."
        return Advice("farm", text, farm, Choice("Didn't count", Void(last.id)))
    if last.stood is None:
        return None
    if not last.stood:
        otherwise = Choice(f"{last.player} had stood", Stood(last.id, stood=True))
        return Advice("shakes_again", f"{last.player} shook all five again.", otherwise=otherwise)
    before = next(event.player for id, event in game.events if id == last.id)
    otherwise = Choice(f"That was {before} shaking again", Stood(last.id, stood=False))
    return Advice("stands", f"{before} stood, so that was {last.player}'s throw.", otherwise=otherwise)


def _seat(game: Game, name: str) -> Seat:
    state, seat = game.state, game.seats[name]
    played = next((played for played in state.go_round.played if played.player == name), None)
    return Seat(
        seat=seat,
        name=name,
        house=game.players[seat] == HOUSE,
        out=state.out.index(name) + 1 if name in state.out else None,
        left=name in state.left,
        horses=state.horses.count(name),
        hand=None if played is None else hand_in(played.hand, played.shakes),
        toss=dict(state.tosses).get(name),
    )


def _turn(game: Game) -> Turn | None:
    state = game.state
    if state.up is None or game.abandoned:
        return None
    return Turn(
        seat=game.seats[state.up],
        player=state.up,
        shakes=state.turn.shakes,
        shakes_left=state.shakes_left,
        dice=state.turn.dice,
        farm=state.turn.farm,
        farms=state.legal_farms,
        hand=None if state.hand is None else hand_in(state.hand, state.turn.shakes),
        can_stand=state.can_stand,
    )


def _mark(game: Game) -> Mark | None:
    mark = game.state.mark
    if mark is None or not game.is_open:
        return None
    holders = tuple(played.player for played in game.state.go_round.played if played.hand == mark.hand)
    return Mark(hand_in(mark.hand, mark.shakes), holders)
