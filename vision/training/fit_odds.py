"""Fits how the witnesses combine, on rendered scenes that no net was trained on."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from vision.errors import VisionError
from vision.faces.detection import Detection, Detector
from vision.faces.face_net import LOGO
from vision.faces.finder import BEST_PX, Finder
from vision.fouls.evidence import Evidence
from vision.fouls.posture import LIES
from vision.inspector import Inspector
from vision.odds import FILE, Features
from vision.reader import Reader
from vision.reading import Picture
from vision.rig import Rig
from vision.synth.scenes import DIE_MM, Scene, photographed
from vision.synth.snapshots import snapshot
from vision.training.rough_rigs import RoughRig
from vision.training.stock import kept, packed, unpacked
from vision.training.trial_rigs import SetUp, TrialThrow
from vision.training.workers import workers
from vision.view import Floats

FIRST_SEED, RIGS = 100_000, 150
_THROWS, _SNAPSHOTS = 24, 12
# The reader needs some odds in order to get as far as the evidence that the real ones are fitted on.
FIRST_GUESS = json.dumps(
    {"presence": {"bias": 0, "net": 0.7, "finder": 0.7}, "value": {"bias": 0, "net": 1}}
    | {f"{lie}, at a glance": {"bias": 0} for lie in LIES[1:]}
    | {lie: {"bias": -2, "posture_net": 0.7} for lie in LIES[1:]}
)


class Case(NamedTuple):
    question: str
    features: Features
    answer: bool


class Sitting(NamedTuple):
    """One seed's pictures, packed. `tops` are where each throw's dice show."""

    snapshots: list[Scene]
    set_up: SetUp
    throws: list[TrialThrow]
    tops: list[Floats]
    logos: list[int]


def _drawn(seed: int) -> Sitting:
    rng, rig = np.random.default_rng([seed, 0x7E58]), RoughRig(seed)
    scenes = [photographed(rng, snapshot(rng), 0.3).with_pictures(packed) for _ in range(_SNAPSHOTS)]
    set_up, throws = rig.set_up(), [rig.throw() for _ in range(_THROWS)]
    tops = [rig.stage.view.to_px([pose.top_mm(DIE_MM) for pose in throw.poses]) for throw in throws]
    throws = [replace(throw, picture=packed(throw.picture)) for throw in throws]
    return Sitting(scenes, set_up, throws, tops, list(rig.stage.look.logos))


def _from_play(empty: Picture, throws: Sequence[Picture]) -> Rig | None:
    reader = Reader()
    reader.watch(empty)
    for picture in throws:
        reader.see_thrown([(die.x, die.y) for die in reader.read(picture).dice if die.sure])
    return reader.rig


def _rig_of(set_up: SetUp, seed: int) -> Rig | None:
    """Half are calibrated, and half have seen only a throw or a few."""
    try:
        return _from_play(set_up.empty, set_up.flats[: 1 + seed % 3]) if seed % 2 else set_up.calibrated()
    except VisionError:
        # Some are too dark or too blurred for anyone to install.
        return None


def _truth(throw: TrialThrow, tops: Floats, one: Detection) -> tuple[int | None, str]:
    """Which die that is, if any, and how it lies, if that is clear and matters."""
    away, last = np.hypot(*(tops - (one.face.x, one.face.y)).T) / one.face.size, len(tops) - 1
    if throw.foul:
        # Whatever is said of the other dice, the throw is foul.
        return last, throw.foul if away[last] < 0.4 else ""
    if away[index := int(away.argmin())] > 0.4:
        return None, "flat" if away[index] > 1 else ""
    hidden = throw.hidden.get(index, 0)
    return index, "covered" if hidden > 0.2 else "" if hidden else "flat"


def _testimony(sitting: Sitting, seed: int) -> Iterator[tuple[Detection | Evidence, int | None, str]]:
    """What the witnesses said of each spot, with its true face if it is a die, and its true lie."""
    finder, detector = Finder(), Detector(at_table=False)
    # Dominoes have a check of their own, and would teach that a clean pattern counts against a die.
    for scene in (scene for scene in sitting.snapshots if scene.dice):
        picture = unpacked(scene.picture)
        for one in detector.examine(picture, finder.find(picture, BEST_PX / scene.die_px), thorough=True):
            at = one.face.x, one.face.y
            near = [die for die in scene.dice if math.dist(die.centre, at) < die.size * 0.4]
            if not near or near[0].seen > 0.75:
                yield one, near[0].face if near else None, "flat"
    if not (rig := _rig_of(sitting.set_up, seed)):
        return
    inspector = Inspector(rig, finder, Detector(at_table=True))
    for number, (throw, tops) in enumerate(zip(sitting.throws, sitting.tops, strict=True)):
        inspector.forget()
        # A table gives no count for a toss or a last die or two, and those seldom stack.
        counted = number % (12 if throw.foul == "stacked" else 4)
        for seen in inspector.inspect(unpacked(throw.picture), throw.count if counted else None)[0]:
            index, lie = _truth(throw, tops, seen.found)
            face = None if index is None else throw.poses[index].face
            yield seen, LOGO if face in sitting.logos else face, lie


def _cases(said: Detection | Evidence, face: int | None, lie: str) -> Iterator[Case]:
    one = said.found if isinstance(said, Evidence) else said
    if lie == "flat":
        yield Case("presence", one.presence_features, face is not None)
    if lie == "flat" and face and not one.has_logo:
        yield Case("value", one.value_features, face == one.face.value)
    if face and isinstance(said, Evidence):
        for asked in (asked for asked in said.possible if lie in ("flat", asked)):
            yield Case(f"{asked}, at a glance", said.signs(asked), asked == lie)
            yield Case(asked, said.features(asked), asked == lie)


def _cases_of(folder: Path, seed: int) -> list[Case]:
    heard = _testimony(kept(folder / f"sitting-{seed}.pickle", lambda: _drawn(seed)), seed)
    return [case for said, face, lie in heard if lie for case in _cases(said, face, lie)]


def logistic(cases: Sequence[Case]) -> dict[str, float]:
    """Each feature is evidence for. One that seems to count against is dropped, and the rest refitted."""
    names, answers = list(cases[0].features), [case.answer for case in cases]
    while names and len(set(answers)) > 1:
        rows = np.array([[case.features[name] for name in names] for case in cases], float)
        model = LogisticRegression(solver="newton-cholesky").fit(rows, answers)
        if model.coef_.min() > 0.005:
            weights = np.append(model.intercept_, model.coef_).round(3).tolist()
            return dict(zip(("bias", *names), weights, strict=True))
        del names[int(model.coef_.argmin())]
    return {"bias": math.log((sum(answers) + 1) / (len(answers) - sum(answers) + 1))}


def _fitted(cases: Iterable[Case]) -> str:
    by_question = defaultdict(list)
    for case in cases:
        by_question[case.question].append(case)
    odds = json.loads(FIRST_GUESS) | {question: logistic(some) for question, some in by_question.items()}
    return json.dumps(odds, indent=2) + "\n"


def fit(nets: Path, scenes: Path, seed: int, rigs: int) -> str:
    """The odds for the nets in one folder, as JSON. What it renders is kept in the other."""
    (nets / FILE).write_text(FIRST_GUESS, "utf-8")
    first = FIRST_SEED + seed * RIGS
    with workers(nets) as pool:
        return _fitted(chain.from_iterable(pool.map(partial(_cases_of, scenes), range(first, first + rigs))))
