"""Trains one net, from its checkpoint if it has one, and writes its weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from vision.synth.scenes import Scene
from vision.training import lessons, losses, models

_STEPS_PER_CHECKPOINT = 250


@dataclass(frozen=True)
class Course:
    """`diet` gives each kind of scene its share of the lessons."""

    build: Callable[[], nn.Module]
    lessons: Callable[[Generator, Scene], Iterator[lessons.Lesson]]
    loss: Callable[[Tensor, Tensor], Tensor]
    batch: int
    steps: int
    diet: dict[str, float]


COURSES = {
    "finder": Course(
        models.finder_net, lessons.finder_lessons, losses.finder_loss, 16, 36_000,
        {"snapshot": 0.7, "rig": 0.18, "photo": 0.12},
    ),
    "faces": Course(
        models.face_net, lessons.face_lessons, losses.face_loss, 64, 42_000,
        {"snapshot": 0.73, "rig": 0.12, "photo": 0.15},
    ),
    "lies": Course(models.lie_net, lessons.lie_lessons, losses.lie_loss, 64, 38_000, {"rig": 1}),
}  # fmt: skip


def _batch(rng: Generator, course: Course, scenes: dict[str, list[Scene]]) -> tuple[Tensor, Tensor]:
    kinds = [kind for kind in course.diet if scenes[kind]]
    shares = np.array([course.diet[kind] for kind in kinds])
    batch: list[lessons.Lesson] = []
    while len(batch) < course.batch:
        pile = scenes[kinds[rng.choice(len(kinds), p=shares / shares.sum())]]
        batch += course.lessons(rng, pile[rng.integers(len(pile))])
    inputs, answers = (torch.from_numpy(np.stack(part)) for part in zip(*batch[: course.batch], strict=True))
    return inputs.permute(0, 3, 1, 2), answers


def train(
    course: Course, scenes: dict[str, list[Scene]], checkpoint: Path, weights: Path, seed: int, steps: int
) -> Iterator[tuple[int, float]]:
    """Yields the step and the mean loss at each checkpoint. More `steps` than last time train it further."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # Where the processor has no bfloat16, imitating it is far slower than float32.
    halved = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    net = course.build().to(device, memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.04, betas=(0.9, 0.99), fused=True)
    done, recent = 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = 0.003 * min(step / 150, 1, (steps + 1 - step) / (steps * 0.6))
        inputs, answers = _batch(np.random.default_rng([seed, step]), course, scenes)
        with torch.autocast(device.type, torch.bfloat16, halved):
            said = net(inputs.to(device))
        loss = course.loss(said.float(), answers.to(device))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 3, foreach=True)
        optimiser.step()
        recent.append(loss.item())
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, draft)
            draft.replace(checkpoint)
            yield step, float(np.mean(recent))
            recent.clear()
    _export(net.cpu(), _batch(np.random.default_rng(seed), course, scenes)[0][:1], weights)


def _export(net: nn.Module, sample: Tensor, weights: Path) -> None:
    draft = weights.with_suffix(".draft")
    any_size = {"seen": {2: "rows", 3: "columns"}} if net.eval()(sample).dim() == 4 else None
    torch.onnx.export(
        net, (sample,), draft, input_names=["seen"], dynamic_axes=any_size, opset_version=13, dynamo=False
    )
    draft.replace(weights)
