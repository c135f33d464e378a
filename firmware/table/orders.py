"""Checks a command and says what it writes in the journal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import rules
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
    Resumed,
    Row,
    Skipped,
    Thrown,
    Undone,
)
from firmware.table.game import Game
from firmware.table.log import Log
from firmware.table.players import FEWEST, MOST, Regulars, find_player, free_name, name_of
from firmware.table.plays import apart_px, faces_of, unseen_dice
from firmware.throw import Throw
from rules.dice import DICE, sorted_faces, without
from rules.names import clean_name, require_distinct

# Well above five, so that a foul of too many dice can still be corrected.
MOST_DICE = 20


@dataclass(frozen=True)
class Orders:
    """The table as a command finds it. `enrol` gives a new name its id, once nothing can be refused."""

    log: Log
    game: Game | None
    regulars: Regulars
    enrol: Callable[[str], int]
    house: rules.House
    t_s: float

    def entries(self, command: c.Command) -> Sequence[Entry]:
        try:
            return self._entries(command)
        except rules.RulesError as error:
            raise RefusedError(str(error)) from None

    def _entries(self, command: c.Command) -> Sequence[Entry]:
        match command:
            case c.Start():
                return self._start(command)
            case c.Undo():
                return [Undone(_required(self.log.to_undo, "There is nothing to undo.").id)]
            case c.Redo():
                return [Redone(_required(self.log.to_redo, "There is nothing to redo.").id)]
        if self.game is None:
            raise RefusedError("No game has been started. Start one first.")
        game = self.game
        if isinstance(command, c.Rematch):
            return self._rematch(game, command)
        if isinstance(command, c.Rename):
            return [self._rename(game, command)]
        if isinstance(command, c.Amendment) and not game.abandoned:
            return [self._amend(game, command)]
        if isinstance(command, c.Amendment) or not game.is_open:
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
                return [*self._carry_on(), self._turn(game, command)]
        return [self._coming_or_going(game, command)]

    def _start(self, command: c.Start) -> list[Entry]:
        if not FEWEST <= len(command.players) <= MOST:
            raise RefusedError(f"A game takes {FEWEST} to {MOST} players, not {len(command.players)}.")
        if command.first is not None and not 1 <= command.first <= len(command.players):
            raise RefusedError(f"There is no player {command.first} to go first.")
        names = [self._spelt(name) if name.strip() else "" for name in command.players]
        for place, name in enumerate(names):
            names[place] = name or free_name(place + 1, names)
        require_distinct(names)
        held = self._held_from(command.count_from)
        return [self._began([self._id_of(name) for name in names], command.first), *held]

    def _rematch(self, game: Game, command: c.Rematch) -> list[Entry]:
        if game.is_open:
            raise RefusedError("This game is still on. Finish or abandon it first.")
        state = game.state
        names = [name for name in state.seats if name not in state.left]
        first = names.index(state.loser) + 1 if state.loser in names else None
        held = self._held_from(command.count_from)
        return [self._began([self._id_of(name) for name in names], first), *held]

    def _began(self, players: Sequence[int], first: int | None) -> Began:
        return Began(tuple(players), first, self.house, self.log.game or None)

    def _held_from(self, count_from: int | None) -> list[Thrown]:
        if count_from is None:
            return []
        if all(row.id != count_from for row in self.log.held):
            raise RefusedError("That throw is no longer held. Tap one that is.")
        held = (row.entry for row in self.log.held if row.id >= count_from)
        return [Thrown(entry.throw, entry.picture) for entry in held if isinstance(entry, Held)]

    def _carry_on(self) -> list[Entry]:
        """Playing by hand ends a pause, unless there are held throws to be decided on."""
        if self.log.held and not self.log.counting_down:
            raise RefusedError("Throws are being held. Resume the game first.")
        return [Resumed()] if self.log.paused else []

    def _turn(self, game: Game, command: c.Stand | c.ShakeAgain | c.Skip | c.TapIn) -> Entry:
        state = game.state
        if isinstance(command, c.Stand):
            # The Stand button waits in line behind a question, as a throw does.
            if not game.question:
                rules.play(state, rules.Stand())
            return command
        _require_no_question(game)
        if isinstance(command, c.Skip):
            return Skipped(game.seats[str(state.up)])
        if isinstance(command, c.ShakeAgain):
            if not state.can_stand:
                raise RefusedError(f"{state.up} is not taken to have stood.")
            return command
        farm = state.turn.farm if command.kept is None else sorted_faces(command.kept)
        if farm != state.turn.farm:
            state = rules.play(state, rules.Farm(farm))[0]
        thrown = _faces(command.thrown)
        rules.play(state, rules.Foul(command.foul) if command.foul else rules.Throw(thrown))
        tossed = state.stage == "toss"
        return Thrown(
            Throw(self.t_s, unseen_dice(thrown), unseen_dice(farm), tossed, command.foul), by_hand=True
        )

    def _coming_or_going(self, game: Game, command: c.Join | c.Leave | c.Seats | c.Concede) -> Entry:
        _require_no_question(game)
        if isinstance(command, c.Join):
            return self._join(game, command)
        for seat in command.seats if isinstance(command, c.Seats) else (command.seat,):
            _name_in(game, seat)
        if action := game.action_for(command):
            rules.play(game.state, action)
        return command

    def _join(self, game: Game, command: c.Join) -> Joined:
        state = game.state
        if len(state.seats) - len(state.left) >= MOST:
            raise RefusedError(f"The table is full: a game takes {MOST} players at most.")
        new_seat = max(game.names) + 1
        name = self._spelt(command.name) if command.name.strip() else free_name(new_seat, game.seats)
        after = game.seats[state.seats[-1]] if command.after is None else command.after
        rules.play(state, rules.Join(name, _name_in(game, after)))
        return Joined(game.seats.get(name, new_seat), self._id_of(name), after)

    def _rename(self, game: Game, command: c.Rename) -> Renamed:
        _name_in(game, command.seat)
        others = [name for seat, name in game.names.items() if seat != command.seat]
        name = self._spelt(command.name) if command.name.strip() else free_name(command.seat, others)
        require_distinct([*others, name])
        return Renamed(command.seat, self._id_of(name))

    def _amend(self, game: Game, command: c.Amendment) -> Entry:
        if command.throw not in game.plays:
            raise RefusedError("That throw is not part of this game.")
        if isinstance(command, c.Correct):
            if command.thrown is command.kept is None or command.thrown == ():
                raise RefusedError("Say what the dice were, or that the throw didn't count.")
            _faces((command.thrown or ()) + (command.kept or ()))
            return _where_it_was_thrown(game, command) or command
        if isinstance(command, c.Credit):
            _name_in(game, command.seat)
            question = Game([*self.log.steps(), Row(0, game.id, command)], self.regulars).question
            if question and question.throw == command.throw and question.kind == "misfit":
                raise RefusedError(question.text)
        return command

    def _spelt(self, text: str) -> str:
        """A regular keeps their spelling, however the name is typed."""
        name = clean_name(text)
        player = find_player(name, self.regulars)
        return name if player is None else name_of(player, self.regulars) or name

    def _id_of(self, name: str) -> int:
        player = find_player(name, self.regulars)
        return self.enrol(name) if player is None else player


def _where_it_was_thrown(game: Game, command: c.Correct) -> c.Correct | None:
    """A farmed die that was misread is put right in the shake that it came from."""
    shown = game.shown[command.throw]
    if shown.hand is None or shown.hand.shakes < 2 or len(command.kept or ()) != len(shown.kept):
        return None
    if command.thrown not in (None, tuple(die.face for die in shown.thrown)):
        return None
    changed = [
        (die, face) for die, face in zip(shown.kept, command.kept or (), strict=True) if die.face != face
    ]
    counted = [other for other in game.shown.values() if other.id < shown.id and other.hand]
    earlier = counted[1 - shown.hand.shakes :]
    if len(changed) != 1 or not without(command.kept or (), faces_of(earlier[-1].kept + earlier[-1].thrown)):
        return None
    ((wrong, face),) = changed
    alike = [
        (apart_px(die, wrong), -other.id, place)
        for other in earlier
        for place, die in enumerate(other.thrown)
        if die.face == wrong.face
    ]
    if not alike:
        return None
    _, newest_first, place = min(alike)
    faces = [die.face for die in game.shown[-newest_first].thrown]
    faces[place] = face
    return c.Correct(-newest_first, tuple(faces))


def _faces(faces: tuple[int, ...]) -> tuple[int, ...]:
    if len(faces) > MOST_DICE:
        raise RefusedError(f"That is {len(faces)} dice. The game is played with {DICE}.")
    return sorted_faces(faces)


def _name_in(game: Game, seat: int) -> str:
    if seat not in game.names:
        raise RefusedError(f"Nobody is in seat {seat}.")
    return game.names[seat]


def _require_no_question(game: Game) -> None:
    if game.question:
        raise RefusedError("Answer the question about the dice first.")


def _required(row: Row | None, refusal: str) -> Row:
    if row is None:
        raise RefusedError(refusal)
    return row
