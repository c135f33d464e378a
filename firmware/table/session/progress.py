"""How far the replay of a game has got, and all that it has found on the way."""

from dataclasses import dataclass
from typing import Any, Literal

from firmware.table.entries import Began
from firmware.table.interface import Game, Position, Ruling
from firmware.table.plays import Play
from firmware.table.session.arms import Arms
from firmware.table.session.dice_ids import Die
from firmware.table.session.roster import Roster
from firmware.table.session.states import GameState
from firmware.table.snapshot import Hand, Question, Shown, Status
from rules import actions
from rules.dice import DICE

# The starters, and the first player if there is no toss.
Opening = tuple[tuple[str, ...], str | None]


@dataclass(frozen=True)
class Act:
    """An action that the entry `id` led to, and the state that it was made in."""

    id: int
    action: actions.Action
    state: GameState


class Progress:
    """`shown` has the ruling on each throw. `acts` and `rulings` carry the id of the entry behind them.

    The first throw that cannot be ruled on is the `question`, and everything after it waits.
    """

    def __init__(
        self,
        game: Game[Any],
        began: Began,
        roster: Roster,
        plays: dict[int, Play],
        openings: dict[Opening, GameState],
    ) -> None:
        self.game, self.began, self.roster, self.plays, self.openings = game, began, roster, plays, openings
        self.shown: dict[int, Shown] = {}
        # For each throw that reached the referee: its kept and thrown dice, and the state that it met.
        self.dice: dict[int, tuple[Die, ...]] = {}
        self.before: dict[int, GameState] = {}
        self.acts: list[Act] = []
        self.overruled_tosses: list[Act] = []
        self.rulings: list[tuple[int, Ruling]] = []
        self.question: Question | None = None
        # Why it is asked, where the table could have settled the matter as the throw was made.
        self.asked_for: Literal["fault", "stand"] | None = None
        # The last throw that counted, until a skip clears the felt, and the foul that is to be thrown again.
        self.lying: int | None = None
        self.foul: int | None = None
        # Throws made out of turn, which wait for it.
        self.early: list[Play] = []
        # Nothing is taken for a stand, since the player has said so or has a throw to make again.
        self.shaking_on = False
        self.arms = Arms()
        # Those who have been known to keep a farm out of view.
        self.hides_farm: frozenset[str] = frozenset()
        first = None if began.first is None else roster.names[began.first]
        self.open(tuple(roster.names[seat] for seat in roster.starters), first)

    @property
    def position(self) -> Position:
        return self.state.position

    @property
    def assumes_stand(self) -> bool:
        """If all five dice are picked up now."""
        return not self.shaking_on and self.position.picking_up_stands

    @property
    def stand_would_end(self) -> bool:
        return not self.question and self.assumes_stand and self.state.up_after_stand is None

    def open(self, players: tuple[str, ...], first: str | None) -> None:
        self.opening = players, first
        if self.opening not in self.openings:
            opened = self.game.start(players, first, self.began.house)
            self.openings[self.opening] = GameState(self.game, opened)
        self.state = self.openings[self.opening]

    def act(self, id: int, action: actions.Action) -> Ruling:
        before = self.position
        self.acts.append(Act(id, action, self.state))
        self.state, rulings = self.state.play(action)
        self.rulings += [(id, ruling) for ruling in rulings]
        turn_was_cut = (self.position.up, self.position.shakes) != (before.up, before.shakes)
        if isinstance(action, actions.Stand | actions.Skip) or turn_was_cut:
            self.foul = None
        if isinstance(action, actions.Skip):
            self.lying = None
        if isinstance(action, actions.Throw) or not self.position.can_stand:
            self.shaking_on = False
        if isinstance(action, actions.Seats):
            self.arms = Arms(moves=self.arms.moves)
        return rulings[0]

    def ask(self, play: Play, question: Question, player: str | None = None) -> None:
        self.question = question
        self.show(play, "asked", player or self.position.up, "unsure", reason=question.text)

    def show(
        self,
        play: Play,
        status: Status,
        player: str | None = None,
        foul: str | None = None,
        hand: Hand | None = None,
        reason: str = "",
    ) -> None:
        throw = play.throw
        self.shown[play.id] = Shown(
            id=play.id,
            status=status,
            thrown=throw.thrown,
            kept=throw.kept,
            seat=None if player is None else self.roster.seats[player],
            player=player,
            tossed=throw.tossed,
            foul=foul,
            hand=hand,
            reason=reason,
            picture=play.seen.picture,
            corrected=play.corrected,
            stood=play.stood,
            dice_in_play=1 if throw.tossed else self._dice_in_play(play.id),
        )

    def _dice_in_play(self, id: int) -> int:
        position = self.before.get(id, self.state).position
        return position.dice_in_play if id in self.before or (position.up and not position.tossing) else DICE
