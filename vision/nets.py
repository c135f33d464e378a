"""Runs the nets that ship in `weights/`."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.view import Floats

WEIGHTS = Path(__file__).with_name("weights")
_folder = WEIGHTS


def use_weights(folder: Path) -> None:
    """Makes this process use other weights than the shipped ones. Call it before anything is read."""
    global _folder
    _folder = folder


def weights_file(name: str) -> Path:
    return _folder / name


class Net:
    """Not for sharing between threads: cv2.dnn keeps its buffers in the net.

    Any outputs beyond the first `outputs` were for training. One that is `seldom_run` gives up a little
    speed for a fraction of the memory.
    """

    def __init__(self, name: str, outputs: int, *, seldom_run: bool = False) -> None:
        self._outputs = outputs
        self._net = cv2.dnn.readNetFromONNX(np.fromfile(weights_file(f"{name}.onnx"), np.uint8))
        self._net.enableWinograd(not seldom_run)

    def run(self, inputs: Sequence[Floats]) -> Floats:
        """One output for each input of rows, columns and channels.

        They go one at a time, since a change of batch size makes cv2.dnn lay out its buffers afresh.
        """
        outputs = []
        for one in inputs:
            self._net.setInput(np.ascontiguousarray(one.transpose(2, 0, 1)[None]))
            outputs.append(self._net.forward()[0, : self._outputs])
        return np.array(outputs)


def second_opinions(name: str, outputs: int) -> list[Net]:
    """Other nets for the same job, such as `faces-2`, if the weights have any."""
    return [Net(file.stem, outputs, seldom_run=True) for file in sorted(_folder.glob(f"{name}-*.onnx"))]


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
