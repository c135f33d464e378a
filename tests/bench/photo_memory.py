"""The peak memory of `dicecup read` on a 48-megapixel JPEG. One with no dice is searched most finely."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

_DRAW = """
import sys, cv2
from vision.synth.stage import Stage
cv2.imwrite(sys.argv[1], cv2.resize(Stage(0).empty(), (8000, 6000)))
"""


def _peak_mb(photo):
    # In a process of its own, so that the drawing is not counted.
    subprocess.run([sys.executable, "-m", "firmware", "read", photo], check=True, stdout=subprocess.DEVNULL)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder, "large.jpg")
        subprocess.run([sys.executable, "-c", _DRAW, photo], check=True)
        measured = subprocess.run([sys.executable, __file__, photo], check=True, stdout=subprocess.PIPE)
    return {"photo_peak_mb": float(measured.stdout)}


if __name__ == "__main__":
    print(_peak_mb(sys.argv[1]))
