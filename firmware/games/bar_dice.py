"""Bar dice, as the table sees it. The referee is `rules`."""

from collections.abc import Sequence

import rules
from firmware.games import bar_dice_voice
from firmware.games.bar_dice_help import how_to_play
from firmware.games.odds_text import worded
from firmware.table.interface import Game, Position, Ruling, View
from firmware.table.snapshot import Buy, Hand, Mark, Odds, Snapshot
from rules import House, State
from rules.dice import ACE, Faces
from rules.guide import Card
from rules.rounds import HORSES_TO_LOSE
from rules.state import GoRound, Played, Turn
from rules.words import NUMBERS


class BarDice(Game[State]):
    name = State.game
    title = State.title
    blurb = "Aces are wild, and the best hand gets out."
    keeps = "farms"
    farm_name = "farm"
    moments = ("five_aces", "lost", "horse_apiece", "horse", "out", "tie", "horses", "starts", "toss_tie")
    say = staticmethod(bar_dice_voice.say)
    stock_phrases = staticmethod(bar_dice_voice.stock_phrases)

    def start(self, players: Sequence[str], first: str | None, house: House) -> State:
        return rules.start(players, first, house)

    def play(self, state: State, action: rules.Action) -> tuple[State, Sequence[Ruling]]:
        state, events = rules.play(state, action)
        return state, [
            Ruling(e.kind, e.player, e.call, e.reason, None if e.hand is None else _hand(e.hand, e.shakes))
            for e in events
        ]

    def position(self, state: State) -> Position:
        tossing = state.stage == "toss"
        round_left = state.tossers[len(state.tosses) :] if tossing else state.go_round.waiting
        return Position(
            seats=state.seats,
            up=state.up,
            loser=state.loser,
            out=state.out,
            left=state.left,
            tossing=tossing,
            waiting=round_left[1:] if state.up else (),
            any_order=tossing or state.go_round.pace == 1,
            shakes=state.turn.shakes,
            shakes_left=state.shakes_left,
            dice=state.turn.dice,
            farm=state.turn.farm,
            # Players keep every ace that they can, and then the higher number.
            farms=tuple(sorted(state.legal_farms, key=lambda farm: (farm.count(ACE), farm), reverse=True)),
            dice_in_play=state.dice_to_throw + len(state.turn.farm),
            can_stand=state.can_stand,
            picking_up_stands=_picking_up_stands(state),
            skip_means="It lost" if not tossing and state.go_round.pace else "",
        )

    def view(self, state: State) -> View:
        played = state.go_round.played
        return View(
            phase=state.stage,
            stage=_stage(state),
            prompt=_prompt(state),
            hand=None if state.hand is None else _hand(state.hand, state.turn.shakes),
            mark=_mark(state),
            tie_break=state.go_round.tie_break,
            hands={turn.player: _hand(turn.hand, turn.shakes) for turn in played},
            tosses=dict(state.tosses),
            turns=tuple((turn.player, _hand(turn.hand, turn.shakes)) for turn in state.turns),
            horses=state.horses,
            buys=tuple(Buy(buy.buyer, buy.for_whom, buy.why) for buy in state.buys),
            horses_to_lose=HORSES_TO_LOSE if state.stage == "horses" or state.horses else 0,
            has_odds=state.stage == "horses",
        )

    def result(self, state: State) -> dict[str, object]:
        return state.result()

    def summary(self, house: House) -> tuple[str, ...]:
        nuts = ("No ace is nuts",) if house.ace_needed == "yes" else ()
        return ("Aces are wild", *nuts, "Best hand gets out", "Last two play horses", "Loser buys")

    def how_to_play(self, house: House) -> tuple[Card, ...]:
        return how_to_play(house)

    def scoring(self, dice: Faces, hand: Hand) -> Faces:
        counted = self.hand_as_dice(hand)
        return tuple(face for face in dice if counted is None or face in (ACE, counted[1]))

    def hand_name(self, hand: Hand, *, bar_code: bool) -> str:
        return hand.code if bar_code else hand.words

    def paced(self, hand: Hand) -> str:
        return f" in {NUMBERS[hand.shakes]}" if hand.shakes > 1 else ""

    def hand_as_dice(self, hand: Hand) -> tuple[int, int] | None:
        return (int(hand.code[0]), int(hand.code[1])) if hand.code.isdigit() else None

    def label(self, face: int) -> str:
        return "Farmed"

    def farm_rule(self, house: House) -> str:
        aces = "an ace" if house.ace_needed == "yes" else "aces"
        stay = " Farmed dice stay." if house.farm == "locked" else ""
        return f"That is not a farm: keep {aces} and at most one other number, four dice at most.{stay}"

    def odds(self, snapshot: Snapshot) -> Odds | None:
        turn, mark = snapshot.turn, snapshot.mark
        if turn is None or snapshot.phase != "horses":
            return None
        pair = ("the other player", turn.player)
        played = (Played(pair[0], rules.Hand.parse(mark.hand.code), mark.hand.shakes),) if mark else ()
        horse = State(
            snapshot.house,
            pair,
            go_round=GoRound(pair if mark else pair[::-1], played, turn.shakes + turn.shakes_left),
            turn=Turn(turn.dice, turn.farm, turn.shakes, turn.fouled),
        )
        odds = rules.odds_for(horse)
        return None if odds is None else worded(odds, turn.player, "to win this horse", "farm")


def _hand(hand: rules.Hand, shakes: int) -> Hand:
    return Hand(hand.code, str(hand), shakes)


def _picking_up_stands(state: State) -> bool:
    if not state.can_stand:
        return False
    if state.turn.farm and state.house.farm == "locked":
        return True
    return state.hand != rules.NUTS and not state.behind


def _mark(state: State) -> Mark | None:
    mark = state.mark
    if mark is None:
        return None
    holders = tuple(played.player for played in state.go_round.played if played.hand == mark.hand)
    return Mark(_hand(mark.hand, mark.shakes), holders)


def _stage(state: State) -> str:
    if state.stage == "over":
        return "Game over"
    if state.stage == "toss":
        return "High die starts"
    if state.go_round.tie_break:
        return "Tie: one flop each"
    if state.stage == "go_round":
        return "Best hand gets out"
    return f"{('First', 'Second', 'Last')[len(state.horses)]} horse"


def _prompt(state: State) -> str:
    if state.stage == "toss":
        return "Toss one die by hand"
    left = "1 shake left" if state.shakes_left == 1 else f"{state.shakes_left} shakes left"
    if state.turn.fouled:
        return f"Throw again: {left}"
    if state.turn.shakes:
        return left if state.mark else f"{left}, or stand"
    return "One shake" if state.shakes_left == 1 else f"Up to {state.shakes_left} shakes"
