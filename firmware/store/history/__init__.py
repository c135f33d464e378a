"""Past games, standings, regulars and the report, for the display and the command line."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, timedelta

from firmware.errors import BadInputError
from firmware.files import NewerFormatError, last_good
from firmware.home import Home
from firmware.settings import Settings
from firmware.store import chips, database, integrity, regulars
from firmware.store.entries import PAST_THE_LAST, Rebuild
from firmware.store.history import changes, ledger, report, spreadsheet, standings
from firmware.store.history.games import Game, GameReader, Page
from firmware.store.history.ledger import ChipLine
from firmware.store.history.nights import night_of
from firmware.store.result_reader import ResultReader
from firmware.table.interface import Games

MAX_PAGE = 500
YEARS = range(1971, 3000)


class History:
    """Each call opens the journal for itself, so any thread or process may call, while the daemon plays.

    `rebuild` referees a game whose result is garbled, and `games` has their titles. `notices` gathers
    all that could not be read.
    """

    def __init__(
        self, home: Home, settings: Settings, rebuild: Rebuild | None = None, games: Games | None = None
    ) -> None:
        self.notices: list[str] = []
        self._home, self._bar, self._rebuild = home, settings.bar, rebuild
        self._titles = {name: game.title for name, game in (games or {}).items()}

    def games(self, before: int | None = None, limit: int = 20) -> Page:
        with self._journal() as reader:
            return self._games(reader).page(before, _page_size(limit))

    def game(self, game: int) -> Game:
        with self._journal() as reader:
            return self._games(reader).game(game)

    def transcript(self, game: int) -> str:
        with self._journal() as reader:
            return self._games(reader).transcript(game)

    def csv(self) -> Iterator[str]:
        """In chunks, holding nothing open between them."""
        header, last = spreadsheet.header(), 0
        while True:
            with self._journal() as reader:
                text, last = spreadsheet.chunk(reader, last, self._bar.zone)
            if not header + text:
                return
            yield header + text
            header = ""

    def tonight(self, now: float | None = None) -> date:
        return night_of(time.time() if now is None else now, self._bar.zone)

    def report(self, first: date | None = None, last: date | None = None) -> report.Report:
        """Of the nights from `first` to `last`. One date alone is that night, and none is last night."""
        first = first or last or self.tonight() - timedelta(1)
        last = last or first
        if last < first:
            raise BadInputError(f"The last night, {last}, is before the first, {first}. Swap them.")
        if first.year not in YEARS or last.year not in YEARS:
            raise BadInputError(f"A report covers the years {YEARS[0]} to {YEARS[-1]}. Check the dates.")
        with self._journal() as reader:
            return report.report(reader, first, last, self._bar.zone, self._titles)

    def night(self, now: float | None = None) -> standings.Standings:
        with self._journal() as reader:
            return standings.for_night(reader, self.tonight(now), self._bar.zone)

    def all_time(self, limit: int = 50, offset: int = 0, search: str = "") -> standings.Standings:
        with self._journal() as reader:
            return standings.for_regulars(reader.db, search, max(offset, 0), _page_size(limit))

    def regulars_page(self, limit: int = 50, offset: int = 0, search: str = "") -> regulars.Page:
        with self._journal() as reader:
            return regulars.page(reader.db, search, max(offset, 0), _page_size(limit))

    def ledger(self, player: int | None = None, before: int | None = None, limit: int = 50) -> list[ChipLine]:
        """Newest first, of the lines `before` that one."""
        before = PAST_THE_LAST if before is None else before
        with self._journal() as reader:
            return ledger.of_player(reader.db, player, before, _page_size(limit), self._bar.zone)

    def latest_changes(self, limit: int = 50) -> list[changes.Change]:
        with self._journal() as reader:
            return changes.latest(reader.db, _page_size(limit), self._bar.zone)

    def regular_called(self, name: str) -> int:
        with self._journal() as reader:
            player = regulars.called(reader.db, name)
        if player is None:
            raise BadInputError(f"No regular is called {name!r}. See `dicecup history regulars`.")
        return player

    def rename(self, player: int, name: str) -> None:
        with self._writing() as db:
            name = regulars.checked_name(player, name, regulars.all_names(db))
            regulars.set_name(db, player, name, time.time())

    def forget(self, player: int) -> None:
        """Their games stay, as those of a guest."""
        with self._writing() as db:
            regulars.require_regular(player, regulars.all_names(db))
            regulars.set_name(db, player, None, time.time())

    def set_chips(self, player: int, count: int, why: str = "") -> None:
        """Takes the new count, not a step, so that a request sent twice does no harm."""
        if not self._bar.drink_chips:
            raise BadInputError("Drink chips are off. The owner can turn them on in the settings.")
        with self._writing() as db:
            regulars.require_regular(player, regulars.all_names(db))
            chips.set_balance(db, player, count, why, time.time())

    def repair(self) -> dict[int, bool]:
        """Says of each game with a garbled result whether it is now whole."""
        with self._writing() as db:
            return integrity.repair(db, self._rebuild)

    def _games(self, reader: ResultReader) -> GameReader:
        return GameReader(reader, self._bar.zone, self._titles)

    @contextmanager
    def _journal(self) -> Iterator[ResultReader]:
        db, notice = self._connect_or_fall_back()
        with self._explaining(), closing(db):
            db.execute("BEGIN")
            reader = ResultReader(db, self._rebuild, notice)
            yield reader
        self.notices += [notice for notice in reader.notices if notice not in self.notices]

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explaining(), closing(self._connect(write=True)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()
            database.empty_log(db)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            raise BadInputError("That number is too large. Choose one from the history.") from None
        except sqlite3.Error as error:
            raise BadInputError(
                f"{self._home.journal} cannot be used: {error}. Run `dicecup doctor`."
            ) from None

    def _connect_or_fall_back(self) -> tuple[sqlite3.Connection, str]:
        try:
            return self._connect(write=False), ""
        except NewerFormatError:
            raise
        except BadInputError as error:
            with suppress(BadInputError):
                copy = database.connect(last_good(self._home.journal))
                return copy, f"This is from the last good copy, so the latest games may be missing. {error}"
            raise

    def _connect(self, *, write: bool) -> sqlite3.Connection:
        if not database.is_missing(self._home.journal):
            return database.connect(self._home.journal, write=write)
        database.require_not_lost(self._home)
        # Nothing has been played yet, and looking must not make a file.
        return database.open_to_write(None, wait_s=0)


def _page_size(limit: int) -> int:
    return min(max(limit, 1), MAX_PAGE)
