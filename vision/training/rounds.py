"""The order in which the nets are trained, two at a time."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from vision import nets
from vision.faces.finder import Finder
from vision.training.loop import LEGS, Learner
from vision.training.photos import Source, load_photos
from vision.training.stock import KINDS, Stock, write_whole
from vision.training.supply import examples
from vision.training.workers import workers

# The leg that each net reaches. The first round sees only rendered scenes. Each later one uses the nets
# before it to place the dice in the photos, and to find what is taken for a die and is none.
ROUNDS = ({"faces": 4, "finder": 10}, {"faces": 10, "finder": LEGS}, {"faces": LEGS, "posture": LEGS})


@dataclass(frozen=True)
class Run:
    folder: Path
    stock: Stock
    sources: Sequence[Source]
    seed: int
    effort: float

    def _round(self, number: int) -> Path:
        return self.folder / f"round-{number + 1}"

    def finish(self) -> Path:
        """Does whatever is still to be done, and returns the folder that has the three nets."""
        with workers() as pool:
            list(pool.map(self.stock.draw, KINDS))
            for number, names in enumerate(ROUNDS):
                list(pool.map(partial(self._train, number), names))
                for name in names:
                    shutil.copy(self._round(number) / f"{name}.onnx", self.folder)
        return self.folder

    def _train(self, number: int, net: str) -> None:
        """One net's part in one round, on one core."""
        folder, earlier = self._round(number), self._round(number - 1)
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        learner = Learner(net, folder, earlier, self.seed, self.effort)
        if learner.leg < ROUNDS[number][net]:
            nets.use_weights(earlier)
            # The posture net sees only rigs' patches, so it has no use for photos or false alarms.
            photos, finder = (
                (load_photos(self.sources), Finder()) if number and net != "posture" else ([], None)
            )
            for leg in range(learner.leg, ROUNDS[number][net]):
                rng = np.random.default_rng([self.seed, len(net), leg])
                loss = learner.run_leg(examples(net, self.stock, photos, finder, rng))
                print(f"{net}, leg {leg + 1} of {LEGS}: loss {loss:.4f}", flush=True)
        write_whole(folder / f"{net}.onnx", learner.as_onnx())
