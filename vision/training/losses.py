"""How wrong each net is, given the answers that `examples` wrote: in all, and on each example."""

from torch import Tensor
from torch.nn import functional

from vision.training.examples import UNKNOWN


def finder_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    tiles, said, answers = len(said), said.permute(0, 2, 3, 1).flatten(0, 2), answers.flatten(0, 2)
    is_face, counts = answers[:, 0], answers[:, 1]
    focus = (said[:, 0].sigmoid() - is_face).abs() ** 1.5
    found = (
        functional.binary_cross_entropy_with_logits(said[:, 0], is_face, reduction="none") * focus * counts
    )
    placed = functional.smooth_l1_loss(said[:, 1:3], answers[:, 2:4], reduction="none", beta=0.1).sum(1)
    sized = functional.smooth_l1_loss(said[:, 3], answers[:, 4], reduction="none", beta=0.05)
    valued = functional.cross_entropy(said[:, 4:], answers[:, 5].long(), reduction="none")
    total = (2 * found + (0.5 * placed + sized + 0.25 * valued) * is_face).sum()
    return total / is_face.sum().clamp(min=8), found.view(tiles, -1).sum(1) / 2


def _misses(said: Tensor, answers: Tensor) -> Tensor:
    return functional.smooth_l1_loss(said, answers, reduction="none", beta=0.02) * (answers != UNKNOWN)


def face_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    """The last output is taught the size of the rise's miss, as the scale of a Laplace distribution."""
    misses = _misses(said[:, 8:18], answers[:, 1:]).mean(0)
    measured = (
        2 * misses[:3].sum() + 0.7 * misses[3:6].sum() + 0.15 * misses[6:8].sum() + 5 * misses[8:].sum()
    )
    rise_miss = (said[:, 16:18].detach() - answers[:, 9:]).norm(dim=1).clamp(0.005, 1)
    log_error = said[:, 18].clamp(-6, 2)
    doubted = (rise_miss * (-log_error).exp() + log_error + 3) * (answers[:, 9] != UNKNOWN)
    named = functional.cross_entropy(said[:, :8], answers[:, 0].long(), reduction="none")
    return 1.5 * named.mean() + measured + 0.05 * doubted.mean(), named * 2


def posture_loss(said: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    misses = _misses(said[:, 6:], answers[:, 1:]).mean(0)
    measured = 4 * misses[:2].sum() + 0.3 * misses[2] + 0.1 * misses[3:].sum()
    named = functional.cross_entropy(said[:, :6], answers[:, 0].long(), reduction="none")
    return named.mean() + measured, named * 2
