"""The table: throws, commands and time go in; entries go to the journal; a snapshot comes out."""

from collections import deque
from collections.abc import Iterable

from msgspec import structs

import rules
from firmware.table.commands import Amendment, Command, StaleError, Stand
from firmware.table.entries import (
    Began,
    CountdownBegan,
    CountdownStopped,
    Entry,
    Held,
    Joined,
    Paused,
    Redone,
    Renamed,
    Row,
    Step,
    Thrown,
    Undone,
)
from firmware.table.game import Game
from firmware.table.inference import took_all_five
from firmware.table.log import Log
from firmware.table.news import Before, changes_made, name_step, news
from firmware.table.orders import Orders
from firmware.table.plays import faces_of
from firmware.table.record import Record, Result, result_of
from firmware.table.snapshot import Countdown, Event, Hold, Shown, Snapshot
from firmware.table.view import advise, game_view, held_view
from firmware.throw import Context, SetAside, Throw
from rules.dice import DICE, Faces

COUNTDOWN_S = 8.0
IDLE_S = 300.0
SETTLE_S = 1.5

# The snapshot carries the events of this many entries, and each entry has this many event numbers.
_NEWS_ENTRIES = 8
_NUMBERS = 1000


class Table:
    """Every method has written its entries by the time it returns.

    `house` is for the next game. `changed` is set whenever the snapshot would differ.
    """

    def __init__(self, journal: Record, house: rules.House) -> None:
        self.house = house
        self.changed = True
        self._journal = journal
        self._now_s: float | None = None
        self._last_entry_s = 0.0
        self._countdown_ends_s = 0.0
        self._set_aside: SetAside | None = None
        self._settled = False
        self._news: deque[list[Event]] = deque(maxlen=_NEWS_ENTRIES)
        self._changes: tuple[str, ...] = ()
        self._context: Context | None = None
        # The last entries are taken one by one, so that a restart comes back with the same calls on show.
        rows = journal.recent
        began = max((place for place, row in enumerate(rows) if isinstance(row.entry, Began)), default=0)
        retold = max(began, len(rows) - _NEWS_ENTRIES)
        self._log = Log(rows[:retold])
        self._game = self._refereed()
        for row in rows[retold:]:
            self._take(row)

    @property
    def revision(self) -> int:
        return self._journal.last_id

    @property
    def state(self) -> rules.State | None:
        return None if self._game is None else self._game.state

    @property
    def context(self) -> Context:
        if self._context is None:
            self._context = self._expecting()
        return self._context

    def tick(self, t_s: float) -> None:
        """Time is only ever what this is told, so the wall clock cannot fire a timer."""
        if self._now_s is None:
            self._last_entry_s, self._countdown_ends_s = t_s, t_s + COUNTDOWN_S
            self.changed = True
        self._now_s = t_s
        if self._set_aside and not self._settled and t_s - self._set_aside.t_s >= SETTLE_S:
            self._settled = self.changed = True
        if self._log.counting_down:
            if t_s >= self._countdown_ends_s:
                self.run_out_countdown()
        elif t_s - self._last_entry_s >= IDLE_S and self._in_play():
            self._write([Paused("idle")])

    def run_out_countdown(self) -> None:
        if self._log.counting_down:
            self._write([Stand()])

    def hear(self, throw: Throw, *, pictured: bool = False) -> Shown:
        """A `pictured` throw's picture is to be kept under the id that the answer gives as `picture`."""
        game = self._in_play()
        loses = game is not None and _can_lose_by_standing(game) and took_all_five(game.state, throw)
        entries: list[Entry] = [CountdownBegan()] if loses and not self._log.counting_down else []
        id = self.revision + len(entries) + 1
        picture = id if pictured else None
        if game is None or loses:
            self._write([*entries, Held(throw, picture)])
            return held_view(self._log.held[-1])
        self._write([Thrown(throw, picture, refused=game.would_refuse(throw))])
        return game.shown[id]

    def see(self, set_aside: SetAside) -> None:
        """Takes note of the dice left lying. They decide nothing, but for starting a countdown."""
        game = self._in_play()
        if game is None:
            return
        loses = not set_aside.dice and _can_lose_by_standing(game)
        # Once five dice have been thrown, whatever lies there is no longer the farm.
        if loses != self._log.counting_down and not self._log.held:
            self._write([CountdownBegan() if loses else CountdownStopped()])
        self._set_aside, self._settled, self.changed = set_aside, False, True

    def apply(self, command: Command, revision: int | None = None) -> None:
        """Raises `RefusedError`. A command made against another `revision` is stale."""
        if revision is not None and revision != self.revision:
            raise StaleError("The table has moved on since that tap. Look again.")
        journal = self._journal
        orders = Orders(
            self._log, self._game, journal.regulars, journal.enrol, self.house, self._now_s or 0.0
        )
        self._write(orders.entries(command))

    def rename_regulars(self) -> None:
        """After the journal's names have changed."""
        game = self._refereed()
        if game and self._game and game.names != self._game.names:
            self._game, self._changes, self.changed = game, (), True
            self._news.clear()

    def snapshot(self) -> Snapshot:
        log, game = self._log, self._game
        return structs.replace(
            Snapshot(house=self.house) if game is None else game_view(game),
            revision=self.revision,
            advice=advise(game, self._lying(), settled=self._settled) if game and self._in_play() else None,
            countdown=Countdown(COUNTDOWN_S, self._countdown_ends_s) if log.counting_down else None,
            hold=self._hold(),
            held=tuple(map(held_view, log.held)),
            changes=self._changes,
            undo=None if log.to_undo is None else name_step(log.to_undo),
            redo=None if log.to_redo is None else name_step(log.to_redo),
            events=tuple(event for events in self._news for event in events),
        )

    def _write(self, entries: Iterable[Entry]) -> None:
        rows: list[Row] = []
        results: dict[int, Result | None] = {}
        for id, entry in enumerate(entries, self.revision + 1):
            was_over = self._game is not None and self._game.state.loser is not None
            game_before = self._log.game
            rows.append(Row(id, self._game_of(id, entry), entry))
            self._take(rows[-1])
            game = self._game
            if game and game.id == game_before and isinstance(entry, Step | Undone | Redone):
                result = result_of(game)
                if result or was_over:
                    results[game.id] = result
        self._last_entry_s = self._now_s or 0.0
        self._journal.write(rows, results)

    def _game_of(self, id: int, entry: Entry) -> int:
        if isinstance(entry, Redone) and self._log.to_redo:
            return self._log.to_redo.game
        return id if isinstance(entry, Began) else self._log.game

    def _take(self, row: Row) -> None:
        entry, log, before = row.entry, self._log, Before.of(self._game)
        moved = log.to_undo if isinstance(entry, Undone) else log.to_redo
        log.add(row)
        revises = isinstance(entry, Amendment | Undone | Redone)
        if revises or isinstance(entry, Began | Joined | Renamed):
            self._game = self._refereed()
        elif self._game and isinstance(entry, Step):
            self._game.take(row)
        self._changes = changes_made(before, self._game) if revises and self._game else ()
        if isinstance(entry, Began):
            self._news.clear()
        events = news(row, before, self._game, name_step(moved) if moved else "", self._changes)
        self._news.append([structs.replace(event, n=n) for n, event in enumerate(events, row.id * _NUMBERS)])
        if isinstance(entry, CountdownBegan):
            self._countdown_ends_s = (self._now_s or 0.0) + COUNTDOWN_S
        elif isinstance(entry, Began | Thrown | Stand | Undone | Redone):
            self._set_aside = None
        self._context, self.changed = None, True

    def _refereed(self) -> Game | None:
        steps = self._log.steps()
        return Game(steps, self._journal.regulars) if steps else None

    def _hold(self) -> Hold | None:
        log = self._log
        if self._game is None or not self._game.is_open:
            return "no_game" if log.held else None
        return log.paused or ("paused" if log.held and not log.counting_down else None)

    def _in_play(self) -> Game | None:
        """The game, if a throw would go to it now."""
        return self._game if self._game and self._game.is_open and not self._hold() else None

    def _lying(self) -> Faces | None:
        if self._log.counting_down:
            return ()
        return None if self._set_aside is None else faces_of(self._set_aside.dice)

    def _expecting(self) -> Context:
        game = self._game if self._game and self._game.is_open else None
        off_mat_counts = (game.state.house if game else self.house).off_mat == "counts"
        opening = game is not None and game.state.stage == "toss"
        if game is None or game.question or self._hold():
            # Nobody knows whose shake it is, so no number of dice is wrong.
            return Context(opening, (), tuple(range(1, DICE + 1)), off_mat_counts)
        counts = {1} if opening else {DICE - len(farm) for farm in game.state.legal_farms}
        return Context(opening, game.state.turn.farm, tuple(sorted(counts | {DICE})), off_mat_counts)


def _can_lose_by_standing(game: Game) -> bool:
    return not game.question and game.stand_would_end
