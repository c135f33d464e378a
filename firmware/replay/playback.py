"""Feeds frames to the engine with nobody at the display, and gives a line for each call."""

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from msgspec import structs

from firmware.engine import Engine
from firmware.errors import BadInputError
from firmware.replay.folder import SENSOR, VIDEO, Recording, Tap
from firmware.table.commands import RefusedError, Start
from firmware.table.snapshot import Shown
from hw.devices import Edge, Frame, Press, RecordingError
from hw.recording import RecordedCamera, RecordedSensor
from vision import Reader, VisionError

Line = dict[str, object]

RUN_OUT_S = 30.0  # Longer than any throw waits.
MOST_ANSWERS = 20


@dataclass
class Referee:
    """If it is `guessing`, each question is answered with its best guess, so that later throws count."""

    engine: Engine
    guessing: bool = True
    _frame_s: float = 0.0

    def see(self, frame: Frame, edges: Sequence[Edge] = (), presses: Sequence[Press] = ()) -> list[Line]:
        self._frame_s = frame.t_s
        return self._lines(self.engine.step(frame.t_s, frame, edges, presses))

    def wait(self, t_s: float, presses: Sequence[Press] = ()) -> list[Line]:
        return self._lines(self.engine.step(t_s, presses=presses))

    def finish(self) -> list[Line]:
        """A throw that was still waiting, and the result."""
        lines = self.wait(self._frame_s + RUN_OUT_S)
        return [*lines, {"event": "result", **self.engine.finish()}]

    def _lines(self, called: list[Shown]) -> list[Line]:
        if self.guessing and called:
            self._guess()
        return [
            {
                "event": "throw",
                "t": round(self._frame_s, 6),
                "player": shown.player,
                "kept": sorted(die.face for die in shown.kept),
                "thrown": sorted(die.face for die in shown.thrown),
                "foul": shown.foul,
                "status": shown.status,
                "reason": shown.reason,
            }
            for shown in called
        ]

    def _guess(self) -> None:
        for _ in range(MOST_ANSWERS):
            question = self.engine.snapshot.question
            if not question or not question.choices:
                return
            with suppress(RefusedError):
                self.engine.apply(question.choices[0].command)


def replay(
    recording: Recording,
    reader: Reader,
    start: Start | None,
    *,
    use_sensor: bool = True,
) -> Iterator[Line]:
    """`start` seats the players, in place of those whom the recording seats first."""
    video, edges = recording.folder / VIDEO, recording.folder / SENSOR
    taps = deque(_seated(recording, start))
    try:
        sensor = RecordedSensor(edges) if use_sensor and edges.exists() else None
        with (
            closing(RecordedCamera(video, recording.times_s)) as camera,
            Engine(None, reader, recording.house) as engine,
        ):
            referee = Referee(engine, guessing=recording.taps is None)
            while frame := camera.capture():
                presses = yield from _tap(referee, taps, frame.t_s)
                yield from referee.see(frame, sensor.edges(frame.t_s) if sensor else (), presses)
            yield from _tap(referee, taps, math.inf)
            yield from referee.finish()
    except RecordingError as error:
        raise BadInputError(error) from error
    except VisionError as error:
        raise BadInputError(f"{video}: {error}") from error


def _seated(recording: Recording, start: Start | None) -> list[Tap]:
    taps = list(recording.taps or ())
    first = next((n for n, tap in enumerate(taps) if isinstance(tap.command, Start)), None)
    if start is None and first is None:
        raise BadInputError(f"{recording.folder} does not say who played. Give --players, such as Ann,Bo.")
    if start is None:
        return taps
    with Engine(None) as trial:
        trial.apply(start)
    if first is None:
        return [Tap(-math.inf, start), *taps]
    taps[first] = structs.replace(taps[first], command=start)
    return taps


def _tap(referee: Referee, taps: deque[Tap], until_s: float) -> Generator[Line, None, list[Press]]:
    """Does what people did up to that time. Gives the presses that go with the frame there."""
    presses = []
    while taps and taps[0].t_s <= until_s:
        tap = taps.popleft()
        if tap.command:
            # With another rig or reader the game may have gone otherwise, and the command no longer fit.
            with suppress(RefusedError):
                referee.engine.apply(tap.command)
        if tap.button:
            presses.append(Press(tap.t_s, tap.button))
        if 0 <= tap.t_s < until_s:
            yield from referee.wait(tap.t_s, presses)
            presses = []
    return presses
