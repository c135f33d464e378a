"""Any game of `rules.tavern`, as the table sees it."""

import threading
from collections.abc import Sequence
from itertools import takewhile

import rules
from firmware.games.odds_text import worded
from firmware.table.interface import Game, Position, Ruling, View
from firmware.table.snapshot import Buy, Event, Hand, Mark, Odds, Snapshot, Tally
from rules import House, TavernState
from rules.dice import Faces
from rules.guide import Card, fouls_card
from rules.tavern.odds import odds_of_choices
from rules.tavern.one_turn_each import OneTurnEach
from rules.tavern.state import Scored
from rules.words import capital

ODDS_WAIT_S = 2.0


class TavernGame(Game[TavernState]):
    moments = ("lost", "ace_mark", "tie", "starts", "toss_tie")

    def __init__(self, referee: type[TavernState]) -> None:
        self._referee, self._guide = referee, referee.guide
        self.name, self.title, self.blurb = referee.game, referee.title, referee.guide.blurb
        self.one_drink = referee.stake == "drink"
        self._buys = f"buys the {referee.stake}!"
        self._solving = threading.Lock()
        self.farming = bool(referee.guide.farm_rule)

    def start(self, players: Sequence[str], first: str | None, house: House) -> TavernState:
        state = rules.start(players, first, house, game=self.name)
        assert isinstance(state, TavernState)
        return state

    def play(self, state: TavernState, action: rules.Action) -> tuple[TavernState, Sequence[Ruling]]:
        state, events = rules.play(state, action)
        return state, [Ruling(e.kind, e.player, e.call, e.reason, _called(e)) for e in events]

    def position(self, state: TavernState) -> Position:
        tossing = state.stage == "toss"
        return Position(
            seats=state.seats,
            up=state.up,
            loser=state.loser,
            out=state.out,
            left=state.left,
            tossing=tossing,
            waiting=state.waiting[1:],
            any_order=tossing,
            shakes=state.turn.shakes,
            shakes_left=0 if tossing or state.loser else state.shakes_left,
            dice=state.turn.dice if self.farming else (),
            farm=state.turn.farm,
            farms=state.legal_farms,
            dice_in_play=state.dice_to_throw + len(state.turn.farm),
            can_stand=state.can_stand,
            picking_up_stands=state.can_stand,
            skip_means="" if tossing else state.blank_throw,
        )

    def view(self, state: TavernState) -> View:
        headings = {"toss": "High die starts", "play_off": "Play-off", "over": "Game over"}
        return View(
            phase="go_round" if state.stage == "play_off" else state.stage,
            stage=headings.get(state.stage, self._guide.goal),
            prompt="Toss one die by hand" if state.stage == "toss" else state.prompt,
            hand=Hand(str(state.score), state.held, state.turn.shakes) if state.turn.shakes else None,
            mark=_mark(state),
            tally=Tally(*state.tally) if state.tally and state.stage != "toss" else None,
            tie_break=state.play_off,
            hands={turn.player: _hand(state, turn) for turn in state.played},
            tosses=dict(state.tosses),
            notes=state.notes,
            turns=tuple((turn.player, _hand(state, turn)) for turn in state.turns),
            marks=state.marks,
            buys=tuple(Buy(buy.buyer, buy.for_whom, buy.why) for buy in state.buys),
            has_odds=isinstance(state, OneTurnEach) and state.stage in ("go_round", "play_off"),
        )

    def result(self, state: TavernState) -> dict[str, object]:
        return state.result()

    def summary(self, house: House) -> tuple[str, ...]:
        return self._guide.notice

    def how_to_play(self, house: House) -> tuple[Card, ...]:
        return (*self._guide.cards, fouls_card(house))

    def scoring(self, dice: Faces, hand: Hand) -> Faces:
        return self._referee.scoring(dice)

    def drawn_first(self, dice: Faces) -> Faces:
        return tuple(takewhile(lambda face: face in dice, self._guide.labels))

    def label(self, face: int) -> str:
        return self._guide.labels.get(face) or super().label(face)

    def farm_rule(self, house: House) -> str:
        return self._guide.farm_rule or super().farm_rule(house)

    def say(self, event: Event, house: House, *, bar_code: bool) -> tuple[str, ...]:
        name = event.player or ""
        match event.kind:
            case "shake" | "corrected" if event.hand:
                return *_phrases(event.hand.words), *event.say
            case "turn" if event.hand:
                return name, *_phrases(event.hand.words)
            case "ace_mark":
                return name, f"{event.call.removeprefix(name).strip()}."
            case "lost":
                return name, self._buys
        return event.say

    def stock_phrases(self, *, bar_code: bool) -> Sequence[str]:
        return [*(f"{call}." for call in self._referee.calls()), "Play-off.", self._buys]

    def odds(self, snapshot: Snapshot) -> Odds | None:
        turn, mark = snapshot.turn, snapshot.mark
        if turn is None or not snapshot.has_odds or not issubclass(self._referee, OneTurnEach):
            return None
        # The first odds for a large table can take a Pi over a minute, and requests must not pile up.
        if not self._solving.acquire(timeout=ODDS_WAIT_S):
            return None
        try:
            odds = odds_of_choices(
                self._referee,
                int(turn.hand.code) if turn.hand and turn.can_stand else None,
                turn.farms,
                turn.shakes,
                beat=int(mark.hand.code) if mark else None,
                tied=len(mark.holders) if mark else 0,
                to_come=len(turn.waiting),
            )
        finally:
            self._solving.release()
        return worded(odds, turn.player, "not to buy", "keep")


def _phrases(words: str) -> list[str]:
    """A call such as "two aces, 9 in all" is two phrases, so that each can be recorded once."""
    return [f"{capital(part)}." for part in words.split(", ")]


def _called(event: rules.Event) -> Hand | None:
    if event.kind not in ("shake", "turn"):
        return None
    return Hand(str(event.score), event.call.lower(), event.shakes)


def _hand(state: TavernState, turn: Scored) -> Hand:
    return Hand(str(turn.score), state.score_words(turn.score), turn.shakes)


def _mark(state: TavernState) -> Mark | None:
    if not isinstance(state, OneTurnEach) or state.worst is None:
        return None
    first = next(turn for turn in state.played if turn.score == state.worst)
    return Mark(_hand(state, first), state.worst_players)
