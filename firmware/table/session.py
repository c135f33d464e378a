"""One game of any kind, refereed by replaying what was seen and said."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from firmware.table import questions
from firmware.table.arms import Arms
from firmware.table.commands import Abandon, Concede, Leave, Missed, Seats, ShakeAgain, Stand
from firmware.table.dice_ids import Die, kept_dice, thrown_dice
from firmware.table.entries import Began, Entry, Joined, Revision, Row, Skipped, Thrown
from firmware.table.inference import (
    BAD_FARM,
    Doubt,
    Finding,
    farms_within,
    find_farm,
    in_doubt,
    one_short,
    shake_leading_to,
    took_all,
)
from firmware.table.interface import Games, Position, Ruling
from firmware.table.players import Regulars
from firmware.table.plays import Play, amended_plays, faces_of, in_order_of_play, unseen_dice
from firmware.table.roster import Roster
from firmware.table.snapshot import Hand, Question, Shown, Status
from firmware.table.states import GameState
from rules import actions
from rules.actions import FOULS
from rules.dice import DICE, Faces, without

Opening = tuple[tuple[str, ...], str | None]


class UnknownGameError(LookupError):
    pass


@dataclass(frozen=True)
class Act:
    """An action that the entry `id` led to, and the state that it was made in."""

    id: int
    action: actions.Action
    state: GameState


class Session:
    """`shown` has the ruling on each throw. `acts` and `rulings` carry the id of the entry behind them.

    The first throw that cannot be ruled on is the `question`, and everything after it waits. `dropped` tells
    of commands that a correction has left without sense. While `shaking_on`, nothing is taken for a stand.
    """

    def __init__(
        self, steps: Sequence[Row], regulars: Regulars, games: Games, like: "Session | None" = None
    ) -> None:
        """States that a session `like` this one has been through are not worked out again."""
        began = steps[0].entry
        if not isinstance(began, Began):
            raise ValueError(f"game {steps[0].game} has lost its beginning")
        if began.game not in games:
            raise UnknownGameError(
                f"game {steps[0].game} is {began.game!r}, which this version does not know"
            )
        self.id, self.began, self.game, self.steps = steps[0].id, began, games[began.game], list(steps)
        self._regulars, self._games = regulars, games
        self._openings: dict[Opening, GameState] = like._openings if like and like.began is began else {}
        self.roster = roster = Roster.of(began, steps, regulars)
        self.plays = amended_plays(steps)
        self.shown: dict[int, Shown] = {}
        # For each throw that reached the referee: its kept and thrown dice, and the state that it met.
        self.dice: dict[int, tuple[Die, ...]] = {}
        self.before: dict[int, GameState] = {}
        self.acts: list[Act] = []
        self.overruled_tosses: list[Act] = []
        self.rulings: list[tuple[int, Ruling]] = []
        self.dropped: list[str] = []
        self.question: Question | None = None
        # Why it is asked, where the table could have settled the matter as the throw was made.
        self.asked_for: Literal["fault", "stand"] | None = None
        # The last throw that counted, until a skip clears the felt, and the foul that is to be thrown again.
        self.lying: int | None = None
        self.foul: int | None = None
        self.arms = Arms()
        self.departed: frozenset[int] = frozenset()
        self.abandoned = self.shaking_on = False
        self._hides_farm: frozenset[str] = frozenset()
        self._early: list[Play] = []
        first = None if began.first is None else roster.names[began.first]
        self._open(tuple(roster.names[seat] for seat in roster.starters), first)
        for row in in_order_of_play(steps):
            self._take(row)

    @property
    def position(self) -> Position:
        return self.state.position

    @property
    def is_open(self) -> bool:
        return self.position.loser is None and not self.abandoned

    @property
    def assumes_stand(self) -> bool:
        """If all five dice are picked up now."""
        return not self.shaking_on and self.position.picking_up_stands

    @property
    def stand_would_end(self) -> bool:
        return not self.question and self.assumes_stand and self.state.up_after_stand is None

    @property
    def seating(self) -> list[int]:
        """Every seat, clockwise, and last any that a correction has kept out of the game."""
        playing = [self.roster.seats[name] for name in self.position.seats]
        return playing + [seat for seat in self.roster.names if seat not in playing]

    @property
    def at_the_table(self) -> list[int]:
        return [seat for seat in self.seating if seat not in self.departed]

    @property
    def may_be_fiddling(self) -> bool:
        """A game that nobody asked for or touched, and that one person threw alone or that barely began."""
        if not self.began.walk_up or not all(_needs_no_tap(row.entry) for row in self.steps):
            return False
        flops = sum(not play.throw.tossed for play in self.plays.values())
        return self.arms.one_person or (self.position.loser is None and flops <= len(self.began.players))

    def after(self, entry: Entry, id: int = 0) -> "Session":
        """A copy that has taken one more step. This one stays as it is."""
        row = Row(id or self.steps[-1].id + 1, self.id, entry)
        if isinstance(entry, Revision):
            return Session([*self.steps, row], self._regulars, self._games, self)
        other = copy(self)
        vars(other).update(
            {name: copy(part) for name, part in vars(self).items() if type(part) in (list, dict)}
        )
        other._openings, other._regulars = self._openings, self._regulars
        other.steps.append(row)
        other._take(row)
        return other

    def action_for(self, entry: Entry) -> actions.Action | None:
        names = self.roster.names
        match entry:
            case Stand():
                return actions.Stand()
            case Skipped():
                return actions.Skip()
            case Joined(seat=seat, after=after, forgotten=False):
                seated = self.position.seats
                return actions.Join(names[seat], names[after] if names[after] in seated else seated[-1])
            case Leave(seat):
                return actions.Leave(names[seat])
            case Seats(seats):
                return actions.Seats(tuple(names[seat] for seat in seats))
            case Concede(seat):
                return actions.Concede(names[seat])
        return None

    def _take(self, row: Row) -> None:
        entry = row.entry
        if isinstance(entry, Leave):
            self.departed |= {entry.seat}
        elif isinstance(entry, Joined):
            self.departed -= {entry.seat}
        if isinstance(entry, Thrown):
            self._rule(self.plays.setdefault(row.id, Play.of(row.id, entry)))
        elif isinstance(entry, Missed):
            self._rule(self.plays[row.id])
        elif isinstance(entry, Abandon):
            self.abandoned = True
        elif self.question:
            return
        elif isinstance(entry, ShakeAgain):
            self.shaking_on = self.position.can_stand
        elif isinstance(entry, Skipped) and self.roster.names[entry.seat] != self.position.up:
            self.dropped.append(f"{self.roster.names[entry.seat]} is no longer skipped.")
        elif action := self.action_for(entry):
            if self.state.refusal(action):
                self.dropped.append(_no_longer(action))
            else:
                self._act(row.id, action)
        self._go_on(row.id)

    def _go_on(self, id: int) -> None:
        """Plays what was only waiting for its player's turn."""
        while not self.question and (up := self.position.up):
            seat = self.roster.seats[up]
            if due := next((play for play in self._early if play.seat == seat), None):
                self._early.remove(due)
                self._rule(due)
            elif self.position.tossing and seat in self.roster.no_toss and self._may_pass_over(up):
                self._act(id, actions.Skip())
            else:
                return

    def _may_pass_over(self, tosser: str) -> bool:
        """Once only, or a toss among none but forgotten players would never end."""
        return all(act.action != actions.Skip() or act.state.position.up != tosser for act in self.acts)

    def _open(self, players: tuple[str, ...], first: str | None) -> None:
        self.opening = players, first
        if self.opening not in self._openings:
            opened = self.game.start(players, first, self.began.house)
            self._openings[self.opening] = GameState(self.game, opened)
        self.state = self._openings[self.opening]

    def _come_out(self, id: int, player: str) -> None:
        """Opens the game again with that player first. Whoever has tossed, come or gone still has."""
        position = self.position
        self.overruled_tosses += [act for act in self.acts if isinstance(act.action, actions.Throw)]
        self.acts = []
        self._open(position.seats, player)
        for leaver in position.left:
            self.acts.append(Act(id, actions.Leave(leaver), self.state))
            self.state = self.state.play(actions.Leave(leaver))[0]

    def _rule(self, play: Play) -> None:
        if self.question:
            self._show(play, "void" if play.void else "queued")
            self.question = structs.replace(self.question, queued=self.question.queued + (not play.void))
            return
        if not self.game.farming:
            play = replace(play, throw=structs.replace(play.throw, kept=()))
        if play.stood and self.position.can_stand:
            self._act(play.id, actions.Stand())
        if play.void:
            self._show(play, "void", reason="It didn't count.")
        elif play.throw.tossed and not self.position.tossing:
            self._show(play, "void", reason="The toss was over.")
        elif self.position.up is None:
            self._ask(play, questions.after_the_end(play))
        elif play.seat is None:
            self._infer(play)
        else:
            self._credit(play, self.roster.names[play.seat])

    def _infer(self, play: Play) -> None:
        position, throw = self.position, play.throw
        if position.tossing and len(throw.thrown) > 1 and not throw.tossed:
            seats = {name: self.roster.seats[name] for name in position.seats if name not in position.left}
            return self._ask(play, questions.who_came_out(play, seats))
        if play.stood is not None or play.seen.by_hand or not position.can_stand:
            return self._judge(play)
        if not (took_all(position, throw) or self._lost_a_die(play)):
            return self._judge(play)
        if self.stand_would_end and throw.thrown:
            self.asked_for = "stand"
            return self._ask(play, questions.stood_and_lost(play, str(position.up)))
        stood = self._has_stood(play)
        up = self.state.up_after_stand if stood else position.up
        if stood and not in_doubt(throw):
            self._act(play.id, actions.Stand())
        return self._judge(replace(play, stood=stood), up)

    def _has_stood(self, play: Play) -> bool:
        """Of the player who picked up all five dice before this throw. The arm outweighs the dice."""
        following = self.state.up_after_stand
        if following is None or self.shaking_on:
            return False
        up, seats = str(self.position.up), self.roster.seats
        thrower = self.arms.which(seats[up], seats[following], play.throw.arm_deg)
        if thrower is None or (thrower == seats[up] and () not in self.position.farms):
            return self.assumes_stand
        return thrower == seats[following]

    def _lost_a_die(self, play: Play) -> bool:
        """Whether four dice are the next player's five, as against this one's with a farm in the fist."""
        if not one_short(self.position, play.throw) or not self._has_stood(play):
            return False
        up, arm_deg = str(self.position.up), play.throw.arm_deg
        same_arm = self.arms.fits(self.roster.seats[up], arm_deg)
        next_arm = self.arms.fits(self.roster.seats[str(self.state.up_after_stand)], arm_deg)
        if same_arm is False or (same_arm and not next_arm):
            return not same_arm
        return play.seen.picked_up and up not in self._hides_farm

    def _credit(self, play: Play, player: str) -> None:
        position = self.position
        if self._comes_out(play, player):
            self._come_out(play.id, player)
        elif player != position.up and position.can_stand and self.state.up_after_stand == player:
            self._act(play.id, actions.Stand())
        if player == self.position.up:
            self._judge(play)
        elif self._may_wait(player) and not play.missed:
            self._early.append(play)
            self._show(play, "early", player, reason=f"It counts when {player}'s turn comes.")
        else:
            why = f"It was {position.up}'s turn, not {player}'s. Put the earlier throws right first."
            self._ask(play, questions.misfit(play, why))

    def _may_wait(self, player: str) -> bool:
        """With one throw each, order makes no difference to a hand."""
        seat, position = self.roster.seats[player], self.position
        return position.any_order and player in position.waiting and all(p.seat != seat for p in self._early)

    def _comes_out(self, play: Play, player: str) -> bool:
        """Whether the game's first flop makes this player the first, as against being out of turn."""
        position = self.position
        begun = any(
            isinstance(act.action, actions.InTurn) and not act.state.position.tossing for act in self.acts
        )
        if begun or self._early or player not in position.seats or player in position.left:
            return False
        if position.tossing:
            return len(play.throw.thrown) > 1
        if player == position.up or not self._may_wait(player):
            return player != position.up
        playing = [name for name in position.seats if name not in position.left]
        clockwise = playing[playing.index(player) :] + playing[: playing.index(player)]
        flops = [p for p in self.plays.values() if not (p.void or p.throw.foul or p.throw.tossed)]
        in_turn = all(
            p.seat in (None, self.roster.seats[name]) for p, name in zip(flops, clockwise, strict=False)
        )
        return in_turn and self.opening[1] is not None

    def _judge(self, play: Play, player: str | None = None) -> None:
        player = player or str(self.position.up)
        if play.missed:
            return self._fill_in(play, play.missed, player)
        if in_doubt(play.throw):
            return self._ask(play, questions.unsure(play, player), player)
        seat, said_whose = self.roster.seats[player], self.plays[play.id].said_whose
        if not said_whose and self._wrong_arm(play, seat):
            return self._ask(play, questions.wrong_arm(play, player, seat), player)
        play, finding = self._find_farm(play)
        if isinstance(finding, Doubt):
            return self._ask(play, questions.which_farm(play, finding), player)
        # Players go on from a refusal that they heard. Any other is news to them, and so is its end.
        faulted = finding.foul != play.throw.foul and not self.position.tossing
        if faulted and not (play.refused or said_whose):
            self.asked_for = "fault"
            why = finding.reason or f"{FOULS[str(finding.foul)]}."
            return self._ask(play, questions.wrong_farm(play, why, player, seat), player)
        if play.refused and not (finding.foul or said_whose):
            return self._ask(play, questions.fits_now(play, player), player)
        self.arms = self.arms.after(seat, play.throw.arm_deg)
        if finding.farm is None:
            return self._refuse(play, player, finding)
        return self._count(play, player, finding.farm, finding.foul)

    def _wrong_arm(self, play: Play, seat: int) -> bool:
        arm_deg = play.throw.arm_deg
        return self.arms.names_another(seat, arm_deg) or (
            play.seen.disputed and self.arms.fits(seat, arm_deg) is False
        )

    def _fill_in(self, play: Play, missed: Missed, player: str) -> None:
        """Rules on a throw that the camera missed."""
        position, dice = self.position, faces_of(play.throw.kept + play.throw.thrown)
        if not dice and missed.outcome == "beaten" and position.skip_means:
            self._act(play.id, actions.Skip())
            return self._show(play, "missed", player, reason=f"The camera missed it. {position.skip_means}.")
        if not dice and missed.outcome == "went_on" and position.dice_in_play > 1:
            kept = faces_of(self.plays[missed.throw].throw.kept)
            if stand_in := shake_leading_to(self.state, kept):
                self._count_lying(play, player, stand_in)
                reason = "The camera missed it: only the dice that were kept are known."
                return self._show(play, "missed", player, reason=reason)
        if not dice:
            return self._ask(play, questions.unsure(play, player), player)
        if len(dice) != position.dice_in_play or not farms_within(position, dice):
            return self._ask(play, questions.misfit(play, f"{player}'s dice cannot have lain so."), player)
        return self._count_lying(play, player, dice)

    def _count_lying(self, play: Play, player: str, dice: Faces) -> None:
        farm = farms_within(self.position, dice)[0]
        throw = structs.replace(play.throw, kept=(), thrown=unseen_dice(without(dice, farm)))
        self._count(replace(play, throw=throw), player, farm, None)

    def _find_farm(self, play: Play) -> tuple[Play, Finding | Doubt]:
        throw = play.throw
        if self.position.tossing:
            miscount = "extra" if len(throw.thrown) > 1 else None
            return replace(play, throw=structs.replace(throw, kept=())), Finding((), throw.foul or miscount)
        kept = kept_dice(play.id, throw.kept, self._turn_dice)
        throw = structs.replace(throw, kept=tuple(die.seen for die in kept))
        finding = find_farm(
            self.state, throw, spoilt=self.shaking_on or self.foul is not None, picked_up=play.seen.picked_up
        )
        return replace(play, throw=throw), finding

    @property
    def _turn_dice(self) -> tuple[Die, ...]:
        return self.dice[self.lying] if self.lying is not None and self.position.dice else ()

    def _count(self, play: Play, player: str, farm: Faces, foul: str | None) -> None:
        if faces_of(play.throw.kept) != farm and not foul:
            self._hides_farm |= {player} if farm and not play.missed else set()
            play = replace(play, throw=structs.replace(play.throw, kept=unseen_dice(farm)))
        self._identify(play)
        if farm != self.position.farm:
            self._act(play.id, actions.Farm(farm))
        ruling = self._act(
            play.id, actions.Foul(foul) if foul else actions.Throw(faces_of(play.throw.thrown))
        )
        self.lying, self.foul = (self.lying, play.id) if foul else (play.id, None)
        self._show(play, "foul" if foul else "counted", player, foul, ruling.hand, ruling.reason)

    def _refuse(self, play: Play, player: str, finding: Finding) -> None:
        """With no legal farm to freeze there is no action for the rules: the turn stays as it was."""
        call = (
            f"That {self.game.farm_name} won't do" if finding.foul == BAD_FARM else FOULS[str(finding.foul)]
        )
        reason = f"{finding.reason or f'{call}.'} That throw doesn't count: throw again."
        self._identify(play)
        self.shaking_on, self.foul = self.position.can_stand, play.id
        self.rulings.append((play.id, Ruling("foul", player, call, reason)))
        self._show(play, "foul", player, finding.foul, reason=reason)

    def _identify(self, play: Play) -> None:
        self.before[play.id] = self.state
        self.dice[play.id] = kept_dice(play.id, play.throw.kept, self._turn_dice) + thrown_dice(play)

    def _act(self, id: int, action: actions.Action) -> Ruling:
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

    def _ask(self, play: Play, question: Question, player: str | None = None) -> None:
        self.question = question
        self._show(play, "asked", player or self.position.up, "unsure", reason=question.text)

    def _show(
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


def _needs_no_tap(entry: Entry) -> bool:
    """Or is the tap that clears a game away."""
    return isinstance(entry, Began | Stand | Abandon) or (isinstance(entry, Thrown) and not entry.by_hand)


def _no_longer(action: actions.Action) -> str:
    match action:
        case actions.Join(player):
            return f"{player} came too late for this game."
        case actions.Leave(player):
            return f"{player}'s leaving no longer counts."
        case actions.Concede(player):
            return f"{player} no longer concedes."
        case actions.Seats():
            return "The new seats no longer apply."
    return "The stand no longer applies."
