"""The table: throws, commands and time go in; entries go to the journal; a snapshot comes out."""

from collections import deque
from collections.abc import Iterable, Sequence

from msgspec import structs

from firmware.table import entries as e
from firmware.table import intake
from firmware.table.commands import Command, StaffOnlyError, StaleError, Stand
from firmware.table.display import offers
from firmware.table.display.advice import advise, before_last_throw
from firmware.table.display.events import called, changes_made, events_of, name_step, name_undo
from firmware.table.display.view import Drawing, held_view
from firmware.table.interface import Games
from firmware.table.log import Log
from firmware.table.plays import faces_of
from firmware.table.record import Ending, Record, ending_of
from firmware.table.results import Result
from firmware.table.reviews import Review, changed, reviews_of
from firmware.table.session.session import Session
from firmware.table.snapshot import Advice, Choice, Countdown, Event, Hold, Shown, Snapshot
from firmware.table.validation import Validator
from firmware.table.walk_up import REMATCH_S, TOSS_S, Toss, WalkUp, toss_so_far
from firmware.throw import Context, SetAside, Throw
from rules.dice import DICE
from rules.house import House

COUNTDOWN_S = 8.0
IDLE_S = 300.0
# What may only have been somebody fiddling makes way for the next game sooner.
FIDDLING_IDLE_S = 90.0
SETTLE_S = 1.5

# The snapshot carries the events of this many entries, and each entry has this many event numbers.
_EVENT_ENTRIES = 8
_NUMBERS = 1000


class Table:
    """Every method has written its entries by the time it returns.

    `house` is for the next game. With `walk_up`, games begin with no tap. `changed` is set whenever the
    snapshot would differ. `reviews` pile up until somebody takes them.
    """

    def __init__(self, journal: Record, house: House, games: Games, *, walk_up: bool = False) -> None:
        self.house, self.walk_up, self.bar_code = house, walk_up, False
        self.changed = True
        self.reviews: deque[Review] = deque(maxlen=1000)
        self._journal, self._games = journal, games
        self._now_s: float | None = None
        self._last_entry_s = self._countdown_ends_s = 0.0
        self._rematch_until_s: float | None = None
        self._set_aside: SetAside | None = None
        self._settled = False
        self._toss: Toss | None = None
        self._events: deque[list[Event]] = deque(maxlen=_EVENT_ENTRIES)
        self._changes: tuple[str, ...] = ()
        self._context: tuple[tuple[House, bool], Context] | None = None
        # The last entries are taken one by one, so that a restart comes back with the same calls on show.
        rows = journal.recent
        began = max((place for place, row in enumerate(rows) if isinstance(row.entry, e.Began)), default=0)
        retold = max(began, len(rows) - _EVENT_ENTRIES)
        self._log = Log(rows[:retold])
        self._session: Session | None = None
        self._session = self._replayed(self._log.steps())
        for row in rows[retold:]:
            self._take(row)

    @property
    def revision(self) -> int:
        return self._journal.last_id

    @property
    def state(self) -> object:
        """The referee's own, which only its game understands. None before the first game."""
        return None if self._session is None else self._session.state.value

    def result(self) -> dict[str, object]:
        return {} if self._session is None else self._session.game.result(self._session.state.value)

    @property
    def context(self) -> Context:
        options = self.house, self.walk_up
        if self._context is None or self._context[0] != options:
            self._context = options, self._expecting()
        return self._context[1]

    def tick(self, t_s: float) -> None:
        """Time is only ever what this is told, so the wall clock cannot fire a timer."""
        if self._now_s is None:
            self._last_entry_s, self._countdown_ends_s = t_s, t_s + COUNTDOWN_S
            self.changed = True
        self._now_s, quiet_s = t_s, t_s - self._last_entry_s
        if self._set_aside and not self._settled and t_s - self._set_aside.t_s >= SETTLE_S:
            self._settled = self.changed = True
        if self._toss and quiet_s > TOSS_S:
            self._toss, self.changed = None, True
        if self._rematch_until_s is not None and t_s > self._rematch_until_s:
            self._rematch_until_s, self.changed = None, True
        if self._log.counting_down:
            if t_s >= self._countdown_ends_s:
                self.run_out_countdown()
        elif quiet_s >= FIDDLING_IDLE_S and (session := self._in_play()):
            one_idle_flop = len(session.plays) == 1 and session.may_be_fiddling
            if quiet_s >= IDLE_S or one_idle_flop:
                self._write([e.Paused("idle")])

    def run_out_countdown(self) -> None:
        if self._log.counting_down:
            self._write(self._validator().entries(Stand()))

    def hear(self, throw: Throw, *, pictured: bool = False) -> Shown:
        """A `pictured` throw's picture is to be kept under the id that the answer gives as `picture`."""
        picked_up = self._set_aside is not None and not self._set_aside.dice
        seen, table = e.Held(throw, picked_up=picked_up), self._validator()
        entries: Sequence[e.Entry] | None = None
        if session := self._in_play():
            entries = intake.in_play(table, session, seen)
        elif self._open_to_walk_up():
            entries = intake.walk_up(table, seen, rematch=self._rematch_until_s is not None)
        *earlier, last = entries or [seen]
        assert isinstance(last, e.Held | e.Thrown)
        id = self.revision + len(earlier) + 1
        self._write([*earlier, structs.replace(last, picture=id if pictured else None)])
        if self._session and id in self._session.shown:
            return self._session.shown[id]
        return held_view(self._log.held[-1], self._session, self._toss)

    def see(self, set_aside: SetAside) -> None:
        """Takes note of the dice left lying. They go down with the next throw, and may start a countdown."""
        session = self._in_play()
        if session is None:
            return
        loses = not set_aside.dice and session.stand_would_end
        # Once five dice have been thrown, whatever lies there is no longer the farm.
        if loses != self._log.counting_down and not self._log.held:
            self._write([e.CountdownBegan() if loses else e.CountdownStopped()])
        self._set_aside, self._settled, self.changed = set_aside, False, True

    def apply(self, command: Command, revision: int | None = None, *, staff: bool = True) -> None:
        """Raises `RefusedError`. A command made against another `revision` is stale.

        Only `staff` may change the result of a finished game.
        """
        if revision is not None and revision != self.revision:
            raise StaleError("The table has moved on since that tap. Look again.")
        table = self._validator()
        if not staff and self._changes_a_result(table.tried(command) or ()):
            raise StaffOnlyError("That changes a finished game. Ask the bartender for the staff PIN.")
        self._write(table.entries(command))

    def choices_for(self, throw: int) -> tuple[Choice, ...]:
        return offers.throw_choices(self._validator(), throw)

    def rename_regulars(self) -> None:
        """After the journal's names have changed."""
        before, self._session = self._session, self._replayed(self._log.steps())
        self.changed = True
        if before and self._session and before.roster.names != self._session.roster.names:
            self._changes = ()
            self._events.clear()

    def snapshot(self) -> Snapshot:
        log = self._log
        now = Snapshot(
            revision=self.revision,
            house=self.house,
            advice=self._advice(),
            countdown=Countdown(COUNTDOWN_S, self._countdown_ends_s) if log.counting_down else None,
            hold=self._hold(),
            changes=self._changes,
            undo=name_undo(log),
            redo=None if log.to_redo is None else name_step(log.to_redo),
            events=tuple(event for events in self._events for event in events),
        )
        latest = next(filter(None, reversed(self._events)), [])
        walk_up: WalkUp = (
            "off" if not self.walk_up else "toss" if self._rematch_until_s is None else "rematch"
        )
        return Drawing(self._validator(), latest, self._toss, self.bar_code, walk_up).finish(now)

    def _validator(self) -> Validator:
        journal, t_s = self._journal, self._now_s or 0.0
        return Validator(
            self._log, self._session, self._games, journal.regulars, journal.enrol, self.house, t_s
        )

    def _changes_a_result(self, entries: Sequence[e.Entry]) -> bool:
        session, entry = self._session, entries[0] if entries else None
        if session is None or not isinstance(result := self._ending(session), Result):
            return False
        if isinstance(entry, e.Undone | e.Redone):
            after = self._replayed(self._log.steps_after(entry))
        else:
            after = session.after(entry) if isinstance(entry, e.Revision) else session
        return after is not None and after.id == session.id and self._ending(after) != result

    def _write(self, entries: Iterable[e.Entry]) -> None:
        rows: list[e.Row] = []
        endings: dict[int, Ending] = {}
        for id, entry in enumerate(entries, self.revision + 1):
            before = self._session
            rows.append(e.Row(id, self._game_of(id, entry), entry))
            throws = self._log.throws[self._log.game]
            self._take(rows[-1])
            if (session := self._session) and session is not before:
                self._rematch_until_s = None if session.is_open else (self._now_s or 0.0) + REMATCH_S
                endings |= self._endings(before, session, throws)
                if before and before.id == session.id:
                    self.reviews += changed(reviews_of(before), reviews_of(session))
        self._last_entry_s = self._now_s or 0.0
        self._journal.write(rows, endings)

    def _ending(self, session: Session) -> Ending:
        return ending_of(session, self._log.throws[session.id])

    def _endings(self, before: Session | None, session: Session, throws: int) -> dict[int, Ending]:
        """Those that the step from `before`, which had had so many `throws`, has changed."""
        if before is None:
            return {}
        if before.id == session.id:
            ending = self._ending(session)
            return {session.id: ending} if ending != ending_of(before, throws) else {}
        # A finished game stays as it ended. One that was cut short and is come back to is in play again.
        endings: dict[int, Ending] = {}
        if before.is_open and (
            left := ending_of(before, throws, "replaced" if session.id > before.id else "abandoned")
        ):
            endings[before.id] = left
        if session.is_open and ending_of(session, self._log.throws[session.id], "replaced"):
            endings[session.id] = None
        return endings

    def _game_of(self, id: int, entry: e.Entry) -> int:
        if isinstance(entry, e.Redone) and self._log.to_redo:
            return self._log.to_redo.game
        return id if isinstance(entry, e.Began) else self._log.game

    def _take(self, row: e.Row) -> None:
        entry, log, before = row.entry, self._log, self._session
        moved = log.to_undo if isinstance(entry, e.Undone) else log.to_redo
        log.add(row)
        if isinstance(entry, e.Began | e.Undone | e.Redone):
            self._session = self._replayed(log.steps())
        elif before and isinstance(entry, e.Step):
            self._session = before.after(entry, row.id)
        session = self._session
        revises = isinstance(entry, e.Revision | e.Undone | e.Redone)
        self._changes = changes_made(before, session) if revises and session else ()
        tossing = isinstance(entry, e.Held) and self._open_to_walk_up()
        self._toss = toss_so_far(list(log.held), self._games, self.house) if tossing else None
        if isinstance(entry, e.Began | e.Renamed | e.RenamedAll):
            self._events.clear()
        events = self._events_of(row, before, name_step(moved) if moved else "")
        self._events.append(
            [structs.replace(event, n=n) for n, event in enumerate(events, row.id * _NUMBERS)]
        )
        if isinstance(entry, e.CountdownBegan):
            self._countdown_ends_s = (self._now_s or 0.0) + COUNTDOWN_S
        elif isinstance(entry, e.Began | e.Thrown | e.Held | e.Skipped | Stand | e.Undone | e.Redone):
            self._set_aside = None
        self._context, self.changed = None, True

    def _events_of(self, row: e.Row, before: Session | None, step: str) -> list[Event]:
        """A walk-up game's tosses are called as they are made, and not again when the flop begins it."""
        if toss := self._toss:
            rulings = (ruling for id, ruling in toss.session.rulings if id == row.id)
            return [
                called(toss.session, row.id, ruling) for ruling in rulings if ruling.kind in ("toss", "foul")
            ]
        events = events_of(row, before, self._session, step)
        if self._session and self._session.began.walk_up and isinstance(row.entry, e.Thrown):
            return [event for event in events if not row.entry.throw.tossed or event.kind == "question"]
        return events

    def _replayed(self, steps: Sequence[e.Row]) -> Session | None:
        return Session(steps, self._journal.regulars, self._games, self._session) if steps else None

    def _hold(self) -> Hold | None:
        log = self._log
        if self._session is None or not self._session.is_open:
            return "no_game" if log.held else None
        return log.paused or ("paused" if log.held and not log.counting_down else None)

    def _in_play(self) -> Session | None:
        """The game, if a throw would go to it now."""
        return self._session if self._session and self._session.is_open and not self._hold() else None

    def _open_to_walk_up(self) -> bool:
        return self.walk_up and (self._session is None or not self._session.is_open or self._hold() == "idle")

    def _advice(self) -> Advice | None:
        session, log = self._in_play(), self._log
        if session is None:
            return None
        if log.pending and log.pending.seat:
            return before_last_throw(session, log.pending.seat)
        lying = () if log.counting_down else faces_of(self._set_aside.dice) if self._set_aside else None
        return advise(session, lying, settled=self._settled)

    def _expecting(self) -> Context:
        session = self._session if self._session and self._session.is_open else None
        off_mat_counts = (session.began.house if session else self.house).off_mat == "counts"
        opening = self._open_to_walk_up() or (session is not None and session.position.tossing)
        if session is None and opening:
            return Context(opening, (), (1, DICE), off_mat_counts)
        farming = session is None or session.game.farming
        if session is None or session.question or self._hold():
            # Nobody knows whose shake it is, so no number of dice is wrong.
            return Context(opening, (), tuple(range(1, DICE + 1)), off_mat_counts, farming=farming)
        position = session.position
        counts = {position.dice_in_play - len(farm) for farm in position.farms}
        counts.add(DICE if opening else position.dice_in_play)
        return Context(opening, position.farm, tuple(sorted(counts)), off_mat_counts, farming=farming)
