"""Trains one net from nothing, a leg at a time. A run that is cut short and goes on makes the same net."""

import copy
import io
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from vision.training import losses, models, onnx_files
from vision.training.examples import Example
from vision.training.stock import write_whole

LEGS = 24
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_MUON_RATE, _ADAM_RATE, _DECAY, _MOMENTUM = 0.006, 0.002, 0.03, 0.95
_BATCHES_IN_POOL, _LEAST_ODDS, _TIRING = 60, 0.2, 0.85


@dataclass(frozen=True)
class Course:
    """Each step takes in `fresh` new examples, and learns from a `batch` of the recent ones."""

    build: Callable[[], nn.Module]
    loss: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
    steps: int
    batch: int
    fresh: int
    parent: str | None = None


COURSES = {
    "finder": Course(models.finder_net, losses.finder_loss, 24_000, 24, 10),
    "faces": Course(models.face_net, losses.face_loss, 20_400, 96, 48),
    "posture": Course(models.posture_net, losses.posture_loss, 15_600, 64, 30, parent="faces"),
}


class _Pool:
    """The newest examples. One that the net got wrong is drawn again sooner, but not for ever."""

    def __init__(self, examples: Iterator[Example], size: int) -> None:
        self._examples, self._added = examples, 0
        self._inputs, self._answers = self._take(size)
        self._odds, self._vigour = torch.ones(size), torch.ones(size)

    def _take(self, count: int) -> list[Tensor]:
        return [torch.from_numpy(np.array(part)) for part in zip(*islice(self._examples, count), strict=True)]

    def draw(self, count: int, fresh: int) -> tuple[Tensor, Tensor]:
        places = torch.arange(self._added, self._added + fresh) % len(self._odds)
        self._inputs[places], self._answers[places] = self._take(fresh)
        self._odds[places] = self._vigour[places] = 1
        self._added += fresh
        self._drawn = torch.multinomial(self._odds, count)
        return self._inputs[self._drawn].permute(0, 3, 1, 2), self._answers[self._drawn]

    def weigh_drawn(self, wrongness: Tensor) -> None:
        self._vigour[self._drawn] *= _TIRING
        self._odds[self._drawn] = (_LEAST_ODDS + wrongness.clamp(max=1)) * self._vigour[self._drawn]


class _Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """Keller Jordan's Muon: momentum, made orthogonal. Torch's own takes no convolutions."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            move = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
            move /= move.norm() + 1e-9
            for _ in range(4):
                gram = move @ move.T
                move = 3.4445 * move + (2.0315 * gram @ gram - 4.775 * gram) @ move
            weight.data.mul_(1 - rate * _DECAY).sub_(move.view(weight.shape), alpha=rate)


class Learner:
    """It goes on from its checkpoint in `folder`, or else from the `earlier` round's, or its parent's."""

    def __init__(self, name: str, folder: Path, earlier: Path, seed: int, effort: float) -> None:
        self._course, self._checkpoint, self._seed = COURSES[name], folder / f"{name}.pt", seed
        self._steps_in_leg, self.leg = math.ceil(self._course.steps * effort / LEGS), 0
        torch.manual_seed(seed)
        self._net = self._course.build().to(_DEVICE, memory_format=torch.channels_last)
        if parent := self._course.parent:
            models.inherit(self._net, torch.load(earlier / f"{parent}.pt", _DEVICE)[1])
        self._mean = AveragedModel(self._net, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
        inner = [weight for weight in self._net.parameters() if weight.dim() > 1][1:-1]
        others = [weight for weight in self._net.parameters() if all(weight is not one for one in inner)]
        adam = torch.optim.AdamW(others, weight_decay=_DECAY, betas=(0.9, 0.99), fused=True)
        self._optimisers = {_Muon(inner): _MUON_RATE, adam: _ADAM_RATE}
        self._kept = self._net, self._mean, *self._optimisers
        for checkpoint in filter(Path.exists, (earlier / f"{name}.pt", self._checkpoint)):
            self.leg, *states = torch.load(checkpoint, _DEVICE)
            for part, state in zip(self._kept, states, strict=True):
                part.load_state_dict(state)

    def run_leg(self, examples: Iterator[Example]) -> float:
        """Returns the mean loss."""
        course, steps, total = self._course, self._steps_in_leg, 0.0
        torch.manual_seed(self._seed * LEGS + self.leg)
        pool = _Pool(examples, course.batch * min(_BATCHES_IN_POOL, steps))
        for step in range(self.leg * steps, (self.leg + 1) * steps):
            inputs, answers = pool.draw(course.batch, course.fresh)
            loss, wrongness = course.loss(self._net(inputs.to(_DEVICE)), answers.to(_DEVICE))
            pool.weigh_drawn(wrongness.detach().cpu())
            self._net.zero_grad()
            loss.backward()
            for optimiser, rate in self._optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / (steps * LEGS))
                optimiser.step()
            if step % 4 == 0:
                self._mean.update_parameters(self._net)
            total += loss.item()
        self.leg += 1
        torch.save([self.leg, *(part.state_dict() for part in self._kept)], saved := io.BytesIO())
        write_whole(self._checkpoint, saved.getvalue())
        return total / steps

    def as_onnx(self) -> bytes:
        """The mean of the last few hundred steps' nets, which is steadier than any one of them."""
        return onnx_files.exported(copy.deepcopy(self._mean.module).cpu())
