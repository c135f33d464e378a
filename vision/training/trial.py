"""Scores a set of weights on the trial rigs: `python -m vision.training.trial`. It needs no torch."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

from vision import nets
from vision.errors import VisionError
from vision.reader import Reader
from vision.reading import Reading
from vision.synth.scenes import DIE_MM
from vision.training.trial_rigs import TrialRig, TrialThrow
from vision.training.workers import workers

FIRST_SEED, RIGS, _THROWS = 1000, 60, 24
OUTCOMES = ("fair, right", "fair, unsure", "false foul", "foul, named", "foul, misnamed", "foul, unsure")
WRONG = "wrong call"
_BANDS = (0.6, 0.9, 0.97, 0.999)

# Outcomes by name; and by band of confidence, its dice, their summed confidence and those read right.
Tally = Counter[str]


def outcome(throw: TrialThrow, reading: Reading) -> str:
    foul = throw.foul or ("missing" if throw.count > len(throw.poses) else None)
    if reading.verdict == "unsure":
        return "foul, unsure" if foul else "fair, unsure"
    if reading.verdict == "fair":
        right = not foul and sorted(reading.faces) == sorted(pose.face for pose in throw.poses)
        return "fair, right" if right else WRONG
    return "false foul" if not foul else "foul, named" if reading.verdict == foul else "foul, misnamed"


def tally_of(seed: int) -> Tally:
    trial, tally = TrialRig(seed), Tally()
    try:
        reader = Reader(trial.set_up().calibrated())
    except VisionError:
        return Tally(["rig refused"])
    for _ in range(_THROWS):
        throw = trial.throw()
        reader.forget()
        reading = reader.read(throw.picture, throw.count)
        tally[outcome(throw, reading)] += 1
        tops = trial.stage.view.to_px([pose.top_mm(DIE_MM) for pose in throw.poses]).tolist()
        for top, pose in zip(tops, throw.poses, strict=True) if not throw.foul else ():
            for die in (die for die in reading.dice if math.dist(top, (die.x, die.y)) < 0.4 * die.size):
                band, ppm = bisect(_BANDS, die.confidence), round(1e6 * die.confidence)
                tally.update({f"dice {band}": 1, f"ppm {band}": ppm, f"right {band}": die.face == pose.face})
    return tally


def score(weights: Path, rigs: int = RIGS, first_seed: int = FIRST_SEED) -> Iterator[str]:
    with workers(weights) as pool:
        tally = sum(pool.map(tally_of, range(first_seed, first_seed + rigs)), Tally())
    yield f"{weights}: " + "; ".join(f"{name} {tally[name]}" for name in (*OUTCOMES, WRONG, "rig refused"))
    for band, least in enumerate((0, *_BANDS)):
        if dice := tally[f"dice {band}"]:
            said, right = tally[f"ppm {band}"] / 1e6 / dice, tally[f"right {band}"] / dice
            yield f"  confidence from {least}: {dice} dice, said {said:.2%}, right {right:.2%}"


def main(weights: Path = nets.WEIGHTS, rigs: int = RIGS, first_seed: int = FIRST_SEED) -> None:
    print(*score(weights, rigs, first_seed), sep="\n")


if __name__ == "__main__":
    typer.run(main)
