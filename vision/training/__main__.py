"""Draws the scenes and trains the nets. Run it again after an interruption and it goes on from there."""

from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer
from rich.progress import track

from vision.nets import WEIGHTS
from vision.training import shards
from vision.training.loop import COURSES, train
from vision.training.stock import SCENES, draw_scenes


def main(
    nets: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(COURSES)}; all by default.")
    ] = None,
    work: Annotated[Path, typer.Option(help="Where scenes and checkpoints are kept.")] = Path(
        "build/training"
    ),
    photos: Annotated[Path | None, typer.Option(help="Labelled photos; only the trainable are used.")] = None,
    out: Annotated[Path, typer.Option(help="Where the weights go.")] = WEIGHTS,
    effort: Annotated[float, typer.Option(min=0.0001, help="Scales the scenes and the steps.")] = 1.0,
    seed: int = 0,
    threads: int = 1,
) -> None:
    if unknown := set(nets or ()) - set(COURSES):
        raise typer.BadParameter(f"There is no net called {', '.join(unknown)}.")
    cv2.setNumThreads(1)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    counts = {kind: max(round(count * effort), 50) for kind, count in SCENES.items()}
    total = sum(
        -(-count // shards.SCENES_PER_SHARD) for kind, count in counts.items() if photos or kind != "photo"
    )
    for _ in track(draw_scenes(work, photos, seed, counts), "Drawing scenes", total):
        pass
    for name in nets or COURSES:
        course = COURSES[name]
        scenes = {kind: shards.load(work, kind) for kind in course.diet}
        steps = max(round(course.steps * effort), 1)
        for step, loss in train(course, scenes, work / f"{name}.pt", out / f"{name}.onnx", seed, steps):
            print(f"{name}: step {step} of {steps}, loss {loss:.4f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
