"""Which of the journal's entries stand, after undo and redo."""

from collections import Counter, deque
from collections.abc import Iterable
from typing import Literal

from firmware.table.commands import ShakeAgain
from firmware.table.entries import (
    Began,
    CountdownBegan,
    CountdownStopped,
    Held,
    Paused,
    Redone,
    Resumed,
    Row,
    Thrown,
    Undone,
)

MOST_HELD = 24


class Log:
    """Holds this game and the one before it, so that a new game begun by mistake can be undone too."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.held: deque[Row] = deque(maxlen=MOST_HELD)
        self.paused: Literal["paused", "idle"] | None = None
        self.counting_down = False
        # By game, undone ones too.
        self.throws: Counter[int] = Counter()
        self._done: list[Row] = []
        self._undone: list[Row] = []
        for row in rows:
            self.add(row)

    @property
    def game(self) -> int:
        return self._done[-1].game if self._done else 0

    @property
    def to_undo(self) -> Row | None:
        return self._done[-1] if len(self._done) > 1 else None

    @property
    def to_redo(self) -> Row | None:
        return self._undone[-1] if self._undone else None

    @property
    def pending(self) -> Held | None:
        """The throw that counts when the countdown ends."""
        last = self.held[-1].entry if self.held and self.counting_down else None
        return last if isinstance(last, Held) and last.seat is not None else None

    def steps(self) -> list[Row]:
        """This game's, from its `Began` on."""
        game = self.game
        return [row for row in self._done if row.game == game]

    def steps_after(self, entry: Undone | Redone) -> list[Row]:
        done = self._done[:-1] if isinstance(entry, Undone) else [*self._done, self._undone[-1]]
        return [row for row in done if row.game == done[-1].game]

    def add(self, row: Row) -> None:
        entry = row.entry
        match entry:
            case Held():
                self.held.append(row)
            case Paused(why):
                self.paused = why
            case CountdownBegan() | CountdownStopped() | Resumed():
                pass
            case Undone(target):
                _move(target, self._done, self._undone)
            case Redone(target):
                _move(target, self._undone, self._done)
            case Began():
                self.throws = Counter({self.game: self.throws[self.game]})
                self._done = [*self.steps(), row]
                self._undone.clear()
            case _:
                self.throws[row.game] += isinstance(entry, Thrown)
                self._done.append(row)
                self._undone.clear()
        if isinstance(entry, Began | Resumed):
            self.paused = None
        if isinstance(entry, Began | Resumed | Thrown | ShakeAgain | CountdownStopped):
            self.held.clear()
        if not isinstance(entry, Held):
            self.counting_down = isinstance(entry, CountdownBegan)


def _move(target: int, source: list[Row], to: list[Row]) -> None:
    if source and source[-1].id == target:
        to.append(source.pop())
