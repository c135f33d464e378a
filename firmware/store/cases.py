"""A folder of labelled pictures, on which the reader can be graded: from a trial, or from corrections."""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.pictures import decode_picture
from firmware.settings import read_settings
from firmware.setup.rigs import Rigs
from firmware.store import database
from firmware.store.evidence import stored_photo
from firmware.table.plays import Play, faces_of
from firmware.table.review import camera_throws
from firmware.throw import SeenDie
from rules.dice import DICE, write_dice
from vision import Rig, VisionError
from vision.reading import Picture

_LIES = ("stacked", "cocked", "on_object", "off_mat")


@dataclass(frozen=True)
class Case:
    """What was really in a full picture. A die of no `size` was not found, so only its face is known."""

    picture: Picture
    expect: int
    verdict: str
    dice: tuple[SeenDie, ...]
    note: str = ""


def write_cases(folder: Path, calibration: Path, cases: Iterable[Case]) -> int:
    """Fills a new or empty folder, a case at a time, and returns how many there were."""
    rig, count = _load(calibration), 0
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


def export_corrected(home: Home, folder: Path) -> int:
    """The throws whose faces or foul people put right, as long as their pictures last."""
    calibration = Rigs(home.rigs).current()
    if calibration is None:
        raise BadInputError("The camera is not set up, so there are no pictures. Run `dicecup calibrate`.")
    with closing(database.connect(home.journal)) as db:
        try:
            plays = camera_throws(db, read_settings(home).evidence.throws)
        except (sqlite3.Error, ValueError) as error:
            raise database.DamagedError(home.journal, error) from None
    empty = _load(calibration.folder).empty
    return write_cases(folder, calibration.folder, _corrected(reversed(plays), home.evidence, empty))


def _corrected(plays: Iterable[Play], evidence: Path, empty: Picture) -> Iterator[Case]:
    for play in plays:
        seen, right = play.seen.throw, play.throw
        dice, read = right.kept + right.thrown, seen.kept + seen.thrown
        misread = [die.face for die in dice] != [die.face for die in read] or right.foul != seen.foul
        # "Didn't count" and "that was Bo's" say nothing about what the picture shows.
        if play.void or not misread or play.seen.picture is None:
            continue
        if (picture := _uncropped(evidence, play.seen.picture, empty)) is not None:
            # A late die cannot be seen in a still picture.
            verdict = "fair" if right.foul in (None, "late") else right.foul
            expect = DICE if verdict in ("missing", "extra") else len(dice)
            note = f"corrected at the table; read as {seen.foul or write_dice(faces_of(read)) or 'nothing'}"
            yield Case(picture, expect, verdict, dice, note)


def _uncropped(evidence: Path, picture_id: int, empty: Picture) -> Picture | None:
    """The photo laid back on the empty view, so that the calibration and the dice's positions hold."""
    if (photo := stored_photo(evidence, picture_id)) is None:
        return None
    try:
        cut = decode_picture(photo.jpeg, f"picture {picture_id}")
    except BadInputError:
        return None
    picture = empty.copy()
    place = picture[photo.top : photo.top + photo.height, photo.left : photo.left + photo.width]
    if place.shape != cut.shape:
        return None
    place[:] = cut
    return picture


def _label(case: Case) -> dict[str, object]:
    dice = [
        {
            "x": round(die.x, 1),
            "y": round(die.y, 1),
            "face": die.face,
            "state": case.verdict if die.marked and case.verdict in _LIES else "flat",
            "seen": 1.0,
        }
        for die in case.dice
        if die.size
    ]
    faces = {"faces": faces_of(case.dice)} if case.verdict == "fair" else {}
    return {"expect": case.expect, "verdict": case.verdict, **faces, "dice": dice, "note": case.note}


def _load(calibration: Path) -> Rig:
    try:
        return Rig.load(calibration)
    except VisionError as error:
        raise BadInputError(str(error)) from None


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
