"""A calibrated read of 1640x1232, fouls included, against OpenCV's default blob detector."""

import json
import statistics
import time
from pathlib import Path

import cv2
import numpy as np

from vision import Reader, calibrate
from vision.synth.stage import Pose, Stage


def _labelled(folder):
    setup = json.loads((folder / "setup.json").read_text())
    empty, *flats = (cv2.imread(str(path)) for path in (folder / "empty.jpg", *folder.glob("flat-*.jpg")))
    labels = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    throws = ((cv2.imread(str(folder / label["file"])), label["expect"]) for label in labels)
    return calibrate(empty, flats, **{key: setup[key] for key in ("mat_mm", "die_mm", "camera_mm")}), throws


def _rendered():
    stage, rng = Stage(0, size=(1640, 1232)), np.random.default_rng(0)

    def throw():
        x, y = rng.uniform(-100, 100, 2)
        spots = ((0, 0), (24, 3), (-22, 10), (5, -25), (-3, 27))
        poses = [
            Pose(x + across, y + down, int(rng.integers(1, 7)), rng.uniform(0, 90)) for across, down in spots
        ]
        return stage.picture(poses), 5

    sizes = {"mat_mm": stage.mat_mm, "die_mm": stage.die_mm, "camera_mm": stage.camera_mm}
    return calibrate(stage.empty(), stage.flat_throws(), **sizes), (throw() for _ in range(40))


def _ms(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return (time.process_time() - began) * 1000


def measure(shared: Path | None = None) -> dict[str, float]:
    cv2.setNumThreads(1)
    folders = sorted(path.parent for path in shared.glob("rigs/*/labels.jsonl")) if shared else []
    blobs, reads, baselines = cv2.SimpleBlobDetector_create(), [], []
    for rig, throws in map(_labelled, folders) if folders else [_rendered()]:
        reader = Reader(rig)
        for picture, expect in throws:
            reads.append(_ms(reader.read, picture, expect))
            baselines.append(_ms(blobs.detect, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)))
    read, baseline = statistics.median(reads), statistics.median(baselines)
    return {"read_ms": read, "read_worst_ms": max(reads), "blobs_ms": baseline, "read_ratio": read / baseline}
