"""The three nets. They use only layers that every supported cv2.dnn runs."""

from itertools import pairwise

from torch import Tensor, nn

from vision.faces import face_net as faces
from vision.faces import finder
from vision.fouls import posture


def _convolve(into: int, out: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(into, out, 3, stride, 1, bias=False), nn.BatchNorm2d(out), nn.ReLU(True))


class _Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(_convolve(width, width), *_convolve(width, width)[:2])

    def forward(self, seen: Tensor) -> Tensor:
        return (seen + self.change(seen)).relu()


def _head(*widths: int) -> list[nn.Module]:
    layers = [layer for into, out in pairwise(widths) for layer in (nn.Linear(into, out), nn.ReLU(True))]
    return [nn.Flatten(), *layers[:-1]]


def finder_net() -> nn.Module:
    return nn.Sequential(
        _convolve(3, 16, 2), _convolve(16, 32, 2), _convolve(32, 32), _convolve(32, 64, 2),
        _Residual(64), _Residual(64), nn.Conv2d(64, finder.OUTPUTS, 1),
    )  # fmt: skip


def face_net() -> nn.Module:
    return nn.Sequential(
        _convolve(3, 32, 2), _convolve(32, 32), _convolve(32, 64, 2), _Residual(64),
        _convolve(64, 80, 2), _convolve(80, 80), _convolve(80, 96, 2), *_head(96 * 9, 128, faces.OUTPUTS),
    )  # fmt: skip


def posture_net() -> nn.Module:
    return nn.Sequential(
        _convolve(posture.CHANNELS, 32, 2), _convolve(32, 48, 2), _Residual(48), _convolve(48, 64, 2),
        _Residual(64), _convolve(64, 64, 2), *_head(64 * 16, 96, posture.OUTPUTS),
    )  # fmt: skip
