import json
import sys
from pathlib import Path

import pytest

FAKE = Path(__file__).parent / "fake"


@pytest.fixture
def world(tmp_path, monkeypatch):
    """The fake picamera2, for this process and its children. Call it to change what the fake sees."""
    file, facts = tmp_path / "camera.json", {}

    def change(**changes):
        facts.update(changes)
        file.with_suffix(".new").write_text(json.dumps(facts))
        file.with_suffix(".new").replace(file)

    change()
    monkeypatch.setenv("FAKE_CAMERA", str(file))
    monkeypatch.setenv("PYTHONPATH", str(FAKE))
    monkeypatch.syspath_prepend(FAKE)
    yield change
    for name in ("picamera2", "libcamera"):
        sys.modules.pop(name, None)
