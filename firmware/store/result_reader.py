"""Reads finished games. One whose stored result is garbled is refereed again from its entries, or named."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from firmware.errors import BadInputError
from firmware.store.entries import LAST_TIME, Rebuild, games_not_understood, is_time, rebuilt_result, time_of
from firmware.store.results import (
    GARBLED,
    MOVES,
    OUTCOME,
    RESULTS,
    Outcome,
    Verdict,
    outcome_of,
    read_moves,
    read_outcome,
)
from firmware.table.results import Move

V = TypeVar("V", bound=Verdict)

SELECT = f"SELECT game, ended_at, {OUTCOME} FROM {RESULTS}"


class ResultReader:
    """`garbled` says of each garbled game that was met whether it could be rebuilt."""

    def __init__(self, db: sqlite3.Connection, rebuild: Rebuild | None = None, notice: str = "") -> None:
        self.db = db
        self.garbled: dict[int, bool] = {}
        self._rebuild, self._notices = rebuild, [notice] if notice else []

    @property
    def notices(self) -> list[str]:
        of_games = [notice_of(game, rebuilt=rebuilt) for game, rebuilt in sorted(self.garbled.items())]
        return self._notices + of_games

    def check_entries(self, first: int, before: int) -> None:
        """Adds a notice for each of those games that has an entry which cannot be read."""
        for game in games_not_understood(self.db, first, before):
            self._notices.append(f"Part of the record of game {game} cannot be understood, and is kept.")

    def read(
        self, rows: Iterable[Any], decode: Callable[[bytes], V]
    ) -> Iterator[tuple[int, float, V | Outcome]]:
        """Rows of `SELECT`, as each game's number, end and outcome."""
        for game, ended_at, stored in rows:
            try:
                found: tuple[float, V | Outcome] | None = _dated(ended_at), decode(stored)
            except GARBLED:
                rebuilt = self._rebuilt(game, ended_at)
                found = rebuilt and rebuilt[:2]
            if found:
                yield game, *found

    def between(self, start: float, end: float, decode: Callable[[bytes], V]) -> list[V | Outcome]:
        # A game whose date is garbled may belong to any night.
        spans = "ended_at >= ?1 AND ended_at < ?2", "ended_at >= ?3", "ended_at < 0"
        query = " UNION ALL ".join(f"{SELECT} WHERE {span}" for span in spans)
        rows = self.db.execute(query, (start, end, LAST_TIME)).fetchall()
        return [outcome for _, ended_at, outcome in self.read(rows, decode) if start <= ended_at < end]

    def whole(self, game: int) -> tuple[float, Outcome, tuple[Move, ...]]:
        query = f"SELECT ended_at, {OUTCOME}, {MOVES} FROM {RESULTS} WHERE game = ?"
        if (row := self.db.execute(query, (game,)).fetchone()) is None:
            raise BadInputError(f"No finished game has the number {game}. Choose one from the history.")
        try:
            outcome = read_outcome(row[1])
            return _dated(row[0]), outcome, read_moves(row[2], outcome)
        except GARBLED:
            if rebuilt := self._rebuilt(game, row[0]):
                return rebuilt
        raise BadInputError(notice_of(game, rebuilt=False))

    def _rebuilt(self, game: int, ended_at: Any) -> tuple[float, Outcome, tuple[Move, ...]] | None:
        result = rebuilt_result(self.db, game, self._rebuild)
        if result and not is_time(ended_at):
            ended_at = time_of(self.db, result.ended_by)
        self.garbled[game] = result is not None and ended_at is not None
        return (ended_at, outcome_of(result), result.moves) if result and self.garbled[game] else None


def notice_of(game: int, *, rebuilt: bool) -> str:
    what = "It was worked out again from its throws" if rebuilt else "It is kept, but cannot be shown"
    return f"The stored result of game {game} is garbled. {what}."


def _dated(ended_at: float) -> float:
    if not is_time(ended_at):
        raise ValueError("its date is no date")
    return ended_at
