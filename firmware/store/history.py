"""Past games, standings and regulars, for the display and the command line."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.settings import Settings
from firmware.store import database, past, regulars, spreadsheet, standings

MAX_PAGE = 500


class History:
    """Each call opens the journal for itself, so any thread or process may call, while the daemon plays."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self._path, self._bar = home.journal, settings.bar

    def games(self, before: int | None = None, limit: int = 20) -> past.Page:
        with self._journal() as db:
            return past.page(db, before, _page_size(limit), self._bar.zone)

    def game(self, game: int) -> past.Game:
        with self._journal() as db:
            return past.whole_game(db, game, self._bar.zone)

    def transcript(self, game: int) -> str:
        with self._journal() as db:
            return past.transcript(db, game)

    def csv(self) -> Iterator[str]:
        """In chunks, holding nothing open between them."""
        text, last = spreadsheet.header(), 0
        while text:
            yield text
            with self._journal() as db:
                text, last = spreadsheet.chunk(db, last, self._bar.zone)

    def night(self, now: float | None = None) -> standings.Standings:
        night = standings.night_of(time.time() if now is None else now, self._bar.zone)
        with self._journal() as db:
            return standings.for_night(db, night, self._bar.zone)

    def all_time(self, limit: int = 50) -> standings.Standings:
        with self._journal() as db:
            return standings.for_regulars(db, _page_size(limit))

    def regulars(self, limit: int = 100) -> list[regulars.Regular]:
        """The most recently seen first."""
        with self._journal() as db:
            return regulars.recent(db, _page_size(limit))

    def regular_called(self, name: str) -> int:
        with self._journal() as db:
            player = regulars.called(db, name)
        if player is None:
            raise BadInputError(f"No regular is called {name!r}. See `dicecup history standings --all`.")
        return player

    def rename(self, player: int, name: str) -> None:
        with self._journal(write=True) as db:
            regulars.rename(db, player, name)

    def forget(self, player: int) -> None:
        """Their games stay, as those of a guest."""
        with self._journal(write=True) as db:
            regulars.forget(db, player)

    def set_chips(self, player: int, chips: int) -> None:
        """Takes the new count, not a step, so that a double tap does no harm."""
        if not self._bar.drink_chips:
            raise BadInputError("Drink chips are off. The owner can turn them on in the settings.")
        with self._journal(write=True) as db:
            regulars.set_chips(db, player, chips)

    @contextmanager
    def _journal(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect(write)) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.commit()
                if write:
                    # Clears old names out of the write-ahead log. Waiting for readers would hold up play.
                    db.executescript("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE);")
        except OverflowError:
            raise BadInputError("That number is too large. Choose one from the history.") from None
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise BadInputError(f"{self._path} cannot be used: {error}. Run `dicecup doctor`.") from None

    def _connect(self, write: bool) -> sqlite3.Connection:
        if self._path.exists():
            return database.connect(self._path, write=write)
        # Nothing has been played yet, and looking must not make a file.
        return database.open_to_write(None, wait_s=0)


def _page_size(limit: int) -> int:
    return min(max(limit, 1), MAX_PAGE)
