import json

import cv2
import numpy as np
import pytest

from firmware.doctor.corrected_throws import export_corrected
from firmware.engine import Engine
from firmware.errors import BadInputError
from firmware.home import Home
from firmware.setup.rigs import Rigs
from firmware.table.commands import Correct, Count, Start, Void
from firmware.throw import SeenDie, Throw
from vision import Reader, Rig
from vision.view import View

EMPTY = np.full((480, 640, 3), 60, np.uint8)
RIG = Rig(View(300, (320, 240), (0, 0, 450)), (400, 300), 16, 16, EMPTY)


def throw(engine, *faces, foul=None):
    dice = tuple(SeenDie(face, 240 + 40 * place, 200, 12) for place, face in enumerate(faces))
    return engine.hear(Throw(0, dice, foul=foul), np.full_like(EMPTY, 200)).id


def test_corrected_throws_become_a_labelled_folder(tmp_path):
    home, folder = Home(tmp_path / "home"), tmp_path / "cases"
    Rigs(home.rigs).add(RIG, "test", [EMPTY] * 3)
    with Engine(home, Reader(RIG)) as engine:
        engine.apply(Start(tuple("ABCDEFG"), first=1))
        throw(engine, 1, 2, 3, 4, 5)
        engine.apply(Correct(throw(engine, 5, 2, 3, 4, 4), thrown=(5, 2, 3, 4, 6)))
        engine.apply(Void(throw(engine, 1, 2, 3, 4, 5)))
        engine.apply(Count(throw(engine, 2, 2, 3, 4, 5, foul="cocked")))
        engine.apply(Correct(throw(engine, 2, 2, 3, 4, foul="missing"), thrown=(2, 2, 3, 4, 4)))

    assert export_corrected(home, folder) == 3

    misread, overruled, recounted = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    assert (misread["file"], misread["expect"], misread["verdict"]) == ("throws/001.jpg", 5, "fair")
    assert misread["faces"] == [2, 3, 4, 5, 6]
    assert misread["dice"][4] == {"x": 400, "y": 200, "face": 6, "state": "flat", "seen": 1}
    assert (overruled["verdict"], overruled["note"]) == ("fair", "corrected at the table; read as cocked")
    assert (recounted["faces"], recounted["dice"]) == ([2, 2, 3, 4, 4], [])
    picture = cv2.imread(str(folder / misread["file"]))
    assert (picture.shape, picture[200, 400, 0], picture[0, 0, 0]) == (EMPTY.shape, 200, 60)
    setup = json.loads((folder / "setup.json").read_text())
    assert (setup["mat_mm"], setup["camera_mm"], setup["corners"][0]) == ([400, 300], 450, [186.7, 140])
    assert sorted(path.name for path in folder.glob("*.jpg")) == [
        "empty.jpg",
        *(f"flat-{n}.jpg" for n in "123"),
    ]
    with pytest.raises(BadInputError, match="not empty"):
        export_corrected(home, folder)
