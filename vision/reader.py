"""A picture in, a `Reading` out: the dice and their faces and, on a rig, the fouls."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from vision.calibration.experience import Outcome
from vision.calibration.from_play import first_rig, with_mat
from vision.calibration.measure import Measure
from vision.faces.detection import Detector
from vision.faces.finder import Finder
from vision.faces.logo import pattern_of
from vision.faces.photo_reading import read_photo
from vision.faces.photo_search import find_dice
from vision.fouls.verdict import judge, verdict
from vision.inspector import Inspector
from vision.reading import Picture, Reading
from vision.rig import Rig

Places = Sequence[tuple[float, float]]

_MEASURES_KEPT = 400
_LEAST_DICE = 4  # Until it has seen so many lie flat, a table calls no foul.


class Reader:
    """Reads any photo of dice or, given a rig, that rig's pictures. One reader serves one thread at a time.

    With a rig it has a memory: it follows a mat that was moved, and learns new dice. After `watch`, it
    makes a rig of its own from the dice that are thrown.
    """

    def __init__(self, rig: Rig | None = None) -> None:
        self._given = self._inspector = self._inspecting(rig) if rig else None
        self._new_view: Picture | None = None
        self._on_trial: Inspector | None = None
        self._measures: OrderedDict[tuple[int, int], tuple[Measure, bytes]] = OrderedDict()

    @cached_property
    def _for_photos(self) -> Detector:
        return Detector(at_table=False)

    @cached_property
    def _for_tables(self) -> Detector:
        return Detector(at_table=True)

    @cached_property
    def _finder(self) -> Finder:
        return Finder()

    def _inspecting(self, rig: Rig) -> Inspector:
        return Inspector(rig, self._finder, self._for_tables)

    @property
    def rig(self) -> Rig | None:
        """That of the last view in which it has seen dice thrown, or else the one that it was given."""
        return self._inspector.tracker.rig if self._inspector else None

    @property
    def settled(self) -> bool:
        """False from a move of the mat until it is seen empty, and while dice are being learned."""
        return not (self._inspector and self._inspector.tracker.doubt)

    def watch(self, picture: Picture | None) -> None:
        """The camera is fixed, and now shows this view. None if that is its rig's view after all."""
        self._new_view, self._on_trial = picture, None
        if picture is not None and self._inspector and self._inspector.tracker.finds_mat(picture):
            self._new_view = None

    def learn_dice(self) -> None:
        if self._inspector:
            self._inspector.tracker.learn_dice()

    def see_empty(self, picture: Picture) -> None:
        """Shows the reader the table at rest with no dice on it."""
        if self._new_view is not None:
            self._new_view = picture
        elif self._inspector:
            self._inspector.tracker.see_empty(picture)

    def see_thrown(self, places: Places) -> None:
        """The dice that it has read at these places were thrown, and lie flat."""
        if self._on_trial:
            self._inspector, self._on_trial, self._new_view = self._on_trial, None, None
        if self._inspector and self._new_view is None:
            known = (self._measures.get(_place(x, y)) for x, y in places)
            self._inspector.tracker.learn_flat([die for die in known if die])

    def forget(self) -> None:
        """Goes back to the rig that it was given, so that the next picture is read as the first was."""
        self._inspector, self._new_view, self._on_trial = self._given, None, None
        if self._inspector:
            self._inspector.forget()

    def review(self, throw: int, places: Places, foul: str | None, *, stood: bool) -> None:
        """Tells it what became of a throw that it read: the `foul` that was called, and whether it `stood`.

        `places` are those of its dice whose faces were right. `throw` is any number that names it: a later
        review of the same throw replaces this one. What is learned is in `rig.experience`.
        """
        if not self._inspector:
            return
        tracker = self._inspector.tracker
        earlier = tracker.rig.experience.outcome_of(throw)
        known = {place: die for place, (die, _) in self._measures.items()}
        known |= {_place(die.x, die.y): die for die in (earlier.dice if earlier else ())}
        dice = tuple(known[place] for x, y in places if (place := _place(x, y)) in known)
        # A rig from play has these among its own, and measures them again as its geometry changes.
        tracker.learn(Outcome(throw, foul, stood, () if tracker.rig.from_play else dice))

    def read(self, picture: Picture, expect: int | None = None, off_mat_counts: bool = False) -> Reading:
        """Without `expect`, any number of dice is fair."""
        inspector, new_view = self._inspector, self._new_view
        if not inspector or new_view is not None:
            found = find_dice(picture, self._finder, self._for_photos, in_play=new_view is not None)
            inspector = None if new_view is None else self._on_trial_of(first_rig(picture, new_view, found))
            if not inspector:
                return verdict(*read_photo(picture, found), expect)
        evidence, foreground = inspector.inspect(picture, expect)
        rig, doubt = inspector.tracker.rig, inspector.tracker.doubt
        for one in evidence if not doubt else ():
            logo = pattern_of(picture, one.found.face) if one.found.strange_logo else b""
            self._measures[_place(one.measure.x, one.measure.y)] = one.measure, logo
        while len(self._measures) > _MEASURES_KEPT:
            self._measures.popitem(last=False)
        if rig.from_play and len(rig.flats) < _LEAST_DICE:
            doubt = "the table has seen too few dice to be sure"
        reading = judge(evidence, rig, foreground, expect, doubt, off_mat_counts=off_mat_counts)
        if (
            rig.from_play
            and reading.verdict in ("off_mat", "on_object")
            and with_mat(rig, picture) is not rig
        ):
            return judge(
                evidence, rig, foreground, expect, "the mat has moved", off_mat_counts=off_mat_counts
            )
        return reading

    def _on_trial_of(self, rig: Rig | None) -> Inspector | None:
        """What looks like dice may be none, so the rig is on trial until they are known to be thrown."""
        if rig:
            self._on_trial = self._inspecting(replace(rig, camera=self.rig.camera) if self.rig else rig)
        return self._on_trial if rig else None


def _place(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)
