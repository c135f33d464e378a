"""Runs the graders in ../shared, and fails if a figure drops below those in docs/measurements.md.

A few allow one picture more, since processors round the nets' sums differently.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
TRAINED_ON = ("damiantab", "epanemu", "rune55-byler", "rune55-cup")

NO_MISCALL = {"wrong_calls": 0, "false_fouls": 0}
PHOTOS = {"overhead": 0.988, "oblique": 1, "overhead_called": 0.95}, {"wrong_calls": 0}
RIGS = {"fair_right": 0.977, "foul_named": 0.99}, NO_MISCALL
HARD_RIGS = {"fair_right": 0.95, "foul_named": 0.94}, NO_MISCALL
GAMES = {"throws_right": 1, "losers_right": 1}, {"phantoms": 0, "delay_median_s": 0.1, "delay_max_s": 0.2}
HABITS = {"throws_right": 0.97, "losers_right": 1}, {"phantoms": 0, "wrong_calls": 0}
# The grader, its folder and its flags; then the least and the most that its figures may be. Slowest first.
GRADERS = {
    ("photos", "photos", "--except", *TRAINED_ON): PHOTOS,
    ("games", "habits"): HABITS,
    ("games", "habits", "--no-sensor"): HABITS,
    ("games", "games"): GAMES,
    ("games", "games", "--no-sensor"): GAMES,
    ("photos", "more-photos", "--except", "byler"): ({}, {"wrong_calls": 0}),
    ("rigs", "rigs"): RIGS,
    ("rigs", "rigs", "--find-mat"): RIGS,
    ("rigs", "hard-rigs"): HARD_RIGS,
    ("rigs", "hard-rigs", "--find-mat"): HARD_RIGS,
    ("games", "tavern-games"): GAMES,
    ("games", "tavern-games", "--no-sensor"): GAMES,
    ("rigs", "real-rigs/box"): (
        {"fair_right": 0.98, "foul_named": 0.8},
        {"wrong_calls": 1, "false_fouls": 0},
    ),
    ("rigs", "real-rigs/slate"): ({"fair_right": 0.98}, NO_MISCALL),
}
CLIPS = {"throw-1.mp4": [[1, 1, 2, 3, 4]], "throw-2.mp4": [[2, 2, 2, 3, 5]]}


def lines(*command):
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def graded(words):
    kind, folder, *flags = words
    (figures,) = lines(sys.executable, SHARED / "grade.py", kind, SHARED / folder, *flags)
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
        if (
            read := [rest["faces"] for rest in lines("dicecup", "read", SHARED / "clips" / name, "--json")]
        ) != faces:
            yield f"read: {name} gives {read}, not {faces}"


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        failures = [failure for failures in pool.map(graded, GRADERS) for failure in failures]
    failures += exact_answers()
    sys.exit("\n".join(failures) or None)
