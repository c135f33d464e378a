"""Pictures of the last throws, cropped so that they show the mat and not the people round it."""

import logging
import queue
import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from msgspec import Struct

from firmware.files import DRAFT, write_durably
from hw.devices import Picture

# Of the mat's longer side, so that a die which rolled off is still in the picture.
MARGIN = 0.2

_QUALITY = 88
_IN_MEMORY = 6
_SWEEP_EVERY_S = 3600
_DAY_S = 86400
_NAME = re.compile(r"(\d+)_(\d+)_(\d+)_(\d+)x(\d+)\.jpg")

log = logging.getLogger(__name__)


class Crop(Struct, frozen=True):
    """The part of the camera's picture that was kept, in its pixels."""

    left: int
    top: int
    width: int
    height: int


class Photo(Crop, frozen=True):
    jpeg: bytes


def crop_for(picture: Picture, corners: Iterable[Sequence[float]] | None) -> Crop:
    height, width = picture.shape[:2]
    if corners is None:
        return Crop(0, 0, width, height)
    points = np.array(list(corners))
    margin = MARGIN * np.ptp(points, axis=0).max()
    left, top = np.clip(points.min(axis=0) - margin, 0, (width - 1, height - 1)).astype(int).tolist()
    right, bottom = (
        np.clip(points.max(axis=0) + margin, (left + 1, top + 1), (width, height)).astype(int).tolist()
    )
    return Crop(left, top, right - left, bottom - top)


def stored_photo(folder: Path, throw_id: int) -> Photo | None:
    with suppress(OSError):
        for path in folder.glob(f"{throw_id}_*.jpg"):
            if named := _NAME.fullmatch(path.name):
                left, top, width, height = map(int, named.groups()[1:])
                return Photo(left, top, width, height, path.read_bytes())
    return None


class Evidence:
    """Keeps the newest `keep` pictures for `days` days; both may be changed while it runs.

    Encoding and writing happen on a thread of its own, so that no ruling waits for them. The last few
    pictures are also held in memory: a foul shows its photo even when the card is full or `keep` is 0.
    """

    def __init__(
        self, folder: Path, keep: int = 500, days: int = 14, now: Callable[[], float] = time.time
    ) -> None:
        self.keep, self.days = keep, days
        self._folder, self._now = folder, now
        self._recent: OrderedDict[int, tuple[float, Future[Photo | None]]] = OrderedDict()
        self._stored = _oldest_first(folder)
        # Bounded, so that a stalled card holds back a few pictures and no more.
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(maxsize=_IN_MEMORY)
        self._thread = threading.Thread(target=self._work, name="evidence", daemon=True)
        self._thread.start()

    def save(self, throw_id: int, picture: Picture, corners: Iterable[Sequence[float]] | None = None) -> Crop:
        """`corners` are the mat's. Returns at once, with the part of the picture that will be kept."""
        crop = crop_for(picture, corners)
        cut = picture[crop.top : crop.top + crop.height, crop.left : crop.left + crop.width].copy()
        photo: Future[Photo | None] = Future()
        try:
            self._jobs.put_nowait(lambda: self._store(throw_id, cut, crop, photo))
        except queue.Full:
            log.warning("The card is too slow: the picture of throw %d is dropped.", throw_id)
            photo.set_result(None)
        self._recent[throw_id] = self._now(), photo
        if len(self._recent) > _IN_MEMORY:
            self._recent.popitem(last=False)
        return crop

    def load(self, throw_id: int) -> Photo | None:
        """None if there never was a picture, or it has expired."""
        if (recent := self._recent.get(throw_id)) and not self._expired(recent[0]):
            with suppress(TimeoutError):
                return recent[1].result(timeout=5)
        stored = self._stored.get(throw_id)
        return None if stored is None or self._expired(stored[0]) else stored_photo(self._folder, throw_id)

    def flush(self) -> None:
        """Waits until every picture saved so far has been dealt with."""
        self._jobs.join()

    def close(self) -> None:
        with suppress(queue.Full):
            self._jobs.put(None, timeout=5)
        self._thread.join(timeout=5)

    def _work(self) -> None:
        self._sweep()
        while True:
            try:
                job = self._jobs.get(timeout=_SWEEP_EVERY_S)
            except queue.Empty:
                self._sweep()
                continue
            if job is None:
                return
            job()
            del job  # It holds a full picture, and the next may be long in coming.
            self._sweep()
            self._jobs.task_done()

    def _store(self, throw_id: int, cut: Picture, crop: Crop, photo: Future[Photo | None]) -> None:
        jpeg = cv2.imencode(".jpg", cut, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
        photo.set_result(Photo(crop.left, crop.top, crop.width, crop.height, jpeg))
        self._drop(throw_id)
        if self.keep:
            path = self._folder / f"{throw_id}_{crop.left}_{crop.top}_{crop.width}x{crop.height}.jpg"
            try:
                write_durably(path, jpeg)
            except OSError as error:
                log.warning("The picture of throw %d was not saved: %s.", throw_id, error.strerror)
            else:
                self._stored[throw_id] = self._now(), path

    def _sweep(self) -> None:
        surplus = len(self._stored) - self.keep
        for place, (throw_id, (saved_at, _)) in enumerate(list(self._stored.items())):
            if place < surplus or self._expired(saved_at):
                self._drop(throw_id)

    def _drop(self, throw_id: int) -> None:
        if stored := self._stored.pop(throw_id, None):
            with suppress(OSError):
                stored[1].unlink()

    def _expired(self, saved_at: float) -> bool:
        return self._now() - saved_at > self.days * _DAY_S


def _oldest_first(folder: Path) -> dict[int, tuple[float, Path]]:
    """By throw, since the wall clock may have jumped between two pictures."""
    stored = {}
    with suppress(OSError):
        for path in folder.iterdir():
            if named := _NAME.fullmatch(path.name):
                stored[int(named[1])] = path.stat().st_mtime, path
            elif path.suffix == DRAFT:
                path.unlink()
    return dict(sorted(stored.items()))
