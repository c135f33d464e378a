"""The processes that training and its trials run in."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2

from vision import nets


def _start(weights: Path) -> None:
    cv2.setNumThreads(1)
    nets.use_weights(weights)


def workers(weights: Path = nets.WEIGHTS) -> ProcessPoolExecutor:
    """One for each core, reading with those weights. They are not forked, since a GPU's driver cannot be."""
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start, initargs=(weights,))
