"""What the nets are taught. Nothing here needs torch."""

from dataclasses import replace

import numpy as np
import pytest

from vision import finder, lies
from vision.nets import Net
from vision.synth.patches import rig_patch
from vision.synth.snapshots import snapshot
from vision.synth.stage import Pose, Stage
from vision.training import lessons, shards
from vision.training.stock import draw_scenes

COUNTS = {"snapshot": 3, "rig": 2}


def packed(draw, count):
    rng = np.random.default_rng(7)
    return rng, [shards.pack(rng, draw(rng)) for _ in range(count)]


def test_scenes_follow_from_the_seed_and_are_not_drawn_twice(tmp_path):
    def drawn(folder, seed):
        (tmp_path / folder).mkdir(exist_ok=True)
        return [shard.read_bytes() for shard in draw_scenes(tmp_path / folder, None, seed, COUNTS)]

    first = drawn("one", 1)
    assert drawn("same", 1) == first != drawn("other", 2)
    assert drawn("one", 2) == first


@pytest.mark.parametrize(
    ("net", "draw", "lessons_of", "classes"),
    [("faces", snapshot, lessons.face_lessons, 7), ("lies", rig_patch, lessons.lie_lessons, len(lies.KINDS))],
)
def test_the_shipped_nets_pass_lessons_they_have_not_seen(net, draw, lessons_of, classes):
    rng, scenes = packed(draw, 40)
    inputs, answers = zip(*(lesson for scene in scenes for lesson in lessons_of(rng, scene)), strict=True)
    said = Net(net).run(inputs)[:, :classes].argmax(1)
    assert np.mean(said == np.array(answers)[:, 0]) > 0.85


def test_the_finder_points_where_its_lessons_do():
    rng, scenes = packed(snapshot, 30)
    misses = []
    for tile, answers in (lesson for scene in scenes for lesson in lessons.finder_lessons(rng, scene)):
        said, faces_here = Net("finder").run([tile])[0].transpose(1, 2, 0), answers[..., 0] > 0
        misses += np.hypot(*(said[faces_here, 1:3] - answers[faces_here, 2:4]).T).tolist()
    assert np.median(misses) * finder.STRIDE_PX < 1.5


@pytest.mark.parametrize("seed", [0, 4, 9, 20])
def test_the_close_pips_of_a_two_are_drawn_whole(seed):
    stage = Stage(seed, size=(2560, 1920))
    stage.look = replace(stage.look, body=np.ones(3), pip_colours=np.zeros((7, 3)), gloss=0, clarity=0)
    x, y = map(round, stage.to_px(0, 0, 16))
    face = stage.picture([Pose(0, 0, 2)])[y - 28 : y + 28, x - 28 : x + 28]
    radius_px = stage.look.pip_radii[2] * 8 * stage.view.px_per_mm(0, 0, 16)
    assert (face.max(2) < 140).sum() == pytest.approx(2 * np.pi * radius_px**2, rel=0.15)
