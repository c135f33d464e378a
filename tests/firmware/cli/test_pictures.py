"""`dicecup read` and `dicecup calibrate`, on files as people really have them."""

import json
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from firmware.cli.main import main
from firmware.errors import BadInputError
from firmware.pictures import load_picture
from tests.vision.throws import FACES, FIVE, FOUR
from vision.synth.stage import Pose, Stage

STAGE = Stage(1)
SIZES = ("--mat-mm", "400 X 300", "--die-mm", 16, "--camera-mm", 450)


@pytest.fixture
def dicecup(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["dicecup", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return (
            ended.value.code,
            [json.loads(line) for line in out.splitlines()] if "--json" in words else out,
            err,
        )

    return run


@pytest.fixture(scope="module")
def photo():
    return Image.fromarray(STAGE.picture(FIVE)[250:750, 400:1000, ::-1])


def test_grey_deep_transparent_turned_and_oddly_named_pictures_read_alike(dicecup, photo, tmp_path):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    deep = np.asarray(photo).astype(np.uint16) * 257
    photo.save(tmp_path / "Zoë's [throw] 🎲.JPG")
    photo.convert("L").save(tmp_path / "grey.png")
    photo.convert("RGBA").save(tmp_path / "clear.png")
    photo.save(tmp_path / "really a png.jpg", "PNG")
    photo.rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=sideways)
    cv2.imwrite(str(tmp_path / "deep.png"), deep[..., ::-1])
    cv2.imwrite(str(tmp_path / "deep grey.png"), deep[..., 1])
    status, lines, _ = dicecup("read", *tmp_path.iterdir(), "--json")
    assert status == 0
    assert [tuple(line["faces"]) for line in lines] == [FACES] * 7
    assert np.ptp([(line["dice"][0]["x"], line["dice"][0]["y"]) for line in lines], axis=0).max() < 3


def test_bad_files_are_named_in_their_place_and_the_rest_are_read(dicecup, photo, tmp_path):
    photo.save(good := tmp_path / "good.jpg")
    bad = {"empty.jpg": b"", "cut.jpg": good.read_bytes()[:9000], "words.png": b"dice", "words.mp4": b"dice"}
    for name, contents in bad.items():
        (tmp_path / name).write_bytes(contents)
    files = [*(tmp_path / name for name in (*bad, "absent.jpg")), tmp_path, good]
    status, lines, complaints = dicecup("read", *files, "--json")
    assert status == 2
    assert [line["file"] for line in lines] == list(map(str, files))
    assert all(line["file"] in line["error"] and line["error"] in complaints for line in lines[:-1])
    assert "cut off" in lines[1]["error"]
    assert tuple(lines[-1]["faces"]) == FACES


@pytest.mark.parametrize("side", [12_000, 30_000])
def test_a_huge_picture_is_refused_on_its_header_alone(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT"))
    with pytest.raises(BadInputError, match=r"huge\.png.*megapixels"):
        load_picture(tmp_path / "huge.png")


def test_annotating_into_the_pictures_own_folder_keeps_the_original(dicecup, photo, tmp_path):
    photo.save(original := tmp_path / "throw.jpg")
    before = original.read_bytes()
    assert dicecup("read", original, "--annotate", tmp_path)[:2] == (0, f"{original}: 1-2-4-5-6, fair.\n")
    assert original.read_bytes() == before
    assert Image.open(tmp_path / "throw-2.jpg").size == photo.size


def test_a_calibrated_rig_calls_fouls_under_the_house_rule(dicecup, photo, tmp_path):
    pictures = {"empty": [], "flat": FIVE, "off": [*FOUR, Pose(222, 0, 6)]}
    empty, flat, off = (tmp_path / f"{name}.jpg" for name in pictures)
    for path, poses in zip((empty, flat, off), pictures.values(), strict=True):
        cv2.imwrite(str(path), STAGE.picture(poses))
    assert dicecup("calibrate", flat, "--empty", empty, *SIZES, "--out", tmp_path / "rig")[0] == 0
    read = ("read", "--rig", tmp_path / "rig", "--expect", 5, "--json")
    assert dicecup(*read, off)[1][0]["verdict"] == "off_mat"
    assert dicecup(*read, off, "--house", "off_mat=counts")[1][0]["verdict"] == "fair"
    photo.save(other := tmp_path / "other camera.jpg")
    assert "calibrated at 1280x960" in dicecup(*read, other)[1][0]["error"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("calibrate", "a.jpg", *SIZES), "also give --empty, --out"),
        (("calibrate", "a.jpg", "--mat-mm", "big"), "like 400x300"),
        (("calibrate", "a.jpg", "--corners", "1,2,3"), "not 8 numbers"),
        (("read", "a.jpg", "--rig", "nowhere"), "dicecup calibrate"),
    ],
)
def test_bad_usage_names_the_cure(dicecup, words, cause):
    status, _, complaint = dicecup(*words)
    assert (status, cause in complaint) == (2, True)
