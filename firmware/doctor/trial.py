"""An accuracy trial: the reader's call on each throw, against what the technician sees."""

import math
from collections import Counter
from typing import get_args

from firmware.doctor.labelled_pictures import Case
from firmware.errors import BadInputError
from firmware.throw import SeenDie
from hw.devices import Picture
from rules import MalformedError
from rules.dice import DICE, parse_dice, write_dice
from vision import Reading
from vision.reading import Verdict

FOULS = tuple(verdict for verdict in get_args(Verdict) if verdict not in ("fair", "unsure"))
Z_95 = 1.96


def interval(hits: int, tries: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest when every try is a hit."""
    spread = Z_95 * math.sqrt(hits * (tries - hits) / tries + Z_95**2 / 4)
    low, high = ((hits + Z_95**2 / 2 + side) / (tries + Z_95**2) for side in (-spread, spread))
    return max(0.0, low), min(1.0, high)


def call_of(reading: Reading) -> str:
    faces = write_dice(reading.faces) or "no dice"
    return {"fair": faces, "unsure": f"unsure, perhaps {faces}"}.get(reading.verdict, reading.verdict)


class Trial:
    def __init__(self) -> None:
        self._outcomes: Counter[str] = Counter()

    def confirm(self, picture: Picture, reading: Reading, truth: str) -> Case:
        """`truth` is the five faces or the foul; empty if the call, or its best guess, was right."""
        verdict, faces = _understand(truth.strip().lower(), reading)
        if reading.verdict == "unsure":
            self._outcomes["unsure"] += 1
        elif (verdict, faces) == (reading.verdict, reading.faces):
            self._outcomes["right"] += 1
        else:
            self._outcomes["wrong_calls" if reading.verdict == "fair" else "wrong_fouls"] += 1
        return Case(
            picture, DICE, verdict, _dice(reading, verdict, faces), f"trial; read as {call_of(reading)}"
        )

    def result(self) -> dict[str, float]:
        if not (throws := self._outcomes.total()):
            raise BadInputError("No throw was confirmed, so there is no rate. Run the trial again.")
        counts = {key: self._outcomes[key] for key in ("right", "unsure", "wrong_calls", "wrong_fouls")}
        low, high = interval(counts["right"], throws)
        return {"throws": throws, **counts, "rate": counts["right"] / throws, "low": low, "high": high}


def _understand(truth: str, reading: Reading) -> tuple[str, tuple[int, ...]]:
    foul = "_".join(truth.replace("-", " ").split()) or reading.verdict
    if foul in FOULS:
        return foul, reading.faces
    try:
        faces = parse_dice(truth) if truth else reading.faces
    except MalformedError:
        faces = ()
    if len(faces) != DICE:
        raise BadInputError(f"Type the five faces, such as 12556, or one of: {', '.join(FOULS)}.")
    return "fair", faces


def _dice(reading: Reading, verdict: str, faces: tuple[int, ...]) -> tuple[SeenDie, ...]:
    """A face keeps its place only where the reader and the technician agree on it."""
    unplaced, placed = list(faces), []
    for die in sorted(reading.dice, key=lambda die: -die.confidence):
        if die.face in unplaced:
            unplaced.remove(die.face)
            placed.append(SeenDie(die.face, die.x, die.y, die.size, marked=die.lie == verdict))
    return (*placed, *map(SeenDie, unplaced))
