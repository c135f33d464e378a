"""How wrong each net is, given the answers that `lessons` wrote."""

from torch import Tensor
from torch.nn import functional

from vision.training.lessons import UNKNOWN


def finder_loss(said: Tensor, answers: Tensor) -> Tensor:
    said = said.permute(0, 2, 3, 1)
    is_face, counts = answers[..., 0], answers[..., 1]
    focus = (said[..., 0].sigmoid() - is_face).abs() ** 1.5
    found = (
        functional.binary_cross_entropy_with_logits(said[..., 0], is_face, reduction="none") * focus * counts
    )
    said, answers = said[is_face > 0], answers[is_face > 0]
    placed = functional.smooth_l1_loss(said[:, 1:3], answers[:, 2:4], reduction="sum", beta=0.1)
    sized = functional.smooth_l1_loss(said[:, 3], answers[:, 4], reduction="sum", beta=0.05)
    valued = functional.cross_entropy(said[:, 4:], answers[:, 5].long(), reduction="sum")
    return (2 * found.sum() + 0.5 * placed + sized + 0.25 * valued) / max(len(said), 8)


def _named_and_measured(said: Tensor, answers: Tensor, weights: list[float]) -> Tensor:
    """The first answer is a class and the rest are measures, which weigh so much each."""
    kinds = said.shape[1] - len(weights)
    off = functional.smooth_l1_loss(said[:, kinds:], answers[:, 1:], reduction="none", beta=0.03)
    off = off * (answers[:, 1:] != UNKNOWN) * said.new_tensor(weights)
    return functional.cross_entropy(said[:, :kinds], answers[:, 0].long()) + off.sum(1).mean()


def face_loss(said: Tensor, answers: Tensor) -> Tensor:
    return _named_and_measured(said, answers, [2, 2, 1.5, 0.7, 0.7, 0.7, 0.15, 0.15])


def lie_loss(said: Tensor, answers: Tensor) -> Tensor:
    return _named_and_measured(said, answers, [5, 5, 0.3, 0.15, 0.15])
