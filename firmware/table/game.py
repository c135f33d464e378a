"""One game, refereed from its entries in order."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

import rules
from firmware.table import questions
from firmware.table.commands import Abandon, Concede, Leave, Seats, ShakeAgain, Stand
from firmware.table.entries import Began, Entry, Joined, Renamed, Row, Skipped, Thrown
from firmware.table.inference import BAD_FARM, Doubt, Finding, find_farm, has_stood, in_doubt, took_all_five
from firmware.table.players import Regulars, seat_names
from firmware.table.plays import Play, amended_plays, faces_of, reread_farm, unseen_dice
from firmware.table.snapshot import Hand, Question, Shown, Status
from firmware.throw import SeenDie, Throw
from rules.actions import FOULS
from rules.dice import Faces


class Game:
    """`shown` has the ruling on each throw. `actions` and `events` carry the id of the entry behind them.

    The first throw that cannot be ruled on is the `question`, and everything after it waits. `dropped` tells
    of commands that a correction has left without sense. While `shaking_on`, nothing is taken for a stand.
    """

    def __init__(self, steps: Sequence[Row], regulars: Regulars) -> None:
        began = steps[0].entry
        assert isinstance(began, Began)
        self.id = steps[0].id
        self.players = dict(enumerate(began.players, 1))
        self.players |= {e.seat: e.player for row in steps if isinstance(e := row.entry, Joined | Renamed)}
        self.names = seat_names(self.players, regulars)
        self.seats = {name: seat for seat, name in self.names.items()}
        self.plays = amended_plays(steps)
        self.shown: dict[int, Shown] = {}
        self.events: list[tuple[int, rules.Event]] = []
        self.dropped: list[str] = []
        self.question: Question | None = None
        self.abandoned = False
        self.shaking_on = False
        self._misread: list[tuple[SeenDie, int]] = []
        self._early: list[Play] = []
        names = [self.names[seat] for seat in range(1, len(began.players) + 1)]
        self._open(names, None if began.first is None else self.names[began.first], began.house)
        for row in steps[1:]:
            self.take(row)

    @property
    def is_open(self) -> bool:
        return self.state.loser is None and not self.abandoned

    @property
    def assumes_stand(self) -> bool:
        """If all five dice are picked up now."""
        return not self.shaking_on and has_stood(self.state)

    @property
    def stand_would_end(self) -> bool:
        return self.assumes_stand and rules.play(self.state, rules.Stand())[0].loser is not None

    def take(self, row: Row) -> None:
        """Referees one more step. One that changes the past or the players needs a new `Game`."""
        entry = row.entry
        if isinstance(entry, Thrown):
            self._rule(self.plays.setdefault(row.id, Play.of(row.id, entry)))
        elif isinstance(entry, Abandon):
            self.abandoned = True
        elif self.question:
            return
        elif isinstance(entry, ShakeAgain):
            self.shaking_on = self.state.can_stand
        elif isinstance(entry, Skipped) and self.names[entry.seat] != self.state.up:
            self.dropped.append(f"{self.names[entry.seat]} is no longer skipped.")
        elif action := self.action_for(entry):
            try:
                self._act(row.id, action)
            except rules.RulesError:
                self.dropped.append(f"The {type(action).__name__.lower()} no longer applies.")
        while not self.question and (due := self._early_throw_due()):
            self._early.remove(due)
            self._rule(due)

    def action_for(self, entry: Entry) -> rules.Action | None:
        match entry:
            case Stand():
                return rules.Stand()
            case Skipped():
                return rules.Skip()
            case Joined(seat=seat, after=after):
                return rules.Join(self.names[seat], self.names[after])
            case Leave(seat):
                return rules.Leave(self.names[seat])
            case Seats(seats):
                return rules.Seats(tuple(self.names[seat] for seat in seats))
            case Concede(seat):
                return rules.Concede(self.names[seat])
        return None

    def would_refuse(self, throw: Throw) -> bool:
        """Whether the table, as against the camera, finds fault with a new throw."""
        if self.question or in_doubt(throw) or throw.tossed or self.state.stage == "toss":
            return False
        state = self.state
        if self.assumes_stand and took_all_five(state, throw):
            state = rules.play(state, rules.Stand())[0]
        finding = self._find_farm(state, throw)[1]
        return isinstance(finding, Finding) and finding.foul != throw.foul

    def _open(self, players: Sequence[str], first: str | None, house: rules.House) -> None:
        self.opening = tuple(players), first
        self.state = rules.start(players, first, house)
        self.actions: list[tuple[rules.Action, int]] = []

    def _rule(self, play: Play) -> None:
        if self.question:
            self._show(play, "void" if play.void else "queued")
            self.question = structs.replace(self.question, queued=self.question.queued + (not play.void))
            return
        if play.stood and self.state.can_stand:
            self._act(play.id, rules.Stand())
        if play.void:
            self._show(play, "void", reason="It didn't count.")
        elif play.throw.tossed and self.state.stage != "toss":
            self._show(play, "void", reason="The toss was over.")
        elif self.state.loser is not None:
            self._ask(play, questions.after_the_end(play))
        elif play.seat is None:
            self._infer(play)
        else:
            self._credit(play, self.names[play.seat])

    def _infer(self, play: Play) -> None:
        state, throw = self.state, play.throw
        if state.stage == "toss" and len(throw.thrown) > 1 and not throw.tossed:
            seats = {name: self.seats[name] for name in state.still_in}
            self._ask(play, questions.who_came_out(play, seats))
        elif play.stood is not None or play.seen.by_hand or not took_all_five(state, throw):
            self._judge(play)
        elif self.stand_would_end:
            self._ask(play, questions.stood_and_lost(play, str(state.up)))
        else:
            stood = self.assumes_stand if state.can_stand else None
            if stood and not in_doubt(throw):
                self._act(play.id, rules.Stand())
            up = rules.play(state, rules.Stand())[0].up if stood else state.up
            self._judge(replace(play, stood=stood), up)

    def _credit(self, play: Play, player: str) -> None:
        state = self.state
        from_the_cup = len(play.throw.thrown) > 1 or state.stage != "toss"
        if from_the_cup and not (state.turns or state.go_round.begun) and player in state.still_in:
            if player != state.up or state.stage == "toss":
                self._open(state.still_in, player, state.house)
        elif player != state.up and state.can_stand and rules.play(state, rules.Stand())[0].up == player:
            self._act(play.id, rules.Stand())
        yet_to_flop = state.go_round.waiting if state.go_round.pace == 1 else ()
        waiting = state.tossers[len(state.tosses) :] or yet_to_flop
        if player == self.state.up:
            self._judge(play)
        elif player in waiting and all(early.seat != play.seat for early in self._early):
            # With one throw each, order makes no difference to a hand: it can wait for its turn.
            self._early.append(play)
            self._show(play, "early", player, reason=f"It counts when {player}'s turn comes.")
        else:
            why = f"It was {state.up}'s turn, not {player}'s. Put the earlier throws right first."
            self._ask(play, questions.misfit(play, why))

    def _early_throw_due(self) -> Play | None:
        return next((play for play in self._early if self.names[play.seat or 0] == self.state.up), None)

    def _judge(self, play: Play, player: str | None = None) -> None:
        player = player or str(self.state.up)
        if in_doubt(play.throw):
            return self._ask(play, questions.unsure(play, player), player)
        throw, finding = self._find_farm(self.state, play.throw)
        play = replace(play, throw=throw)
        if isinstance(finding, Doubt):
            return self._ask(play, questions.which_farm(play, finding), player)
        # Players go on from a refusal that they heard. Any other is news to them, and so is its end.
        faulted = finding.foul != throw.foul and self.state.stage != "toss"
        said_whose = play.seat is not None or self.plays[play.id].stood is not None
        if faulted and not (play.refused or said_whose):
            why = finding.reason or f"{FOULS[str(finding.foul)]}."
            return self._ask(play, questions.misfit(play, why), player)
        if play.refused and not finding.foul:
            return self._ask(play, questions.fits_now(play, player), player)
        if finding.farm is None:
            return self._refuse(play, player, finding)
        return self._count(play, player, finding.farm, finding.foul)

    def _find_farm(self, state: rules.State, throw: Throw) -> tuple[Throw, Finding | Doubt]:
        if state.stage == "toss":
            miscount = "extra" if len(throw.thrown) > 1 else None
            return structs.replace(throw, kept=()), Finding((), throw.foul or miscount)
        throw = structs.replace(throw, kept=reread_farm(throw.kept, state.turn.dice, self._misread))
        return throw, find_farm(state, throw, spoilt=self.shaking_on)

    def _count(self, play: Play, player: str, farm: Faces, foul: str | None) -> None:
        throw = play.throw
        if farm != self.state.turn.farm:
            self._act(play.id, rules.Farm(farm))
        if faces_of(throw.kept) != farm and not foul:
            play = replace(play, throw=structs.replace(throw, kept=unseen_dice(farm)))
        ruling = self._act(play.id, rules.Foul(foul) if foul else rules.Throw(faces_of(throw.thrown)))
        if self.state.turn.shakes and not foul:
            self._misread += play.misread
        hand = None if ruling.hand is None else hand_in(ruling.hand, ruling.shakes)
        self._show(play, "foul" if foul else "counted", player, foul=foul, hand=hand, reason=ruling.reason)

    def _refuse(self, play: Play, player: str, finding: Finding) -> None:
        """With no legal farm to freeze there is no action for the rules: the turn stays as it was."""
        call = "That farm won't do" if finding.foul == BAD_FARM else FOULS[str(finding.foul)]
        reason = f"{finding.reason or f'{call}.'} That throw doesn't count: throw again."
        self.shaking_on = self.state.can_stand
        self.events.append((play.id, rules.Event("foul", player, call, reason)))
        self._show(play, "foul", player, foul=finding.foul, reason=reason)

    def _act(self, id: int, action: rules.Action) -> rules.Event:
        self.state, events = rules.play(self.state, action)
        self.actions.append((action, id))
        self.events += [(id, event) for event in events]
        if not self.state.turn.shakes:
            self._misread = []
        if isinstance(action, rules.Throw) or not self.state.can_stand:
            self.shaking_on = False
        return events[0]

    def _ask(self, play: Play, question: Question, player: str | None = None) -> None:
        self.question = question
        self._show(play, "asked", player or self.state.up, foul="unsure", reason=question.text)

    def _show(
        self,
        play: Play,
        status: Status,
        player: str | None = None,
        *,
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
            seat=None if player is None else self.seats[player],
            player=player,
            tossed=throw.tossed,
            foul=foul,
            hand=hand,
            reason=reason,
            picture=play.seen.picture,
            corrected=play.corrected,
            stood=play.stood,
        )


def hand_in(hand: rules.Hand, shakes: int) -> Hand:
    return Hand(hand.code, str(hand), shakes)
