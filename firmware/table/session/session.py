"""One game of any kind, refereed by replaying what was seen and said."""

from collections.abc import Sequence
from copy import copy

from firmware.table.commands import Abandon, Concede, Leave, Missed, Seats, ShakeAgain, Stand
from firmware.table.entries import Began, Entry, Joined, Revision, Row, Skipped, Thrown
from firmware.table.interface import Games
from firmware.table.players import Regulars
from firmware.table.plays import Play, amended_plays, in_order_of_play
from firmware.table.session.attribution import rule
from firmware.table.session.progress import Progress
from firmware.table.session.roster import Roster
from rules import actions


class UnknownGameError(LookupError):
    pass


class Session(Progress):
    """Once made it does not change: `after` gives the session with one more step.

    `dropped` tells of commands that a correction has left without sense. The `departed` have gone home.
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
        openings = like.openings if like and like.began is began else {}
        super().__init__(
            games[began.game], began, Roster.of(began, steps, regulars), amended_plays(steps), openings
        )
        self.id, self.steps = steps[0].id, list(steps)
        self._regulars, self._games = regulars, games
        self.dropped: list[str] = []
        self.departed: frozenset[int] = frozenset()
        self.abandoned = False
        for row in in_order_of_play(steps):
            self._take(row)

    @property
    def is_open(self) -> bool:
        return self.position.loser is None and not self.abandoned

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
        other.openings, other._regulars = self.openings, self._regulars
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
            rule(self, self.plays.setdefault(row.id, Play.of(row.id, entry)))
        elif isinstance(entry, Missed):
            rule(self, self.plays[row.id])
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
                self.act(row.id, action)
        self._go_on(row.id)

    def _go_on(self, id: int) -> None:
        """Plays what was only waiting for its player's turn."""
        while not self.question and (up := self.position.up):
            seat = self.roster.seats[up]
            if due := next((play for play in self.early if play.seat == seat), None):
                self.early.remove(due)
                rule(self, due)
            elif self.position.tossing and seat in self.roster.no_toss and self._may_pass_over(up):
                self.act(id, actions.Skip())
            else:
                return

    def _may_pass_over(self, tosser: str) -> bool:
        """Once only, or a toss among none but forgotten players would never end."""
        return all(act.action != actions.Skip() or act.state.position.up != tosser for act in self.acts)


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
