"""What the nets are taught, and how their witnesses are combined. Nothing here needs torch."""

import json
import shutil
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import islice

import cv2
import numpy as np
import pytest

from tests.vision.throws import FACES, FIVE, FOUR
from vision import Reader, VisionError, odds
from vision.faces import face_net, finder
from vision.fouls import posture
from vision.nets import WEIGHTS, Net
from vision.synth.patches import rig_patch
from vision.synth.scenes import photographed
from vision.synth.snapshots import snapshot
from vision.synth.stage import Pose, Stage
from vision.training import manifest, stock, trial
from vision.training.examples import face_examples, finder_examples, posture_examples
from vision.training.fit_odds import FIRST_GUESS, Case, logistic
from vision.training.photos import choose_sources
from vision.training.supply import examples


@cache
def scenes():
    rng = np.random.default_rng(7)
    return [photographed(rng, draw(rng), 0) for draw in (snapshot, rig_patch) * 15]


def unseen(net):
    rng = np.random.default_rng(7)
    cut, module = {
        "finder": (finder_examples, finder),
        "faces": (face_examples, face_net),
        "posture": (posture_examples, posture),
    }[net]
    usable = [scene for scene in scenes() if net != "posture" or scene.view] * 3
    inputs, answers = zip(*(example for scene in usable for example in cut(rng, scene)), strict=True)
    return Net(net, module.OUTPUTS).run(inputs), np.array(answers)


def test_examples_follow_from_the_seed_whether_their_scenes_are_new_or_were_kept(tmp_path, monkeypatch):
    for kind, (draw, _) in stock.KINDS.items():
        monkeypatch.setitem(stock.KINDS, kind, (draw, 2))

    def drawn(seed):
        supply = examples(
            "faces", stock.Stock(tmp_path / str(seed), seed, 1), [], None, np.random.default_rng(0)
        )
        return b"".join(seen.tobytes() for seen, _ in islice(supply, 30))

    first = drawn(1)

    assert any((tmp_path / "1").iterdir())
    assert first == drawn(1) != drawn(2)


@pytest.mark.parametrize(("net", "classes"), [("faces", face_net.CLASSES), ("posture", len(posture.KINDS))])
def test_the_shipped_nets_get_examples_right_that_they_have_not_seen(net, classes):
    said, answers = unseen(net)
    assert np.mean(said[:, :classes].argmax(1) == answers[:, 0]) > 0.85


def test_outputs_that_were_only_for_training_are_left_off_so_that_any_two_nets_can_be_compared():
    # The shipped posture net has three more than the recipe's.
    assert unseen("posture")[0].shape[1] == posture.OUTPUTS


def test_the_manifest_has_the_hash_of_every_shipped_file():
    files = json.loads((WEIGHTS / manifest.FILE).read_text())
    shipped = {path.name: sha256(path.read_bytes()).hexdigest() for path in WEIGHTS.iterdir()}
    del shipped[manifest.FILE]

    assert {name: one["sha256"] for name, one in files.items()} == shipped


def test_the_three_nets_that_the_recipe_makes_are_all_that_a_reader_needs(stage, rig, tmp_path, monkeypatch):
    for name in ("finder.onnx", "faces.onnx", "posture.onnx", odds.FILE):
        shutil.copy(WEIGHTS / name, tmp_path)
    monkeypatch.setattr("vision.nets._folder", tmp_path)
    picture = stage.picture([*FOUR, stage.leaning_on(FOUR[3], 3)])

    assert Reader().read(stage.picture(FIVE)).faces == FACES
    assert Reader(rig).read(picture, 5).verdict == "cocked"


def test_every_question_has_fitted_odds_and_every_witness_in_them_counts():
    fitted, guessed = json.loads((WEIGHTS / odds.FILE).read_text()), json.loads(FIRST_GUESS)

    assert fitted.keys() == guessed.keys()
    for question, weights in fitted.items():
        assert weights != guessed[question]
        assert min(weight for name, weight in weights.items() if name != "bias") > 0


def test_a_trial_counts_each_throw_once():
    tally = trial.tally_of(trial.FIRST_SEED)

    assert sum(tally[outcome] for outcome in (*trial.OUTCOMES, trial.WRONG)) == 24
    assert min(tally["fair, right"], tally["foul, named"]) >= 6


def test_the_finder_points_where_its_examples_do():
    said, answers = unseen("finder")
    misses = (said.transpose(0, 2, 3, 1)[..., 1:3] - answers[..., 2:4])[answers[..., 0] > 0]
    assert np.median(np.hypot(*misses.T)) * finder.STRIDE_PX < 1.5


def test_every_source_of_photos_is_listed_and_only_those_named_are_trainable(tmp_path):
    labels = [
        {"file": f"{name}/1.jpg", "faces": [1], "view": "overhead"} for name in ("byler", "ours", "theirs")
    ]
    (tmp_path / "labels.jsonl").write_text("\r\n".join(map(json.dumps, labels)), "utf-8-sig")
    sources = choose_sources([tmp_path], ["ours"])
    assert {source.name: source.trainable for source in sources} == {
        "byler": True,
        "ours": True,
        "theirs": False,
    }
    with pytest.raises(VisionError, match="called mine"):
        choose_sources([tmp_path], ["mine"])
    with pytest.raises(VisionError, match=r"labels\.jsonl"):
        choose_sources([tmp_path / "elsewhere"], [])


def test_a_third_of_the_photos_are_kept_back_and_the_recipe_follows_from_the_others_alone(tmp_path):
    files = [f"byler/{number}.png" for number in range(90)]
    labels = [json.dumps({"file": file, "faces": [1], "view": "overhead"}) for file in files]
    (tmp_path / "labels.jsonl").write_text("\n".join(labels))
    (tmp_path / "byler").mkdir()
    (source,) = choose_sources([tmp_path], [])

    def recipe(level):
        # The others are not there to be read.
        for label in source.studied:
            cv2.imwrite(str(tmp_path / label.file), np.full((2, 2), level, np.uint8))
        return manifest.recipe(0, 1, [source])

    assert len(source.studied) == pytest.approx(60, abs=8)
    assert recipe(0) == recipe(0) != recipe(1)


def test_the_fit_recovers_known_odds():
    rng = np.random.default_rng(0)
    good, useless = rng.normal(0, 1, (2, 20_000))
    answers = rng.random(20_000) < 1 / (1 + np.exp(1 - 2 * good))
    fitted = logistic(
        [Case("", {"good": a, "useless": b}, c) for a, b, c in zip(good, useless, answers, strict=True)]
    )
    assert {"useless": 0} | fitted == pytest.approx({"bias": -1, "good": 2, "useless": 0}, abs=0.15)


def test_a_witness_never_counts_against_what_it_saw():
    rng = np.random.default_rng(0)
    good, perverse = rng.normal(0, 1, (2, 2000))
    answers = rng.random(2000) < 1 / (1 + np.exp(perverse - 2 * good))
    fitted = logistic(
        [Case("", {"good": a, "perverse": b}, c) for a, b, c in zip(good, perverse, answers, strict=True)]
    )
    assert "perverse" not in fitted and fitted["good"] > 0


@pytest.mark.parametrize("seed", [0, 4, 9, 20])
def test_the_close_pips_of_a_two_are_drawn_whole(seed):
    stage = Stage(seed, size=(2560, 1920))
    stage.look = replace(stage.look, body=np.ones(3), pip_colours=np.zeros((7, 3)), gloss=0, clarity=0)
    x, y = map(round, stage.to_px(0, 0, 16))
    face = stage.picture([Pose(0, 0, 2)])[y - 28 : y + 28, x - 28 : x + 28]
    radius_px = stage.look.pip_radii[2] * 8 * stage.view.px_per_mm(0, 0, 16)
    assert (face.max(2) < 140).sum() == pytest.approx(2 * np.pi * radius_px**2, rel=0.15)
