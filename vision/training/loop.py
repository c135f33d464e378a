"""Trains the nets side by side on one stream of scenes, from their checkpoint if there is one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from vision.nets import WEIGHTS
from vision.training import losses, models, onnx_files
from vision.training.supply import SCENES_PER_SHARD, Supply

STEPS = 30_000
_STEPS_PER_CHECKPOINT = 500
# These are for a processor. A GPU takes batches so many times as large, and so many more scenes.
_SCENES_PER_STEP, _RATE, _GPU_SCALE = 0.6, 0.0015, 16
_BATCHES_IN_POOL, _SHARDS_TO_START, _LEAST_ODDS = 500, 6, 0.15


@dataclass(frozen=True)
class Recipe:
    build: Callable[[], nn.Module]
    loss: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
    batch: int


RECIPES = {
    "finder": Recipe(models.finder_net, losses.finder_loss, 12),
    "faces": Recipe(models.face_net, losses.face_loss, 64),
    "posture": Recipe(models.posture_net, losses.posture_loss, 40),
}


class _Pool:
    """The newest examples, kept where the net is. Each is drawn several times before it is overwritten,
    and more often if the net last got it wrong.
    """

    def __init__(self, size: int, device: torch.device) -> None:
        self._size, self._device, self._added = size, device, 0
        self._parts: list[Tensor] = []
        self._odds = torch.zeros(size, device=device)

    def add(self, parts: Sequence[Tensor]) -> None:
        self._parts = self._parts or [
            torch.empty((self._size, *part.shape[1:]), dtype=part.dtype, device=self._device)
            for part in parts
        ]
        places = torch.arange(self._added, self._added + len(parts[0]), device=self._device) % self._size
        for kept, part in zip(self._parts, parts, strict=True):
            kept[places] = part.to(self._device, non_blocking=True)
        self._odds[places] = 1
        self._added += len(places)

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        self._drawn = torch.multinomial(self._odds, count, replacement=True)
        inputs, answers = (part[self._drawn] for part in self._parts)
        return inputs.permute(0, 3, 1, 2).float(), answers

    def weigh_drawn(self, wrongness: Tensor) -> None:
        self._odds[self._drawn] = _LEAST_ODDS + wrongness.detach().clamp(max=1)


class _Learner:
    def __init__(self, recipe: Recipe, scale: int, device: torch.device) -> None:
        self._loss, self.batch, self._device = recipe.loss, recipe.batch * scale, device
        self.net = recipe.build().to(device, memory_format=torch.channels_last)
        self.optimiser = torch.optim.AdamW(
            self.net.parameters(), weight_decay=0.04, betas=(0.9, 0.99), fused=True
        )
        self.pool = _Pool(self.batch * _BATCHES_IN_POOL, device)
        self.losses: list[Tensor] = []
        # Where the processor has no bfloat16, imitating it is far slower than float32.
        self._halved = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()

    def step(self, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        inputs, answers = self.pool.draw(self.batch)
        with torch.autocast(self._device.type, torch.bfloat16, self._halved):
            said = self.net(inputs)
        loss, wrongness = self._loss(said.float(), answers)
        self.pool.weigh_drawn(wrongness)
        self.optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.net.parameters(), 3, foreach=True)
        self.optimiser.step()
        self.losses.append(loss.detach())


def train(
    names: Sequence[str], supply: Supply, checkpoint: Path, out: Path, steps: int, workers: int
) -> Iterator[tuple[int, dict[str, float]]]:
    """Yields the step and each net's mean loss at each checkpoint. It starts from the shipped weights."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    scale = _GPU_SCALE if device.type == "cuda" else 1
    torch.backends.cudnn.benchmark = True
    learners = {name: _Learner(RECIPES[name], scale, device) for name in names}
    saved: dict[str, Any] = torch.load(checkpoint, device) if checkpoint.exists() else {"step": 0, "shard": 0}
    shard, steps_per_shard = saved["shard"], round(SCENES_PER_SHARD / (_SCENES_PER_STEP * scale))
    numbers = range(shard, shard + _SHARDS_TO_START * scale + steps)
    shards = iter(DataLoader(supply, None, sampler=numbers, num_workers=workers, pin_memory=scale > 1))

    def take_shard() -> None:
        nonlocal shard
        examples, shard = next(shards), shard + 1
        for name, learner in learners.items():
            learner.pool.add(examples[name])

    for _ in range(_SHARDS_TO_START * scale):
        take_shard()
    for name, learner in learners.items():
        if name in saved:
            learner.net.load_state_dict(saved[name][0])
            learner.optimiser.load_state_dict(saved[name][1])
        else:
            onnx_files.load(learner.net, WEIGHTS / f"{name}.onnx", learner.pool.draw(learner.batch * 4)[0])
    for step in range(saved["step"] + 1, steps + 1):
        if step % steps_per_shard == 0:
            take_shard()
        for learner in learners.values():
            learner.step(_RATE * scale**0.25 * min(step / 200, 1, (steps + 1 - step) / (steps * 0.7)))
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
            states = {
                name: (one.net.state_dict(), one.optimiser.state_dict()) for name, one in learners.items()
            }
            torch.save({"step": step, "shard": shard, **states}, draft := checkpoint.with_suffix(".draft"))
            draft.replace(checkpoint)
            yield step, {name: float(torch.stack(one.losses).mean()) for name, one in learners.items()}
            for learner in learners.values():
                learner.losses.clear()
    for name, learner in learners.items():
        onnx_files.save(learner.net.cpu(), learner.pool.draw(1)[0].cpu(), out / f"{name}.onnx")
