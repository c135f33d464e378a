"""Which views of a video show the same throw, and which of them shows it best."""

from collections import Counter
from dataclasses import dataclass

from firmware.watch.tracking.look import faces_of, twin_of
from hw.devices import Picture
from vision import Die, Reading

LOOKS = 3  # For dice that stay in doubt.
UNCOVERED_S = 3.0
SAME_PLACE = 0.4  # In widths of a die.


@dataclass(frozen=True)
class View:
    """A reading in which every die was at rest. `dice` are in pixels of the steadied small stream."""

    t_s: float
    reading: Reading
    picture: Picture
    dice: tuple[Die, ...]


class SameThrow:
    """One throw, in all the views of it: a hand may hide some dice, and one may roll on after the rest."""

    def __init__(self, view: View) -> None:
        self.best, self.began_s = view, view.t_s
        self.places = list(view.dice)
        self.cleared = False
        self._votes = Counter({view.reading.faces: 1})

    @property
    def settled(self) -> bool:
        return (
            self.best.reading.verdict != "unsure" and self._votes.total() > 1
        ) or self._votes.total() >= LOOKS

    @property
    def real(self) -> bool:
        """What looks like dice in one doubtful view is more likely a hand that holds them."""
        verdict = self.best.reading.verdict
        return verdict == "fair" or (self._votes.total() > 1 and verdict != "blocked")

    def takes(self, view: View) -> bool:
        """Whether the view shows this throw still, perhaps handled, and not another."""
        unmoved = [die for die in view.dice if twin_of(die, self.places, SAME_PLACE)]
        moved = [die for die in view.dice if die not in unmoved and die.sure]
        if self.cleared:
            # Dice that are back just where they were had only been covered.
            return bool(unmoved) and not moved
        if not unmoved:
            # Swept together they keep their faces; one or two dice may well land the same again.
            return (
                len(self.places) > 2
                and faces_of(moved or view.dice) <= faces_of(self.places)
                and len(view.dice) > 2
            )
        if len(unmoved) >= len(self.places):
            return not moved or view.t_s - self.began_s < UNCOVERED_S
        return faces_of(moved) <= faces_of(self.places) - faces_of(unmoved)

    def add(self, view: View) -> None:
        self.cleared = False
        if len(view.dice) >= len(self.places):
            self.places = list(view.dice)
        self._votes[view.reading.faces] += 1
        if view.t_s - self.began_s < UNCOVERED_S and self._merit(view) > self._merit(self.best):
            self.best = view

    def _merit(self, view: View) -> tuple[int, bool, int, int]:
        fair = view.reading.verdict == "fair"
        return sum(die.sure for die in view.dice), fair, len(view.dice), self._votes[view.reading.faces]
