"""Makes the weights from nothing. Run it again after an interruption and it goes on from there."""

import shutil
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import typer

from vision import odds
from vision.errors import VisionError
from vision.nets import WEIGHTS
from vision.training import fit_odds, manifest, trial
from vision.training.photos import TRAINABLE, Source, choose_sources
from vision.training.rounds import Run
from vision.training.stock import FILES, Stock


def _use_of(source: Source) -> str:
    if source.trainable:
        return f"{len(source.studied)} are trained on, and the rest kept back"
    return f"passed over; to train on them, add --trainable {source.name}"


def main(
    work: Annotated[Path, typer.Option(help="Where scenes and checkpoints are kept.")] = Path(
        "build/training"
    ),
    photos: Annotated[
        list[Path] | None, typer.Option(help="A folder of labelled photos. May be repeated.")
    ] = None,
    trainable: Annotated[
        list[str] | None,
        typer.Option(
            help=f"A source in those folders that may be trained on, beside {', '.join(TRAINABLE)}."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="Where the weights go.")] = Path("build/weights"),
    replace: Annotated[
        bool, typer.Option("--replace", help="Then put them in place of the shipped ones.")
    ] = False,
    effort: Annotated[float, typer.Option(min=0.0001, help="Scales the steps and the scenes.")] = 1.0,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    if out.resolve() == WEIGHTS.resolve():
        raise typer.BadParameter("--out is the shipped weights' folder. To replace those, give --replace.")
    try:
        sources = choose_sources(photos or [], trainable or [])
        made = manifest.recipe(seed, effort, sources)
    except (VisionError, OSError) as error:
        raise typer.BadParameter(str(error)) from error
    for source in sources:
        print(f"{source.folder / source.name}: {len(source.labels)} photos, {_use_of(source)}", flush=True)

    def so_many(most: int) -> int:
        return max(round(most * min(effort * 4, 1)), 2)

    # A run goes on only from checkpoints of the same recipe.
    scenes, name = work / f"seed-{seed}" / "scenes", sha256(repr(made).encode()).hexdigest()[:8]
    nets = Run(scenes.with_name(name), Stock(scenes, seed, so_many(FILES)), sources, seed, effort).finish()
    fitted = fit_odds.fit(nets, scenes, seed, so_many(fit_odds.RIGS))
    out.mkdir(parents=True, exist_ok=True)
    files = [Path(shutil.copy(net, out)).name for net in sorted(nets.glob("*.onnx"))]
    (out / odds.FILE).write_text(fitted, "utf-8")
    manifest.record(out, made, [*files, odds.FILE])
    for weights in (WEIGHTS, out):
        print(*trial.score(weights, so_many(trial.RIGS)), sep="\n", flush=True)
    if replace:
        for old in WEIGHTS.glob("*.onnx"):
            # The odds were fitted without any other net's opinion.
            old.unlink()
        for name in (*files, odds.FILE, manifest.FILE):
            shutil.copy(out / name, WEIGHTS)
    print("They are now the shipped weights." if replace else "To ship them, run this again with --replace.")


if __name__ == "__main__":
    typer.run(main)
