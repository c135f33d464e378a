"""The second net, and the first witness: which face a spot shows, if it is a die at all."""

from dataclasses import dataclass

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

    @property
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

    def read(self, picture: Picture, spot: Spot, zooms: tuple[float, ...] = (1.0,)) -> Face:
        """Averages one view for each zoom; a negative zoom is a mirror image."""
        views = [np.diag([zoom, abs(zoom)]) * spot.size / FACE_PX for zoom in zooms]
        said = self._net.run([face_input(picture, (spot.x, spot.y), steps) for steps in views])
        chances = softmax(said[:, :7]).mean(0)
        across, down = np.mean(
            [steps @ one[7:9] * FACE_PX for steps, one in zip(views, said, strict=True)], 0
        )
        size = spot.size * float(np.mean(np.exp(said[:, 9].clip(-0.7, 0.7)) * np.abs(zooms)))
        shape = said[:, 10:]
        shape[:, (1, 4)] *= np.sign(zooms)[:, None]
        return Face(
            x=spot.x + float(across),
            y=spot.y + float(down),
            size=size,
            score=1 - float(chances[0]),
            chances=chances[1:] / (chances[1:].sum() + 1e-12),
            sides=_sides_of(shape.mean(0)) * size,
        )
