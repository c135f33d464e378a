"""A folder of labelled pictures, on which the reader can be graded: from a trial, or from corrections."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import cv2

from firmware.errors import BadInputError
from firmware.table.plays import faces_of
from firmware.throw import SeenDie
from vision import Rig, VisionError
from vision.reading import Lie, Picture


@dataclass(frozen=True)
class Case:
    """What was really in a full picture. A die of no `size` was not found, so only its face is known."""

    picture: Picture
    expect: int
    verdict: str
    dice: tuple[SeenDie, ...]
    note: str = ""


def write_cases(folder: Path, rig: Rig, calibration: Path, cases: Iterable[Case]) -> int:
    """Fills a new or empty folder, and returns the count. `rig` was loaded from `calibration`."""
    count = 0
    setup = {
        "mat_mm": rig.mat_mm,
        "die_mm": rig.die_mm,
        "camera_mm": round(rig.view.eye_mm[2]),
        "corners": [(round(x, 1), round(y, 1)) for x, y in rig.corners],
    }
    try:
        if folder.exists() and any(folder.iterdir()):
            raise BadInputError(f"{folder} is not empty. Give a new folder.")
        (folder / "throws").mkdir(parents=True)
        (folder / "setup.json").write_text(json.dumps(setup) + "\n", encoding="utf-8")
        (folder / "empty.jpg").write_bytes(_jpeg(rig.empty))
        for flat in calibration.glob("flat-*.jpg"):
            shutil.copyfile(flat, folder / flat.name)
        with (folder / "labels.jsonl").open("w", encoding="utf-8") as labels:
            for count, case in enumerate(cases, start=1):
                file = f"throws/{count:03}.jpg"
                (folder / file).write_bytes(_jpeg(case.picture))
                print(json.dumps({"file": file, **_label(case)}), file=labels, flush=True)
    except OSError as error:
        raise BadInputError(f"{folder} cannot be written: {error.strerror}. Give another folder.") from None
    return count


def _label(case: Case) -> dict[str, object]:
    dice = [
        {
            "x": round(die.x, 1),
            "y": round(die.y, 1),
            "face": die.face,
            "state": case.verdict if die.marked and case.verdict in get_args(Lie) else "flat",
            "seen": 1.0,
        }
        for die in case.dice
        if die.size
    ]
    faces = {"faces": faces_of(case.dice)} if case.verdict == "fair" else {}
    return {"expect": case.expect, "verdict": case.verdict, **faces, "dice": dice, "note": case.note}


def load_rig(calibration: Path) -> Rig:
    try:
        return Rig.load(calibration)
    except VisionError as error:
        raise BadInputError(str(error)) from None


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
