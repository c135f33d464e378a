"""What a table has learned from play: the dice that stood, and the fouls that people overruled."""

from typing import Final

from msgspec import Struct

from vision.calibration.measure import Measure

THROWS_KEPT = 200
_JUDGED: Final = {"cocked": "cocked dice", "stacked": "stacked dice", "on_object": "dice on objects"}
_LEAST_THROWS, _RECENT_THROWS = 20, 60
_LEAST_OVERRULED, _OVERRULED_SHARE = 5, 0.6
_TOO_OFTEN = 0.25


class Outcome(Struct, frozen=True, array_like=True):
    """One throw: the foul that was called, if any, and whether it stood all the same."""

    throw: int
    foul: str | None
    stood: bool
    dice: tuple[Measure, ...] = ()


class Experience(Struct, frozen=True):
    """`silenced` are the fouls that are no longer called."""

    outcomes: tuple[Outcome, ...] = ()
    silenced: tuple[str, ...] = ()

    @property
    def flat_dice(self) -> list[Measure]:
        return [die for outcome in self.outcomes if outcome.stood for die in outcome.dice]

    def outcome_of(self, throw: int) -> Outcome | None:
        return next((outcome for outcome in self.outcomes if outcome.throw == throw), None)

    def including(self, outcome: Outcome) -> "Experience":
        """A later word on the same throw replaces the earlier one."""
        outcomes = (*(old for old in self.outcomes if old.throw != outcome.throw), outcome)[-THROWS_KEPT:]
        learned = Experience(outcomes)
        return Experience(
            outcomes, tuple(foul for foul in _JUDGED if foul in self.silenced or learned._fails(foul))
        )

    def _calls(self, foul: str) -> list[Outcome]:
        recent = self.outcomes[-_RECENT_THROWS:] if len(self.outcomes) >= _LEAST_THROWS else ()
        return [outcome for outcome in recent if outcome.foul == foul]

    def _fails(self, foul: str) -> bool:
        calls = self._calls(foul)
        return sum(call.stood for call in calls) >= max(_LEAST_OVERRULED, _OVERRULED_SHARE * len(calls))

    @property
    def notice(self) -> str:
        """What people should be told, if anything."""
        if self.silenced:
            kinds = " or ".join(_JUDGED[foul] for foul in self.silenced)
            return f"The table was overruled too often, so it no longer calls {kinds}. Calibrate it again."
        throws = min(len(self.outcomes), _RECENT_THROWS)
        for foul, kind in _JUDGED.items():
            if (calls := len(self._calls(foul))) > _TOO_OFTEN * throws:
                return (
                    f"The table called {kind} in {calls} of {throws} throws. If wrongly, calibrate it again."
                )
        return ""
