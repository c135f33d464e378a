"""The three nets. They use only layers that every supported cv2.dnn runs."""

from torch import Tensor, nn

from vision.faces import face_net as faces
from vision.faces import finder
from vision.fouls import posture
from vision.training.examples import TILE_PX


def _convolve(into: int, out: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(into, out, 3, stride, 1, bias=False), nn.BatchNorm2d(out), nn.ReLU(True))


class _Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(_convolve(width, width), *_convolve(width, width)[:2])

    def forward(self, seen: Tensor) -> Tensor:
        return (seen + self.change(seen)).relu()


class _Net(nn.Sequential):  # type: ignore[misc]
    """It `sees` so many channels, rows and columns. It starts out saying next to nothing."""

    def __init__(self, channels: int, side_px: int, *layers: nn.Module) -> None:
        super().__init__(*layers)
        self.sees = channels, side_px, side_px
        self[-1].weight.data *= 0.1


def finder_net() -> nn.Module:
    net = _Net(
        3, TILE_PX, _convolve(3, 16, 2), _convolve(16, 32, 2), _convolve(32, 32), _convolve(32, 48, 2),
        _Residual(48), _Residual(48), nn.Conv2d(48, finder.OUTPUTS, 1),
    )  # fmt: skip
    # Few cells hold a die.
    net[-1].bias.data[0] = -3
    return net


def _die_net(channels: int, side_px: int, outputs: int) -> nn.Module:
    return _Net(
        channels, side_px, _convolve(channels, 32, 2), _convolve(32, 24), _convolve(24, 56, 2),
        _Residual(56), _convolve(56, 80, 2), _Residual(80), _convolve(80, 96, 2),
        nn.Flatten(), nn.Linear(96 * (side_px // 16) ** 2, 128), nn.ReLU(True), nn.Linear(128, outputs),
    )  # fmt: skip


def face_net() -> nn.Module:
    """It is also taught how the die lies, for the sake of the posture net that starts from it."""
    net = _die_net(3, faces.CROP_PX, faces.OUTPUTS + len(posture.LIES))
    # The log of the rise's likely error.
    net[-1].bias.data[faces.OUTPUTS - 1] = -3
    return net


def posture_net() -> nn.Module:
    return _die_net(posture.CHANNELS, posture.CROP_PX, posture.OUTPUTS)


def inherit(net: nn.Module, parent: dict[str, Tensor]) -> None:
    """Takes the convolutions of a face net, which already knows a die's top from its sides."""
    first, *_ = taken = [name for name in parent if not isinstance(net[int(name.split(".")[0])], nn.Linear)]
    wider = nn.functional.pad(parent[first], (0,) * 5 + (net.sees[0] - parent[first].shape[1],))
    net.load_state_dict({name: parent[name] for name in taken} | {first: wider}, strict=False)
