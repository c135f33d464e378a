"""How wrong each net is, given the answers that `examples` wrote: in all, and on each example."""

from torch import Tensor
from torch.nn import functional

from vision.faces.face_net import CLASSES, OUTPUTS
from vision.fouls.posture import KINDS
from vision.training.examples import UNKNOWN


def _misnamed(said: Tensor, answers: Tensor) -> Tensor:
    return functional.cross_entropy(said, answers.long(), reduction="none", ignore_index=int(UNKNOWN))


def _misses(said: Tensor, answers: Tensor, near: float = 0.02) -> Tensor:
    return functional.smooth_l1_loss(said, answers, reduction="none", beta=near) * (answers != UNKNOWN)


def finder_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    tiles, said, answers = len(said), said.permute(0, 2, 3, 1).flatten(0, 2), answers.flatten(0, 2)
    is_face, counts = answers[:, 0], answers[:, 1]
    focus = (said[:, 0].sigmoid() - is_face).abs() ** 1.5 * counts
    found = functional.binary_cross_entropy_with_logits(said[:, 0], is_face, reduction="none") * focus
    placed = _misses(said[:, 1:3], answers[:, 2:4], 0.1).sum(1)
    sized = _misses(said[:, 3], answers[:, 4], 0.05)
    total = (3 * found + (0.5 * placed + sized + 0.2 * _misnamed(said[:, 4:], answers[:, 5])) * is_face).sum()
    return total / (4 * tiles), found.view(tiles, -1).sum(1) / 2


def face_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    """The last measure is taught the size of the rise's miss, as the scale of a Laplace distribution."""
    classes, measures, lies = said.tensor_split((CLASSES, OUTPUTS), 1)
    misses = _misses(measures[:, :-1], answers[:, 2:]).mean(0)
    measured = 2 * misses[:3].sum() + misses[3:6].sum() + 0.15 * misses[6:8].sum() + 3 * misses[8:].sum()
    rise_miss = (measures[:, -3:-1].detach() - answers[:, -2:]).norm(dim=1).clamp(0.005, 1)
    log_error = measures[:, -1].clamp(-6, 0)
    doubted = (rise_miss * (-log_error).exp() + log_error + 3) * (answers[:, -1] != UNKNOWN)
    named = _misnamed(classes, answers[:, 0])
    total = 2 * named + 0.3 * _misnamed(lies, answers[:, 1]) + 0.05 * doubted
    return total.mean() + measured, named * 2


def posture_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    named = _misnamed(said[:, : len(KINDS)], answers[:, 0])
    return named.mean() + 3 * _misses(said[:, len(KINDS) :], answers[:, 1:]).mean(0).sum(), named * 2
