"""A game's states, each worked out once however often the game is replayed."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from firmware.table.interface import Game, Position, Ruling, View
from rules.actions import Action, Stand
from rules.errors import RulesError


class GameState:
    """Remembers the states that follow it, so that trying a correction on a copy costs little."""

    def __init__(self, game: Game[Any], value: object) -> None:
        self.game, self.value = game, value
        self._next: dict[Action, tuple[GameState, Sequence[Ruling]]] = {}

    @cached_property
    def position(self) -> Position:
        return self.game.position(self.value)

    @cached_property
    def view(self) -> View:
        return self.game.view(self.value)

    def play(self, action: Action) -> tuple["GameState", Sequence[Ruling]]:
        if action not in self._next:
            value, rulings = self.game.play(self.value, action)
            self._next[action] = GameState(self.game, value), rulings
        return self._next[action]

    def refusal(self, action: Action) -> str | None:
        """Why it may not be done. None if it may."""
        try:
            self.play(action)
        except RulesError as error:
            return str(error)
        return None

    @property
    def after_stand(self) -> "GameState":
        return self.play(Stand())[0]

    @property
    def up_after_stand(self) -> str | None:
        """Nobody, if a stand ends the game."""
        return self.after_stand.position.up
