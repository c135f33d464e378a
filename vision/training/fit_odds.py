"""Fits how the witnesses combine, on scenes that no net was trained on. Nothing here needs torch."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from vision import nets
from vision.errors import VisionError
from vision.faces.detection import Detection, Detector
from vision.faces.face_net import LOGO
from vision.faces.finder import BEST_PX, Finder
from vision.fouls.lie import possible_fouls
from vision.inspector import Inspector
from vision.odds import FILE
from vision.synth.scenes import DIE_MM
from vision.synth.snapshots import snapshot
from vision.training.supply import compressed
from vision.training.trial_rigs import TrialRig
from vision.view import Floats

RIGS = 64
_THROWS, _SNAPSHOTS = 30, 40

# A question, what the witnesses said, and the true answer.
Case = tuple[str, dict[str, float], bool]


def _face_cases(one: Detection, value: int | None) -> Iterator[Case]:
    yield "presence", one.presence_features, value is not None
    if value is not None and not one.has_logo:
        yield "value", one.value_features, value == one.face.value


def _snapshot_cases(seed: int, finder: Finder, detector: Detector) -> Iterator[Case]:
    rng = np.random.default_rng([seed, 0x7E58])
    for _ in range(_SNAPSHOTS):
        scene = compressed(rng, snapshot(rng))
        if not scene.dice:
            # Dominoes have a check of their own, and would teach that a clean pattern counts against a die.
            continue
        spots = finder.find(scene.picture, BEST_PX / scene.die_px)
        for one in detector.examine(scene.picture, spots, thorough=True):
            near = [
                die for die in scene.dice if math.dist(die.centre, (one.face.x, one.face.y)) < die.size * 0.4
            ]
            if not near or near[0].seen > 0.75:
                yield from _face_cases(one, near[0].face if near else None)


def _rig_cases(seed: int, finder: Finder, detector: Detector) -> Iterator[Case]:
    trial = TrialRig(seed)
    try:
        inspector = Inspector(trial.calibrated(), finder, detector)
    except VisionError:
        # Some are too dark or too blurred for anyone to install.
        return
    for _ in range(_THROWS):
        throw = trial.throw()
        tops = trial.stage.view.to_px([pose.top_mm(DIE_MM) for pose in throw.poses])
        inspector.forget()
        for seen in inspector.inspect(throw.picture, throw.count)[0]:
            away = np.hypot(*(tops - (seen.measure.x, seen.measure.y)).T) / seen.found.face.size
            if away.min() > 0.4:
                yield from _face_cases(seen.found, None) if away.min() > 1 else ()
                continue
            index = len(tops) - 1 if throw.foul and away[-1] < 0.4 else int(away.argmin())
            foul, face = throw.foul if index == len(tops) - 1 else None, throw.poses[index].face
            if throw.foul == "stacked" and index == len(tops) - 2:
                continue
            if foul is None:
                yield from _face_cases(seen.found, LOGO if face in trial.stage.look.logos else face)
            yield from (
                (lie, seen.features(lie), lie == foul)
                for lie, _, _ in possible_fouls(seen)
                if foul in (None, lie)
            )


def cases_of(seed: int) -> list[Case]:
    finder = Finder()
    return [
        *_snapshot_cases(seed, finder, Detector(at_table=False)),
        *_rig_cases(seed, finder, Detector(at_table=True)),
    ]


def logistic(features: Sequence[dict[str, float]], answers: Sequence[bool]) -> dict[str, float]:
    """Each feature is evidence for. One that seems to count against is left out, and the rest refitted."""
    names = list(features[0])
    while True:
        weights = _newton(np.array([[1, *(one[name] for name in names)] for one in features], float), answers)
        if weights[1:].min(initial=0) >= 0:
            fitted = dict(zip(("bias", *names), weights.round(3).tolist(), strict=True))
            return dict.fromkeys(("bias", *features[0]), 0.0) | fitted
        del names[int(weights[1:].argmin())]


def _newton(rows: Floats, answers: Sequence[bool]) -> Floats:
    """Each weight is held back a little."""
    truth = np.array(answers, float)
    weights, restraint = np.zeros(rows.shape[1]), np.diag([0.01] + [0.3] * (rows.shape[1] - 1))
    for _ in range(40):
        chances = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (chances - truth) + restraint @ weights
        weights -= np.linalg.solve(rows.T * chances * (1 - chances) @ rows + restraint, slope).clip(-1, 1)
    return weights


def fit_odds(out: Path, seed: int, rigs: int, workers: int) -> Iterator[str]:
    """Runs the nets in `out`, and writes the odds beside them. Yields a line on each question."""
    by_question: dict[str, list[Case]] = defaultdict(list)
    with ProcessPoolExecutor(workers, initializer=nets.use_weights, initargs=(out,)) as pool:
        for cases in pool.map(cases_of, range(seed * rigs, (seed + 1) * rigs)):
            for case in cases:
                by_question[case[0]].append(case)
    odds = {}
    for question, cases in sorted(by_question.items()):
        _, features, answers = zip(*cases, strict=True)
        odds[question] = logistic(features, answers)
        yield f"{question}: fitted on {len(cases)} cases, {sum(answers)} of them true"
    (out / FILE).write_text(json.dumps(odds, indent=2) + "\n", "utf-8")
