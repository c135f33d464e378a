"""How soon a camera fault is reported and mended: real processes and real time, on the fake picamera2."""

import json
import os
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from hw.camera import Choice, LiveCamera
from tests.proofs.waiting import wait_for

FAKE = Path(__file__).parents[1] / "hw/fake"
FAULTS = {
    "hang": {"fault": "hang"},
    "crash": {"fault": "crash"},
    "frozen": {"fault": "frozen"},
    "no_close": {"fault": "cable", "hang_in_close": True},
}


def measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        world = Path(scratch, "camera.json")

        def change(**facts):
            world.with_suffix(".new").write_text(json.dumps({"may_hang": True, **facts}))
            world.with_suffix(".new").replace(world)

        change()
        with patch.dict(os.environ, FAKE_CAMERA=str(world), PYTHONPATH=str(FAKE)):
            for name, facts in FAULTS.items():
                with closing(LiveCamera(Choice("pi"))) as camera:
                    wait_for(camera, fault=False)
                    change(**facts)
                    figures[f"{name}_reported_s"] = wait_for(camera, fault=True)[1]
                    change()
                    figures[f"{name}_mended_s"] = wait_for(camera, fault=False)[1]
    return figures


if __name__ == "__main__":
    print(json.dumps({name: round(figure, 2) for name, figure in measure().items()}))
