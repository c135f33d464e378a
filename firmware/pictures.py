"""Opens a picture that somebody gave us, within limits."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from firmware.errors import BadInputError
from vision.reading import Picture

MOST_PIXELS = 120_000_000
MOST_BYTES = 200_000_000


def load_picture(path: Path) -> Picture:
    try:
        with path.open("rb") as file:
            return decode_picture(file.read(MOST_BYTES + 1), str(path))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Give the path of a picture.") from error


def decode_picture(data: bytes, name: str) -> Picture:
    """Upright and in 8-bit BGR. Pillow gives the size before decoding, and notices a cut-off file."""
    if not data:
        raise BadInputError(f"{name}: the file is empty. Copy or take the picture again.")
    if len(data) > MOST_BYTES:
        raise BadInputError(f"{name}: the file is over {MOST_BYTES // 10**6} MB. Save it as a JPEG.")
    too_large = BadInputError(
        f"{name}: the picture is over {MOST_PIXELS // 10**6} megapixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            return _as_bgr(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise BadInputError(
            f"{name}: this is not a picture that can be read. Save it as a JPEG or PNG."
        ) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInputError(f"{name}: the picture is cut off or damaged ({error}). Copy it again.") from error


def _as_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "gray"), image.convert("RGBA"))
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
