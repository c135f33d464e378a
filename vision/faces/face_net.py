"""The second net, and the first witness: which face a spot shows, if it is a die at all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from vision.crops import cut, normalised, turned
from vision.faces.finder import Spot
from vision.nets import Net, second_opinions, softmax, weights_file
from vision.reading import Picture
from vision.view import Floats

CROP_PX, FACE_PX = 48, 26.0
# A face with a logo or a numeral in place of pips.
LOGO = 7
# No die, one to six, or a logo; the step to the centre and the log of the size; the face's slant; its turn;
# the die's rise; and the log of the rise's likely error.
CLASSES, OUTPUTS = 8, 19
# Each view's zoom across and down. A negative one is a mirror image.
_ONE_VIEW, _MORE_VIEWS = np.ones((1, 2)), np.array([(-1, 1), (1.12, 1.12), (-0.9, 0.9), (1, 1)])


@dataclass(frozen=True)
class Face(Spot):
    """A spot that the net has looked at. `score` is now the chance that it is a top face.

    `chances` are those of one to six if it has pips, and `logo` is the chance that it has a logo instead.
    The columns of `sides` are the face's sides in the picture. `rise` is the step there from the die's bottom
    to its top, in sizes: it shows which way the die points, to within about `rise_error`.
    """

    chances: Floats
    sides: Floats
    logo: float = 0.0
    rise: tuple[float, float] = (0.0, 0.0)
    rise_error: float = 1.0
    scores: tuple[float, ...] = (1.0,)  # Each net's own.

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


class FaceNet:
    """The first net measures, and knows logos. Any others give a second opinion on the pips.

    With no empty mat to rule clutter out, a net made for photos takes the first's place, if there is one.
    """

    def __init__(self, *, at_table: bool) -> None:
        self._first = Net(
            "faces" if at_table or not weights_file("photo_faces.onnx").exists() else "photo_faces", OUTPUTS
        )

    @cached_property
    def _others(self) -> list[Net]:
        return second_opinions("faces", OUTPUTS)

    def read(self, picture: Picture, spots: Sequence[Spot], *, careful: bool = False) -> list[Face]:
        """One view by the first net or, if `careful`, the mean of several by all."""
        if not spots:
            return []
        scales = _MORE_VIEWS if careful else _ONE_VIEW
        inputs = [
            face_input(picture, (spot.x, spot.y), np.diag(scale * spot.size / FACE_PX))
            for spot in spots
            for scale in scales
        ]
        nets = (self._first, *self._others) if careful else (self._first,)
        said = np.stack([net.run(inputs).reshape(len(spots), len(scales), -1) for net in nets], 1)
        classes, measures = softmax(said[..., :CLASSES]).mean(2), said[:, 0, :, CLASSES:]
        measures[..., :2] *= scales
        measures[..., 2] = np.exp(measures[..., 2].clip(-0.7, 0.7)) * scales[:, 1]
        measures[..., (4, 7, 8)] *= np.sign(scales[:, :1])
        return [_face(*one) for one in zip(spots, classes, measures.mean(1), strict=True)]


def _face(spot: Spot, by_net: Floats, measures: Floats) -> Face:
    across, down, growth, *_, rise_across, rise_down, log_error = measures.tolist()
    logo = float(by_net[0, LOGO])
    plain = (by_net[:, :LOGO] + 1e-5).prod(0) ** (1 / len(by_net))
    plain *= (1 - logo) / plain.sum() + 1e-9
    pipped = float(plain[1:].sum())
    return Face(
        x=spot.x + across * spot.size,
        y=spot.y + down * spot.size,
        size=spot.size * growth,
        score=logo + pipped,
        chances=plain[1:] / pipped,
        sides=_sides_of(measures[3:8]) * spot.size * growth,
        logo=logo / (logo + pipped),
        rise=(rise_across, rise_down),
        rise_error=math.exp(min(log_error, 0)),
        scores=tuple((1 - by_net[:, 0]).tolist()),
    )
