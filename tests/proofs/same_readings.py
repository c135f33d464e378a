"""Compares two outputs of `dicecup read --json`. Usage: FILE FILE"""

import json
import math
import sys
from pathlib import Path

MOST_PX, MOST_CONFIDENCE = 2.0, 0.05

here, there = ([json.loads(line) for line in Path(file).read_text().splitlines()] for file in sys.argv[1:])
assert here, "Nothing was read."
moved, changed = [0.0], [0.0]
for ours, theirs in zip(here, there, strict=True):
    assert all(ours.get(key) == theirs.get(key) for key in ("file", "t", "faces", "verdict")), (ours, theirs)
    for die in ours["dice"]:
        apart = [
            (math.hypot(die["x"] - other["x"], die["y"] - other["y"]), other) for other in theirs["dice"]
        ]
        px, twin = min(apart, key=lambda pair: pair[0])
        assert twin["face"] == die["face"], (ours, theirs)
        moved.append(px)
        changed.append(abs(twin["confidence"] - die["confidence"]))
print(f"{len(here)} readings and {len(moved) - 1} dice have the same faces and verdicts.")
print(f"Places differ by {max(moved):.1f} px at most, and confidences by {max(changed):.4f}.")
assert max(moved) <= MOST_PX and max(changed) <= MOST_CONFIDENCE
print("PASSED")
