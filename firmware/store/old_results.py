"""Until the table makes its own results."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

import rules
from firmware.store.results import Outcome, _as_values
from firmware.store.results import _Line as Move
from firmware.table import results
from firmware.table.entries import Row
from firmware.table.game import Game
from firmware.table.log import Log
from firmware.table.record import Result, result_of
from rules.notation import write_action
from rules.transcript import calls_of


def old_rebuild(rows: Sequence[Row]) -> results.Result | None:
    result = result_of(Game(Log(rows).steps(), {}))
    return converted(result) if result else None


def converted(result: Result) -> results.Result:
    outcome, lines = _refereed(result)
    moves = tuple(_as_values(lines, tossing=outcome.first is None))
    return results.Result(**msgspec.structs.asdict(outcome), ended_by=0, moves=moves)


def _refereed(result: Result) -> tuple[Outcome, list[Move]]:
    players, first, house, actions = result.players, result.first, result.house, result.actions
    newcomers = _newcomers(action for action, _ in actions)
    starters = [name for name in players if name not in newcomers]
    blanks = {name: f"{{{place}}}" for place, name in enumerate(starters + newcomers)}
    places = {blank: place for place, blank in enumerate(blanks.values())}
    state = rules.start([blanks[name] for name in starters], None if first is None else blanks[first], house)
    moves = []
    for named, picture in actions:
        action, up, farm = _renamed(named, blanks), state.up or "", state.turn.farm
        state, events = rules.play(state, action)
        moves.append(Move(places[up], write_action(action), farm, calls_of(events), picture))
    if state.loser is None:
        raise ValueError("Only a finished game has a result.")
    outcome = Outcome(
        players=tuple(players[name] for name in blanks),
        starters=len(starters),
        first=None if first is None else places[blanks[first]],
        house=house,
        turns=tuple((places[turn.player], turn.hand.code, turn.shakes) for turn in state.turns),
        out=tuple(places[player] for player in state.out),
        left=tuple(places[player] for player in state.left),
        horses=tuple(places[player] for player in state.horses),
        buys=tuple((places[buy.buyer], buy.for_whom, buy.why) for buy in state.buys),
        loser=places[state.loser],
    )
    return outcome, moves


def _newcomers(actions: Iterable[rules.Action]) -> list[str]:
    """In the order that they joined. One who left first has only come back."""
    left, joined = set(), []
    for action in actions:
        if isinstance(action, rules.Leave):
            left.add(action.player)
        elif isinstance(action, rules.Join) and action.player not in left:
            joined.append(action.player)
    return joined


def _renamed(action: rules.Action, names: Mapping[str, str]) -> rules.Action:
    match action:
        case rules.Join(player, after):
            return rules.Join(names[player], names[after])
        case rules.Leave(player) | rules.Concede(player):
            return type(action)(names[player])
        case rules.Seats(players):
            return rules.Seats(tuple(names[player] for player in players))
    return action
