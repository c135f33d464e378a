"""What the daemon finds when it opens the journal, and what is to be done about it."""

import logging
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from firmware.errors import BadInputError
from firmware.files import NewerFormatError, last_good, write_durably
from firmware.home import Home
from firmware.store import database
from firmware.store.entries import Rebuild, bodies_of, can_be_replayed, understood
from firmware.store.regulars import all_names
from firmware.table.entries import Began, Row

# What takes the place of a journal that is damaged or gone.
Takeover = Literal["copy", "afresh"]

_SINCE = {
    "copy": "Play goes on from the last good copy, which may lack the latest games",
    "afresh": "History starts afresh",
}
_LEAST_BYTES_AN_ENTRY = 16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Startup:
    """`recent` has the rows of the newest game and the one that it followed, the last written `at`.

    `mended` are garbled entries as the last good copy has them. With `ids_after`, the file cannot be read
    just now, and has no id above that.
    """

    recent: list[Row] = field(default_factory=list)
    regulars: dict[int, str | None] = field(default_factory=dict)
    last_id: int = 0
    at: float = 0.0
    exists: bool = False
    notice: str = ""
    takeover: Takeover | None = None
    mended: dict[int, bytes] = field(default_factory=dict)
    ids_after: int | None = None


def damaged(takeover: Takeover) -> str:
    return f"The record of games was damaged and is kept aside. {_SINCE[takeover]}."


def lost(takeover: Takeover) -> str:
    return f"The record of games has been deleted or lost. {_SINCE[takeover]}."


def open_journal(path: Path, rebuild: Rebuild | None) -> Startup:
    """Raises `NewerFormatError`, and nothing else."""
    if missing := database.is_missing(path):
        if not database.was_begun(Home(path.parent)):
            return Startup()
    else:
        try:
            return _read(path, rebuild)
        except NewerFormatError:
            raise
        except (BadInputError, sqlite3.Error) as error:
            log.error("%s cannot be read: %s", path, error)
            if not database.is_damage(error):
                return _out_of_reach(path)
    say = lost if missing else damaged
    try:
        return replace(_read(last_good(path), rebuild), takeover="copy", notice=say("copy"), mended={})
    except (BadInputError, sqlite3.Error) as error:
        if database.is_damage(error) or database.is_missing(last_good(path)):
            return Startup(takeover="afresh", notice=say("afresh"))
        return replace(_out_of_reach(last_good(path)), takeover="copy")


def _read(path: Path, rebuild: Rebuild | None) -> Startup:
    with closing(database.connect(path)) as db:
        (newest,) = db.execute("SELECT coalesce(max(game), 0) FROM entries").fetchone()
        games = _Games(db, last_good(path), rebuild)
        rows = games.rows(newest)
        if rows and isinstance(began := rows[0].entry, Began) and began.previous:
            rows = sorted(rows + games.rows(began.previous), key=lambda row: row.id)
        last_id, at = db.execute("SELECT id, at FROM entries ORDER BY id DESC").fetchone() or (0, 0.0)
        return Startup(rows, all_names(db), last_id, at, True, " ".join(games.notices), mended=games.mended)


class _Games:
    """Reads as much of a game as can safely be played on."""

    def __init__(self, db: sqlite3.Connection, copy: Path, rebuild: Rebuild | None) -> None:
        self.notices: list[str] = []
        self.mended: dict[int, bytes] = {}
        self._db, self._copy, self._rebuild = db, copy, rebuild

    def rows(self, game: int) -> list[Row]:
        bodies = bodies_of(self._db, game)
        rows = understood(game, bodies)
        if not game or not bodies or self._is_whole(rows, bodies):
            return rows
        copied = {id: body for id, body in self._copied(game).items() if bodies.get(id, body) != body}
        if copied and self._is_whole(mended := understood(game, bodies | copied), bodies):
            self.mended |= copied
            self.notices.append(f"Game {game} was damaged, and is mended from the last good copy.")
            return mended
        # With a throw left out, a finished game would look open, and the next game would wipe out its result.
        finished = self._db.execute("SELECT 1 FROM results WHERE game = ?", (game,)).fetchone()
        plays_on = not finished and can_be_replayed(rows, self._rebuild)
        then = "The game goes on without it: check the board" if plays_on else "That game cannot be reopened"
        self.notices.append(f"Part of the record of game {game} cannot be understood, and is kept. {then}.")
        return rows if plays_on else []

    def _is_whole(self, rows: list[Row], bodies: dict[int, bytes]) -> bool:
        return len(rows) == len(bodies) and can_be_replayed(rows, self._rebuild)

    def _copied(self, game: int) -> dict[int, bytes]:
        with suppress(BadInputError, sqlite3.Error), closing(database.connect(self._copy)) as db:
            return bodies_of(db, game)
        return {}


def _out_of_reach(path: Path) -> Startup:
    """Play goes on in memory, under ids that the file is too small to have used.

    They leave a gap, which the marker remembers for the next time.
    """
    marker, gap, size, known = Home(path.parent).journal_marker, 0, 0, Startup()
    with suppress(OSError, ValueError):
        gap = int(marker.read_bytes())
    with suppress(BadInputError, sqlite3.Error):
        known = _read(last_good(path), None)
    for file in (path, *database.companions(path)):
        with suppress(OSError):
            size += file.stat().st_size
    after = max(gap, known.last_id) + size // _LEAST_BYTES_AN_ENTRY
    with suppress(OSError):
        write_durably(marker, b"%d\n" % after)
    notice = "The record of games cannot be read just now, and is left as it is. Check its permissions."
    return Startup(regulars=known.regulars, last_id=after, exists=True, notice=notice, ids_after=after)
