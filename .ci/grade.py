"""Runs the graders in ../shared, and fails if a figure drops below those in docs/measurements.md.

A few allow one picture more, since processors round the nets' sums differently.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vision.training.photos import kept_back

SHARED = Path(__file__).resolve().parents[2] / "shared"
TRAINED_ON = ("damiantab", "epanemu", "rune55-byler", "rune55-cup")

NO_MISCALL = {"wrong_calls": 0, "false_fouls": 0}
PHOTOS = {"overhead": 0.99, "oblique": 1, "overhead_called": 0.95}, {"wrong_calls": 0}
MORE_PHOTOS = {"overhead": 0.77, "oblique": 0.6}, {"wrong_calls": 0}
RIGS = {"fair_right": 0.99, "foul_named": 0.99}, NO_MISCALL
HARD_RIGS = {"fair_right": 0.95, "foul_named": 0.97}, NO_MISCALL
NO_MISHAP = {"phantoms": 0, "wrong_calls": 0, "lost": 0}
ALL_RIGHT = {"throws_right": 1, "losers_right": 1}, NO_MISHAP
GAMES = ALL_RIGHT[0], NO_MISHAP | {"delay_median_s": 0.1, "delay_max_s": 0.2}
HABITS = {"throws_right": 0.97, "losers_right": 1}, NO_MISHAP
KEPT_BACK = "kept back"
UNAIDED = "--no-calibration", "--no-sensor"
# The grader, its folder and its flags; then the least and the most that its figures may be. Slowest first.
# In place of a flag, the name of a trouble has the game disturbed first, and KEPT_BACK grades that third.
GRADERS = {
    ("photos", "photos", "--except", *TRAINED_ON): PHOTOS,
    ("games", "habits"): HABITS,
    ("games", "habits", "--no-sensor"): HABITS,
    ("games", "habits", *UNAIDED): HABITS,
    ("games", "games"): GAMES,
    ("games", "games", "--no-sensor"): GAMES,
    ("games", "games", *UNAIDED): GAMES,
    ("games", "anywhere"): ALL_RIGHT,
    ("games", "anywhere/real-tray", "sway"): ALL_RIGHT,
    ("games", "anywhere/real-tray", "freeze"): ALL_RIGHT,
    ("games", "anywhere/real-tray", "shadow"): ALL_RIGHT,
    ("games", "anywhere/real-tray", "slow"): ALL_RIGHT,
    ("photos", "more-photos", "--except", "byler"): MORE_PHOTOS,
    ("rigs", "rigs"): RIGS,
    ("rigs", "rigs", "--find-mat"): RIGS,
    ("rigs", "hard-rigs"): HARD_RIGS,
    ("rigs", "hard-rigs", "--find-mat"): HARD_RIGS,
    ("games", "tavern-games"): GAMES,
    ("games", "tavern-games", "--no-sensor"): GAMES,
    ("games", "tavern-games", *UNAIDED): GAMES,
    ("rigs", "real-rigs/box"): (
        {"fair_right": 0.98, "foul_named": 0.8},
        {"wrong_calls": 1, "false_fouls": 0},
    ),
    ("photos", "photos", KEPT_BACK, "--except", *TRAINED_ON): PHOTOS,
    ("rigs", "real-rigs/box", KEPT_BACK): ({"fair_right": 0.98}, {"wrong_calls": 1, "false_fouls": 0}),
    ("rigs", "real-rigs/slate", KEPT_BACK): ({"fair_right": 0.98}, NO_MISCALL),
    ("rigs", "real-rigs/slate"): ({"fair_right": 0.98}, NO_MISCALL),
}
CLIPS = {
    "clips/throw-1.mp4": [[1, 1, 2, 3, 4]],
    "clips/throw-2.mp4": [[2, 2, 2, 3, 5]],
    "misses/printed-spots.mp4": [[5]],
}
ROUGH_SIZES = "--mat-mm", "250x400", "--die-mm", 16, "--camera-mm", 550


def run(*command):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def lines(*command):
    return [json.loads(line) for line in run(*command).splitlines()]


def part_kept_back(folder, scratch, source):
    part = shutil.copytree(
        folder, scratch / folder.name, copy_function=lambda old, new: Path(new).symlink_to(old)
    )
    (part / "labels.jsonl").unlink()
    labels = (folder / "labels.jsonl").read_text().splitlines(keepends=True)
    (part / "labels.jsonl").write_text(
        "".join(one for one in labels if kept_back(source + json.loads(one)["file"]))
    )
    return part


def graded(words):
    kind, name, *flags = words
    with tempfile.TemporaryDirectory() as scratch:
        folder = SHARED / name
        if KEPT_BACK in flags:
            flags.remove(KEPT_BACK)
            folder = part_kept_back(folder, Path(scratch), "" if kind == "photos" else f"{folder.name}/")
        elif flags and not flags[0].startswith("--"):
            run(sys.executable, SHARED / "disturb.py", folder, scratch, flags.pop())
            folder = scratch
        (figures,) = lines(sys.executable, SHARED / "grade.py", kind, folder, *flags)
    print(*words, json.dumps(figures), flush=True)
    least, most = GRADERS[words]
    short = [key for key in least if figures[key] < least[key]]
    short += [key for key in most if figures[key] is None or figures[key] > most[key]]
    return [f"{' '.join(words)}: {key} is {figures[key]}, against {(least | most)[key]}" for key in short]


def exact_answers():
    for folder in (SHARED / "transcripts", SHARED / "tavern-games/examples"):
        games = map(json.loads, (folder / "expected.jsonl").read_text().splitlines())
        expected = {game.pop("file"): game for game in games}
        scored = lines("dicecup", "score", *(folder / name for name in expected), "--json")
        for (name, game), result in zip(expected.items(), scored, strict=True):
            if any(result[key] != game[key] for key in game):
                yield f"score: {name} differs"
    for name, faces in CLIPS.items():
        if (read := [rest["faces"] for rest in lines("dicecup", "read", SHARED / name, "--json")]) != faces:
            yield f"read: {name} gives {read}, not {faces}"


def real_calibrations():
    """A calibration that is refused ends the run."""
    refused, stacked = SHARED / "misses/calibrate-refused", SHARED / "misses/false-stacked"
    with tempfile.TemporaryDirectory() as rig:
        rest = *ROUGH_SIZES, "--out", rig
        run("dicecup", "calibrate", *sorted(refused.glob("f*.jpg")), "--empty", refused / "e2.jpg", *rest)
        run("dicecup", "calibrate", stacked / "f2.jpg", "--empty", stacked / "empty.jpg", *rest)
        (read,) = lines("dicecup", "read", stacked / "f3.jpg", "--rig", rig, "--json")
    if (read["faces"], read["verdict"]) != ([2, 2, 2, 3, 5], "fair"):
        yield f"read: false-stacked gives {read['faces']}, {read['verdict']}"


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        failures = [failure for failures in pool.map(graded, GRADERS) for failure in failures]
    failures += [*exact_answers(), *real_calibrations()]
    sys.exit("\n".join(failures) or None)
