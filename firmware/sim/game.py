"""Simulated players who play a whole game by the rules, with the odd foul and nuisance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import get_args

import rules
from firmware.sim.bar import Bar, Wish
from firmware.sim.nuisances import NUISANCES
from firmware.sim.throws import Truth
from firmware.throw import Foul
from rules.dice import DICE, Faces

SEARCH_S = 2.0  # For a die that has gone missing.


@dataclass(frozen=True)
class Shake:
    player: str
    truth: Truth


class Game:
    """The players keep their own score in `state`. `fouls` and `nuisances` are chances for each throw."""

    def __init__(
        self, bar: Bar, players: Sequence[str], seed: int, fouls: float = 0.08, nuisances: float = 0.3
    ) -> None:
        self._bar, self._rng = bar, Random(seed)
        self._fouls, self._nuisances = fouls, nuisances
        self.state = rules.start(players)

    def shakes(self) -> Iterator[Shake]:
        """Writes one more throw into the bar's script each time, until somebody has lost."""
        while self.state.up:
            if self._stands():
                self._play(rules.Stand())
                continue
            player = self.state.up
            truth = self._bar.act(self._next_wish())
            assert truth
            self._score(truth)
            if truth.foul == "missing":
                self._bar.hands.wait(SEARCH_S)
            if self._rng.random() < self._nuisances:
                # Fiddling turns dice over, which players do only between games.
                self._bar.act(
                    Wish("nuisance", nuisance=self._rng.choice([n for n in NUISANCES if n != "fiddling"]))
                )
            yield Shake(player, truth)

    def _stands(self) -> bool:
        state = self.state
        if not state.can_stand or state.behind or state.hand is None or state.hand == rules.NUTS:
            return False
        return self._rng.random() < state.hand.count / 8

    def _next_wish(self) -> Wish:
        if self.state.stage == "toss":
            return Wish("toss")
        keep = self._farm()
        fouls = get_args(Foul) if DICE - len(keep) > 2 else ("off_mat", "on_object")
        # With dice to farm, one die too few looks like a farm that has left the view.
        fouls = tuple(
            foul
            for foul in fouls
            if foul != "missing" or (not self.state.turn.shakes and self.state.stage != "horses")
        )
        return Wish("throw", keep, self._rng.choice(fouls) if self._rng.random() < self._fouls else None)

    def _farm(self) -> Faces:
        turn = self.state.turn
        if turn.fouled or not turn.shakes:
            return turn.farm
        return max(self.state.legal_farms, key=lambda farm: (len(farm), farm))

    def _score(self, truth: Truth) -> None:
        if truth.kept and not self.state.turn.fouled:
            self._play(rules.Farm(truth.kept))
        self._play(rules.Foul(truth.foul) if truth.foul else rules.Throw(truth.thrown))

    def _play(self, action: rules.Action) -> None:
        self.state, _ = rules.play(self.state, action)
