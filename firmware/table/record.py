"""What the table needs of a journal, and the result that it leaves there when a game ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import rules
from firmware.table.entries import Row
from firmware.table.game import Game


@dataclass(frozen=True)
class Result:
    """`players` maps each name to its id: the starters, in the order of their first seats, and any who
    joined. Each action comes with the id of its picture.
    """

    players: Mapping[str, int]
    first: str | None
    house: rules.House
    actions: Sequence[tuple[rules.Action, int | None]]


class Record(Protocol):
    """`recent` has the rows of the last two games as they were at opening."""

    recent: list[Row]
    regulars: dict[int, str | None]
    last_id: int

    def enrol(self, name: str) -> int: ...

    def write(self, rows: Sequence[Row], game_results: Mapping[int, Result | None]) -> None:
        """A result of None withdraws that game's."""


def result_of(game: Game) -> Result | None:
    if game.state.loser is None:
        return None
    starters, first = game.opening
    joined = (action.player for action, _ in game.actions if isinstance(action, rules.Join))
    players = {name: game.players[game.seats[name]] for name in (*starters, *joined)}
    pictures = {id: play.seen.picture for id, play in game.plays.items()}
    thrown = rules.Throw | rules.Foul
    actions = [
        (action, pictures.get(id) if isinstance(action, thrown) else None) for action, id in game.actions
    ]
    return Result(players, first, game.state.house, actions)
