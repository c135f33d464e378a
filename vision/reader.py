"""A picture in, a `Reading` out: the dice and their faces and, on a rig, the fouls."""

from collections import OrderedDict
from collections.abc import Sequence

from vision.calibration.experience import Outcome
from vision.calibration.measure import Measure
from vision.faces.detection import Detector
from vision.faces.finder import Finder
from vision.faces.photo_reading import read_photo
from vision.fouls.verdict import judge, verdict
from vision.inspector import Inspector
from vision.reading import Picture, Reading
from vision.rig import Rig

_MEASURES_KEPT = 400
# On a rig only an arm makes the finder's input large, and a little time then matters less than memory.
_RIG_STRIP_PIXELS = 40_000


class Reader:
    """Reads any photo of dice or, given a rig, that rig's pictures. One reader serves one thread.

    With a rig it has a memory: it follows a mat that was moved, and learns new dice.
    """

    def __init__(self, rig: Rig | None = None) -> None:
        self._finder = Finder(_RIG_STRIP_PIXELS) if rig else Finder()
        self._detector = Detector(at_table=rig is not None)
        self._inspector = Inspector(rig, self._finder, self._detector) if rig else None
        self._tracker = self._inspector.tracker if self._inspector else None
        self._measures: OrderedDict[tuple[int, int], Measure] = OrderedDict()

    @property
    def rig(self) -> Rig | None:
        return self._tracker.rig if self._tracker else None

    @property
    def settled(self) -> bool:
        """False from a move of the mat until it is seen empty, and while dice are being learned."""
        return not (self._tracker and self._tracker.doubt)

    def learn_dice(self) -> None:
        if self._tracker:
            self._tracker.learn_dice()

    def see_empty(self, picture: Picture) -> None:
        """Shows the reader the mat at rest with no dice on it."""
        if self._tracker:
            self._tracker.see_empty(picture)

    def forget(self) -> None:
        """Goes back to the rig that it was given, so that the next picture is read as the first was."""
        if self._inspector:
            self._inspector.forget()

    def review(
        self, throw: int, places: Sequence[tuple[float, float]], foul: str | None, *, stood: bool
    ) -> None:
        """Tells it what became of a throw that it read: the `foul` that was called, and whether it `stood`.

        `places` are those of its dice whose faces were right. `throw` is any number that names it: a later
        review of the same throw replaces this one. What is learned is in `rig.experience`.
        """
        if not (tracker := self._tracker):
            return
        earlier = tracker.rig.experience.outcome_of(throw)
        known = {**self._measures, **{_place(die.x, die.y): die for die in (earlier.dice if earlier else ())}}
        dice = tuple(known[place] for x, y in places if (place := _place(x, y)) in known)
        tracker.learn(Outcome(throw, foul, stood, dice))

    def read(self, picture: Picture, expect: int | None = None, off_mat_counts: bool = False) -> Reading:
        """Without `expect`, any number of dice is fair."""
        if not self._inspector:
            return verdict(*read_photo(picture, self._finder, self._detector), expect)
        evidence, foreground = self._inspector.inspect(picture, expect)
        tracker = self._inspector.tracker
        for one in evidence if not tracker.doubt else ():
            self._measures[_place(one.measure.x, one.measure.y)] = one.measure
        while len(self._measures) > _MEASURES_KEPT:
            self._measures.popitem(last=False)
        return judge(evidence, tracker.rig, foreground, expect, tracker.doubt, off_mat_counts=off_mat_counts)


def _place(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)
