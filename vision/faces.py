"""The second net, and the first witness: which face a spot shows, if it is a die at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from vision.crops import cut, normalised, turned
from vision.finder import Spot
from vision.nets import Net, softmax
from vision.reading import Picture
from vision.view import Floats

CROP_PX, FACE_PX = 48, 26.0
# No die, or one to six; the step to the centre and the log of the size; the face's slant; its turn.
OUTPUTS = 15


@dataclass(frozen=True)
class Face(Spot):
    """A spot that the net has looked at. `score` is now the chance that it is a top face.

    `chances` are those of one to six, and the columns of `sides` are the face's sides in the picture.
    """

    chances: Floats
    sides: Floats

    @cached_property
    def value(self) -> int:
        return int(self.chances.argmax()) + 1


def face_input(picture: Picture, centre: ArrayLike, steps: Floats) -> Floats:
    return normalised(cut(picture, centre, steps, CROP_PX))


def shape_of(sides: Floats) -> list[float]:
    """A face's sides as the net gives them: a stretch, and a turn that repeats every quarter."""
    left, lengths, right = np.linalg.svd(sides)
    stretch = left * (lengths / lengths[0]) @ left.T
    first_side = (left @ right)[:, 0]
    turn = 4 * np.arctan2(first_side[1], first_side[0])
    return [stretch[0, 0] - 1, stretch[0, 1], stretch[1, 1] - 1, np.cos(turn), np.sin(turn)]


def _sides_of(shape: Floats) -> Floats:
    across, skew, down, cosine, sine = shape.tolist()
    return np.asarray([[1 + across, skew], [skew, 1 + down]] @ turned(np.arctan2(sine, cosine) / 4))


class FaceReader:
    def __init__(self) -> None:
        self._net = Net("faces")

    def read(self, picture: Picture, spots: Sequence[Spot], zooms: tuple[float, ...] = (1.0,)) -> list[Face]:
        """Averages one view for each zoom; a negative zoom is a mirror image."""
        if not spots:
            return []
        scales = np.array([(zoom, abs(zoom)) for zoom in zooms])
        inputs = [
            face_input(picture, (spot.x, spot.y), np.diag(scale * spot.size / FACE_PX))
            for spot in spots
            for scale in scales
        ]
        said = self._net.run(inputs).reshape(len(spots), len(zooms), OUTPUTS)
        chances = softmax(said[..., :7]).mean(1)
        steps = (said[..., 7:9] * scales).mean(1).tolist()
        growths = (np.exp(said[..., 9].clip(-0.7, 0.7)) * scales[:, 1]).mean(1).tolist()
        said[..., (11, 14)] *= np.sign(scales[:, :1])
        shapes = said[..., 10:].mean(1)
        return [
            Face(
                x=spot.x + across * spot.size,
                y=spot.y + down * spot.size,
                size=spot.size * growth,
                score=1 - float(chance[0]),
                chances=chance[1:] / (chance[1:].sum() + 1e-12),
                sides=_sides_of(shape) * spot.size * growth,
            )
            for spot, chance, (across, down), growth, shape in zip(
                spots, chances, steps, growths, shapes, strict=True
            )
        ]
