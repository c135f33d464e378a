"""Takes a rig's picture as far as the evidence on each die."""

from vision.calibration.tracker import Tracker
from vision.faces.detection import SURELY_A_DIE, Detector
from vision.faces.finder import Finder
from vision.faces.rig_search import Search
from vision.foreground import Foreground
from vision.fouls.evidence import Evidence, EvidenceGatherer
from vision.reading import Picture
from vision.rig import Rig


class Inspector:
    def __init__(self, rig: Rig, finder: Finder, detector: Detector) -> None:
        self.tracker, self._search, self._gatherer = (
            Tracker(rig),
            Search(finder, detector),
            EvidenceGatherer(),
        )

    def forget(self) -> None:
        self.tracker.forget()
        self._search.forget()

    def inspect(self, picture: Picture, expect: int | None) -> tuple[list[Evidence], Foreground]:
        tracker = self.tracker
        tracker.follow_mat(picture)
        rig, foreground = tracker.rig, tracker.backdrop.compare(picture)
        dice = self._search.find_dice(picture, rig, foreground, expect)
        die_mm = tracker.follow_dice(
            picture, [(one, die) for one, die in dice if one.presence > SURELY_A_DIE]
        )
        return self._gatherer.gather(picture, rig, foreground, dice, die_mm, expect), foreground
