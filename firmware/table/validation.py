"""Checks a command and says what it writes in the journal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from firmware.table import commands as c
from firmware.table.commands import RefusedError
from firmware.table.entries import (
    Began,
    Entry,
    Held,
    Joined,
    Paused,
    Redone,
    Renamed,
    RenamedAll,
    Resumed,
    Row,
    Skipped,
    Thrown,
    Undone,
)
from firmware.table.interface import Games
from firmware.table.log import Log
from firmware.table.players import FEWEST, HOUSE, MOST, Regulars, find_player, free_name, name_of
from firmware.table.plays import unseen_dice
from firmware.table.session.corrections import correction
from firmware.table.session.session import Session
from firmware.throw import Throw
from rules import actions
from rules.dice import DICE, Faces, sorted_faces
from rules.errors import RulesError
from rules.house import House
from rules.names import clean_name, require_distinct
from rules.words import listed, quoted

# Well above five, so that a foul of too many dice can still be corrected.
MOST_DICE = 20


@dataclass(frozen=True)
class Validator:
    """The table as a command finds it. `enrol` gives a new name its id, once nothing can be refused."""

    log: Log
    session: Session | None
    games: Games
    regulars: Regulars
    enrol: Callable[[str], int]
    house: House
    t_s: float

    def entries(self, command: c.Command) -> Sequence[Entry]:
        """Raises `RefusedError`."""
        try:
            return self._entries(command)
        except RulesError as error:
            raise RefusedError(str(error)) from None

    def tried(self, command: c.Command) -> Sequence[Entry] | None:
        """What it would write, with nobody enrolled. None if it would be refused."""
        try:
            return replace(self, enrol=lambda _name: max(self.regulars, default=0) + 1).entries(command)
        except RefusedError:
            return None

    def accepts(self, command: c.Command) -> bool:
        return self.tried(command) is not None

    def began(self, players: Sequence[int], first: int | None, game: str | None = None) -> Began:
        name = next(iter(self.games)) if game is None else game
        if name not in self.games:
            raise RefusedError(f"There is no game {quoted(name)}. Choose {listed(self.games, 'or')}.")
        last_named: tuple[int, ...] = ()
        if session := self.session:
            last = tuple(session.roster.players[seat] for seat in session.at_the_table)
            last_named = last if max(last, default=-1) >= HOUSE else session.began.last_named
        return Began(tuple(players), first, self.house, self.log.game or None, name, last_named=last_named)

    def _entries(self, command: c.Command) -> Sequence[Entry]:
        match command:
            case c.Start():
                return self._start(command)
            case c.Undo() if self.log.pending:
                return [self.log.pending.thrown(), Undone(self.log.held[-1].id + 1)]
            case c.Undo():
                return [Undone(_required(self.log.to_undo, "There is nothing to undo.").id)]
            case c.Redo():
                return [Redone(_required(self.log.to_redo, "There is nothing to redo.").id)]
        session = self.session
        if session is None:
            raise RefusedError("No game has been started. Start one first.")
        match command:
            case c.Rematch():
                return self._rematch(session, command)
            case c.Rename():
                return [self._rename(session, command)]
            case c.RenameAll():
                return [self._rename_all(session, command)]
            case c.Keep():
                if not session.may_be_fiddling:
                    raise RefusedError("The history keeps this game anyway.")
                return [command]
        if session.abandoned:
            raise RefusedError("The game is over. Start a new one, or undo.")
        if isinstance(command, c.Amendment):
            return [_amend(session, command), *self._pending()]
        if isinstance(command, c.Join) and command.forgotten:
            return [self._add_forgotten(session, command), *self._pending()]
        if not session.is_open:
            raise RefusedError("The game is over. Start a new one, or undo.")
        match command:
            case c.Abandon():
                return [command]
            case c.Pause():
                return [Paused("paused")]
            case c.Resume(count_from):
                if not (self.log.paused or self.log.held):
                    raise RefusedError("The game is not paused.")
                return [Resumed(), *self._held_from(count_from)]
            case c.Stand() | c.ShakeAgain() | c.Skip() | c.TapIn():
                return self._in_turn(session, command)
        return [self._coming_or_going(session, command)]

    def _start(self, command: c.Start) -> list[Entry]:
        if not FEWEST <= len(command.players) <= MOST:
            raise RefusedError(f"A game takes {FEWEST} to {MOST} players, not {len(command.players)}.")
        if command.first is not None and not 1 <= command.first <= len(command.players):
            raise RefusedError(f"There is no player {command.first} to go first.")
        names, held = self._line_up(command.players), self._held_from(command.count_from)
        game = self.began((), None, command.game).game
        return [self.began([self._id_of(name) for name in names], command.first, game), *held]

    def _line_up(self, typed: Sequence[str]) -> list[str]:
        names = [self._spelt(name) if name.strip() else "" for name in typed]
        for place, name in enumerate(names):
            names[place] = name or free_name(place + 1, names)
        require_distinct(names)
        return names

    def _rematch(self, session: Session, command: c.Rematch) -> list[Entry]:
        if session.is_open:
            raise RefusedError("This game is still on. Finish or abandon it first.")
        names, loser = [session.roster.names[seat] for seat in session.at_the_table], session.position.loser
        if not FEWEST <= len(names) <= MOST:
            raise RefusedError(f"A rematch takes {FEWEST} to {MOST} players. Start a new game.")
        first = names.index(loser) + 1 if loser in names else None
        held = self._held_from(command.count_from)
        return [self.began([self._id_of(name) for name in names], first, session.game.name), *held]

    def _held_from(self, count_from: int | None) -> list[Thrown]:
        if count_from is None:
            return []
        if all(row.id != count_from for row in self.log.held):
            raise RefusedError("That throw is no longer held. Tap one that is.")
        held = (row.entry for row in self.log.held if row.id >= count_from)
        return [entry.thrown() for entry in held if isinstance(entry, Held)]

    def _pending(self) -> list[Thrown]:
        """A throw that waits on a countdown is ruled on afresh after a correction."""
        return [self.log.pending.thrown()] if self.log.pending else []

    def _in_turn(self, session: Session, command: c.Stand | c.ShakeAgain | c.Skip | c.TapIn) -> list[Entry]:
        """Playing by hand ends a pause, unless there are held throws to be decided on."""
        log = self.log
        if log.held and not (log.counting_down and isinstance(command, c.Stand | c.ShakeAgain)):
            raise RefusedError("Throws are being held. Resume the game first.")
        entry = self._turn(session, command)
        if log.pending:
            # The throw itself implies a stand, which can then be corrected like any other that was assumed.
            return [log.pending.thrown()] if isinstance(command, c.Stand) else [entry, log.pending.thrown()]
        return [Resumed(), entry] if log.paused else [entry]

    def _turn(self, session: Session, command: c.Stand | c.ShakeAgain | c.Skip | c.TapIn) -> Entry:
        state, position = session.state, session.position
        if isinstance(command, c.Stand):
            # The Stand button waits in line behind a question, as a throw does.
            if not session.question:
                state.play(actions.Stand())
            return command
        _require_no_question(session)
        if isinstance(command, c.Skip):
            state.play(actions.Skip())
            return Skipped(session.roster.seats[str(position.up)])
        if isinstance(command, c.ShakeAgain):
            if not position.can_stand:
                raise RefusedError(f"{position.up} is not taken to have stood.")
            return command
        farm = position.farm if command.kept is None else _faces(command.kept)
        if farm != position.farm:
            state = state.play(actions.Farm(farm))[0]
        thrown = _faces(command.thrown)
        state.play(actions.Foul(command.foul) if command.foul else actions.Throw(thrown))
        throw = Throw(self.t_s, unseen_dice(thrown), unseen_dice(farm), position.tossing, command.foul)
        return Thrown(throw, by_hand=True)

    def _coming_or_going(self, session: Session, command: c.Join | c.Leave | c.Seats | c.Concede) -> Entry:
        _require_no_question(session)
        if isinstance(command, c.Join):
            seat, name, after = self._newcomer(session, command)
            session.state.play(actions.Join(name, session.roster.names[after]))
            return Joined(seat, self._id_of(name), after)
        for seat in command.seats if isinstance(command, c.Seats) else (command.seat,):
            _name_in(session, seat)
        if action := session.action_for(command):
            session.state.play(action)
        return command

    def _newcomer(self, session: Session, command: c.Join) -> tuple[int, str, int]:
        """Their seat, their name, and the seat that they follow."""
        roster = session.roster
        if len(session.at_the_table) >= MOST:
            raise RefusedError(f"The table is full: a game takes {MOST} players at most.")
        new_seat = max(roster.names) + 1
        name = self._spelt(command.name) if command.name.strip() else free_name(new_seat, roster.seats)
        after = roster.seats[session.position.seats[-1]] if command.after is None else command.after
        _name_in(session, after)
        return roster.seats.get(name, new_seat), name, after

    def _add_forgotten(self, session: Session, command: c.Join) -> Joined:
        seat, name, after = self._newcomer(session, command)
        require_distinct([*session.roster.seats, name])
        if len(session.roster.starters) >= MOST:
            raise RefusedError(f"The table was full: a game takes {MOST} players at most.")
        after = after if after in session.roster.starters else session.roster.starters[-1]
        tossed = True
        if any(play.throw.tossed for play in session.plays.values()):
            # Without their toss the first flop would come before the toss was over.
            question = session.after(Joined(seat, -seat, after, forgotten=True)).question
            tossed = not (question and question.kind == "first")
        return Joined(seat, self._id_of(name), after, forgotten=True, tossed=tossed)

    def _rename(self, session: Session, command: c.Rename) -> Renamed:
        _name_in(session, command.seat)
        others = [name for seat, name in session.roster.names.items() if seat != command.seat]
        name = self._spelt(command.name) if command.name.strip() else free_name(command.seat, others)
        require_distinct([*others, name])
        return Renamed(command.seat, self._id_of(name))

    def _rename_all(self, session: Session, command: c.RenameAll) -> RenamedAll:
        if len(command.names) != len(session.roster.names):
            raise RefusedError(f"There are {len(session.roster.names)} seats. Give a name for each.")
        return RenamedAll(tuple(self._id_of(name) for name in self._line_up(command.names)))

    def _spelt(self, text: str) -> str:
        """A regular keeps their spelling, however the name is typed."""
        name = clean_name(text)
        player = find_player(name, self.regulars)
        return name if player is None else name_of(player, self.regulars) or name

    def _id_of(self, name: str) -> int:
        player = find_player(name, self.regulars)
        return self.enrol(name) if player is None else player


def _amend(session: Session, command: c.Amendment) -> Entry:
    if command.throw not in session.plays:
        raise RefusedError("That throw is not part of this game.")
    match command:
        case c.Correct(thrown=thrown, kept=kept):
            if thrown is kept is None or thrown == ():
                raise RefusedError("Say what the dice were, or that the throw didn't count.")
            _faces((thrown or ()) + (kept or ()))
            return correction(session, command)
        case c.Credit(throw, seat):
            _name_in(session, seat)
            _require_fit(session.after(command), throw, "misfit")
        case c.Count(throw) if session.shown[throw].status == "foul":
            after = session.after(command)
            _require_fit(after, throw, "misfit", "unread")
            if after.shown[throw].status == "foul":
                raise RefusedError(f"{after.shown[throw].reason} Correct the dice if they were misread.")
        case c.Missed(seat=seat, thrown=thrown):
            _name_in(session, seat)
            _faces(thrown)
            after = session.after(command)
            _require_fit(after, after.steps[-1].id, "misfit", "after_end")
    return command


def _require_fit(after: Session, throw: int, *kinds: str) -> None:
    if after.question and after.question.throw == throw and after.question.kind in kinds:
        raise RefusedError(after.question.text)


def _faces(faces: Faces) -> Faces:
    if len(faces) > MOST_DICE:
        raise RefusedError(f"That is {len(faces)} dice. The game is played with {DICE}.")
    return sorted_faces(faces)


def _name_in(session: Session, seat: int) -> str:
    if seat not in session.roster.names:
        raise RefusedError(f"Nobody is in seat {seat}.")
    return session.roster.names[seat]


def _require_no_question(session: Session) -> None:
    if session.question:
        raise RefusedError("Answer the question about the dice first.")


def _required(row: Row | None, refusal: str) -> Row:
    if row is None:
        raise RefusedError(refusal)
    return row
