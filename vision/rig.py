"""A calibration, and how it is stored: `rig.json` beside a picture of the empty mat."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median

import cv2
import msgspec
import numpy as np

from vision.errors import NewerRigError, VisionError
from vision.reading import Picture
from vision.survey import Rim, corners_px
from vision.view import Floats, View

FORMAT = 1
MOVED_MM = 1.5


class _Stamp(msgspec.Struct):
    format: int


class _Stored(_Stamp):
    view: View
    mat_mm: tuple[float, float]
    die_mm: float
    face_mm: float
    camera: dict[str, str | int | float]
    empty: str
    spans_mm: dict[int, float] = {}


@dataclass(frozen=True, eq=False)
class Rig:
    """`face_mm` and `spans_mm` are how the bar's dice measure (see `gauge`); `camera` is the driver's."""

    view: View
    mat_mm: tuple[float, float]
    die_mm: float
    face_mm: float
    empty: Picture
    camera: dict[str, str | int | float] = field(default_factory=dict)
    spans_mm: dict[int, float] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int]:
        return self.empty.shape[1], self.empty.shape[0]

    @cached_property
    def corners(self) -> tuple[tuple[float, float], ...]:
        return tuple((x, y) for x, y in corners_px(self.view, self.mat_mm).tolist())

    @cached_property
    def die_px(self) -> float:
        return self.die_mm * self.view.px_per_mm(0, 0, self.die_mm)

    @cached_property
    def _rim(self) -> tuple[Rim, Floats]:
        rim = Rim(self.view, self.mat_mm)
        return rim, rim.offsets_mm(self.empty)

    def drift_mm(self, picture: Picture) -> float:
        """How far the mat's edges are from where they were, up to 7 mm, which means they are not there."""
        self.require_size(picture)
        rim, before = self._rim
        drifts = np.nan_to_num(abs(rim.offsets_mm(picture) - before), nan=7.0).reshape(4, -1)
        shown = ~np.isnan(before).reshape(4, -1)
        sides = sorted(
            median(side[seen].tolist()) if seen.sum() > 3 else 0
            for side, seen in zip(drifts, shown, strict=True)
        )
        # An arm can hide one side; any real move shifts two.
        return sides[-2]

    def require_size(self, picture: Picture) -> None:
        if picture.shape[:2] != self.empty.shape[:2]:
            raise VisionError(
                f"The picture is {picture.shape[1]}x{picture.shape[0]}, but the rig was calibrated at "
                f"{self.size[0]}x{self.size[1]}. Use the same camera mode, or calibrate again."
            )

    def save(self, folder: Path) -> None:
        """A power cut leaves the old calibration or the new: the picture is named after its contents."""
        picture = cv2.imencode(".jpg", self.empty, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
        stored = _Stored(
            FORMAT,
            self.view,
            self.mat_mm,
            self.die_mm,
            self.face_mm,
            self.camera,
            _name(picture),
            self.spans_mm,
        )
        earlier = None
        try:
            earlier = _read(folder).empty
        except NewerRigError:
            raise
        except VisionError:
            folder.mkdir(parents=True, exist_ok=True)
        _write(folder / stored.empty, picture)
        _write(folder / "rig.json", msgspec.json.format(msgspec.json.encode(stored, enc_hook=float)))
        if earlier not in (None, stored.empty):
            (folder / Path(str(earlier)).name).unlink(missing_ok=True)

    @classmethod
    def load(cls, folder: Path) -> "Rig":
        stored = _read(folder)
        path = folder / stored.empty
        if not path.is_file() or _name(picture := path.read_bytes()) != stored.empty:
            raise VisionError(f"{path}: the picture of the empty mat is missing or damaged. Calibrate again.")
        empty = np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR), np.uint8)
        return cls(
            stored.view, stored.mat_mm, stored.die_mm, stored.face_mm, empty, stored.camera, stored.spans_mm
        )


def _name(picture: bytes) -> str:
    return f"empty-{hashlib.sha256(picture).hexdigest()[:12]}.jpg"


def _read(folder: Path) -> _Stored:
    path = folder / "rig.json"
    try:
        text = path.read_text("utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Stamp).format) > FORMAT:
            raise NewerRigError(
                f"{path} has format {found}, from a newer dicecup. Upgrade dicecup to use it."
            )
        stored = msgspec.json.decode(text, type=_Stored)
    except OSError as error:
        raise VisionError(
            f"{path}: {error.strerror}. Make a calibration with `dicecup calibrate`."
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise VisionError(f"{path} is damaged ({error}). Calibrate again.") from error
    sizes = *stored.mat_mm, stored.die_mm, stored.face_mm, *stored.spans_mm.values()
    if min(*sizes, stored.view.focal_px, stored.view.eye_mm[2]) <= 0:
        raise VisionError(f"{path} is damaged (a size is not above zero). Calibrate again.")
    return stored


def _write(path: Path, contents: bytes) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(contents)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    # The old picture is removed next, so the rename must be on the card first. Windows cannot sync a folder.
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
