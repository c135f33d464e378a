import json
import subprocess
import sys

import pytest

GAME = "players: Zoë, Bo\nfirst: Zoë\n1-1-1-1-1\n1-2-3-4-5\nstand\n2-3-4-5-6\n"
RESULT = {
    "turns": [
        {"player": "Zoë", "hand": "five aces", "shakes": 1},
        {"player": "Zoë", "hand": "25", "shakes": 1},
        {"player": "Bo", "hand": "nuts", "shakes": 1},
    ],
    "out": [],
    "horses": ["Bo", "Bo"],
    "buys": [
        {"buyer": "Zoë", "for": "bar", "why": "five aces"},
        {"buyer": "Bo", "for": "players", "why": "lost"},
    ],
    "loser": "Bo",
}


def dicecup(*words, python=()):
    command = [sys.executable, *python, "-m", "firmware", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_bad_files_are_reported_in_their_place_and_the_rest_scored(tmp_path):
    contents = {
        "illegal.txt": GAME.replace("stand", "keep 2-3").encode(),
        "notepad.txt": GAME.replace("\n", "\r\n").encode("utf-8-sig"),
        "ansi.txt": GAME.encode("cp1252"),
        "huge.txt": b"\n" * 1_000_001,
    }
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    files = [str(tmp_path / name) for name in (*contents, "absent.txt", "")]

    done = dicecup("score", *files, "--json")

    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [line.pop("file") for line in lines]) == (2, files)
    assert lines.pop(1) == RESULT | {"game": "bar-dice"}
    causes = [
        "illegal.txt: line 5: A farm holds",
        "line 1: It is not UTF-8",
        "over 1 MB",
        "No such",
        "cannot be read",
    ]
    for cause, line, complaint in zip(causes, lines, done.stderr.splitlines(), strict=True):
        assert cause in line["error"]
        assert cause in complaint


def test_score_speaks_plainly_and_loads_nothing_heavy(tmp_path):
    (tmp_path / "game.txt").write_text(GAME, encoding="utf-8")
    done = dicecup("score", tmp_path / "game.txt", python=["-X", "importtime"])
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "  Bo loses.")
    assert "Zoë: five aces in one" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "rules" in loaded
    assert not loaded & {"cv2", "numpy", "aiohttp"}


@pytest.mark.parametrize(
    ("words", "win", "best"),
    [
        ("1-1-2-3-4", 0.677443, [1, 1]),
        # One die to throw: an ace or a six draws level, and anything else loses.
        ("1 1 6 6 2 --shake 2 --farmed 116 --beat 56", 1 / 6, [1, 1, 6, 6]),
        ("23456 --beat nuts --house ace_needed=no --house farm=free", 1, "stand"),
        ("23456 --beat nuts --pace 2", 1 - 3125 / 7776 / 2, []),
    ],
)
def test_odds(words, win, best):
    done = dicecup("odds", *words.split(), "--json")
    assert json.loads(done.stdout) == {"win": pytest.approx(win, abs=5e-7), "best": best}


def test_an_impossible_position_is_bad_input():
    done = dicecup("odds", "11234", "--beat", "99", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("dicecup: '99' is not a hand.")


def test_odds_in_another_game():
    # Last, with one shake left: of 36 throws of the cargo, 15 beat 7. Six tie, and the play-off is uneven.
    words = "65433 --game ship --shake 2 --beat 7 --json"
    found = json.loads(dicecup("odds", *words.split()).stdout)
    assert found["best"] == [4, 5, 6]
    assert 18 / 36 < found["win"] < 19 / 36
