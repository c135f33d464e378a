"""`manifest.json`, beside the weights, says how each file was made and gives its hash."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from vision.training.photos import Source

FILE = "manifest.json"


def recipe(seed: int, effort: float, sources: Sequence[Source]) -> dict[str, object]:
    """All that a run follows from, but for the code."""
    photos = {}
    for source in sorted((one for one in sources if one.trainable), key=lambda one: one.name):
        digest = sha256()
        for label in source.studied:
            digest.update(repr(label).encode() + (source.folder / label.file).read_bytes())
        photos[source.name] = {"photos": len(source.studied), "sha256": digest.hexdigest()}
    return {"recipe": "make train", "seed": seed, "effort": effort, "photos": photos}


def record(folder: Path, made: Mapping[str, object], names: Sequence[str]) -> None:
    files = {name: {**made, "sha256": sha256((folder / name).read_bytes()).hexdigest()} for name in names}
    (folder / FILE).write_text(json.dumps(files, indent=2) + "\n", "utf-8")
