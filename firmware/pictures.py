"""Opens a picture that somebody gave us, within limits."""

import io
import math
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, TiffImagePlugin, UnidentifiedImageError

from firmware.errors import BadInputError
from vision import Die
from vision.reading import Picture

MOST_PIXELS = 120_000_000
MOST_BYTES = 200_000_000
PHOTO_PIXELS = 17_000_000
_STRIP_ROWS = 128
# Their further frames are previews, depth maps or layers of the first.
_ONE_SCENE = ("MPO", "PSD")


class NotAPictureError(BadInputError):
    """It may still be a video."""


@dataclass(frozen=True)
class Photo:
    """Upright and in 8-bit BGR. Each pixel stands for `shrink` by `shrink` of the file's."""

    picture: Picture
    shrink: int

    def in_file(self, die: Die) -> Die:
        x, y = ((place + 0.5) * self.shrink - 0.5 for place in (die.x, die.y))
        return replace(die, x=x, y=y, size=die.size * self.shrink)


def load_picture(path: Path) -> Picture:
    """At its full size, as a calibration needs it."""
    return load_photo(path, MOST_PIXELS).picture


def load_photo(path: Path, pixels: int = PHOTO_PIXELS) -> Photo:
    """Halved until it has at most so many pixels, which saves memory and time."""
    try:
        with path.open("rb") as file:
            return _decode(
                file if file.seekable() else io.BytesIO(file.read(MOST_BYTES + 1)), str(path), pixels
            )
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Give the path of a picture.") from error


def decode_picture(data: bytes, name: str) -> Picture:
    """As `load_photo` gives it."""
    return _decode(io.BytesIO(data), name, PHOTO_PIXELS).picture


def _decode(file: BinaryIO, name: str, pixels: int) -> Photo:
    """Pillow gives the size before decoding, and notices a cut-off file."""
    if not (length := file.seek(0, io.SEEK_END)):
        raise BadInputError(f"{name}: the file is empty. Copy or take the picture again.")
    too_large = BadInputError(
        f"{name}: the picture is over {MOST_PIXELS // 10**6} megapixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as image:
            if image.format == "MPEG":  # Pillow knows its header and no more.
                raise UnidentifiedImageError
            if length > MOST_BYTES:
                raise BadInputError(f"{name}: the file is over {MOST_BYTES // 10**6} MB. Save it as a JPEG.")
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            if (frames := _frames(image, file)) > 1:
                raise BadInputError(
                    f"{name}: this holds {frames} frames, and a picture is read only if it has one. "
                    "Save each as a JPEG or PNG, or the whole as an MP4 video."
                )
            shrink = 2 ** max(0, math.ceil(math.log(image.width * image.height / pixels, 4)))
            return Photo(_as_bgr(image, shrink), shrink)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise NotAPictureError(
            f"{name}: this is not a picture that can be read. Save it as a JPEG or PNG."
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, IndexError) as error:
        raise BadInputError(f"{name}: the picture is cut off or damaged ({error}). Copy it again.") from error


def _frames(image: Image.Image, file: BinaryIO) -> int:
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        # The lowest bit marks a page as a thumbnail of another.
        pages = sum(
            not page.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
            for page in ImageSequence.Iterator(image)
        )
        image.seek(0)
        return pages
    if image.format == "JPEG" and not {"exif", "xmp"} & image.info.keys():
        # Motion JPEG is one JPEG after another, each stating its size. A phone's own extras come with EXIF.
        size = b"\x00\x11\x08" + image.height.to_bytes(2) + image.width.to_bytes(2)
        file.seek(0)
        return file.read().count(b"\xff\xc0" + size)
    return 1 if image.format in _ONE_SCENE else getattr(image, "n_frames", 1)


def _as_bgr(image: Image.Image, shrink: int) -> Picture:
    """A strip at a time, so that the decoded file is the only copy at its size."""
    width = image.width
    image.draft(None, (max(1, width // shrink), max(1, image.height // shrink)))
    shrink //= round(width / image.width)
    image.load()
    small = Image.new("RGB", (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        small.paste(_as_rgb(strip).reduce(shrink), (0, top // shrink))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    image.close()
    ImageOps.exif_transpose(small, in_place=True)
    picture = np.empty((small.height, small.width, 3), np.uint8)
    for channel, band in enumerate("BGR"):
        picture[..., channel] = np.asarray(small.getchannel(band))
    return picture


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "gray"), image.convert("RGBA"))
    return image.convert("RGB")
