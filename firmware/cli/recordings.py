"""`dicecup demo`, `dicecup replay` and `dicecup record`."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from firmware.cli.output import CHECK_FAILED, JsonFlag, complain, print_json
from firmware.errors import BadInputError
from rules.dice import write_dice
from rules.names import name_key

if TYPE_CHECKING:
    from firmware.table.commands import Start

app = typer.Typer()

Players = Annotated[str | None, typer.Option(metavar="A,B", help="The players' names, clockwise.")]
First = Annotated[str | None, typer.Option(metavar="A", help="Who starts. Without it they toss for it.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The display's port; 0 is any free one.")]


@app.command()
def demo(
    port: Port = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Play one game at full speed, print it and exit.")
    ] = False,
    players: Players = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed throws the same dice.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the display in a browser.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Play on a simulated bar. It needs no Pi, and keeps nothing."""
    from firmware.sim.demo import play_by_itself, playable

    if auto:
        _print(play_by_itself(_start(players or "Ann,Bo,Cy"), seed, port), as_json=as_json)
        return
    with playable(port, seed, _start_if_given(players)) as daemon:
        if as_json:
            print_json({"event": "serving", "url": daemon.url})
        else:
            print(f"The display is at {daemon.url}. Ctrl-C ends the demo.", flush=True)
        if browser:
            _open_browser(daemon.url)
        daemon.wait()


@app.command()
def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds video.mp4, and perhaps sensor.csv.")],
    rig: Annotated[Path | None, typer.Option(help="The calibration, if not the recording's own.")] = None,
    players: Players = None,
    first: First = None,
    sensor: Annotated[bool, typer.Option(help="Listen to sensor.csv as well as watching.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Referee a recording, as fast as it can be read."""
    from firmware import replay as recordings
    from firmware.replay.folder import RIG
    from vision import Reader, Rig, VisionError

    recording = recordings.Recording.open(folder)
    if rig is None and not (folder / RIG).is_dir():
        raise BadInputError(f"{folder} has no calibration of its own. Give --rig.")
    try:
        reader = Reader(Rig.load(rig or folder / RIG))
    except VisionError as error:
        raise BadInputError(error) from error
    start = _start_if_given(players, first)
    _print(recordings.replay(recording, reader, start, use_sensor=sensor), as_json=as_json)


@app.command()
def record(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    players: Players = None,
    first: First = None,
    port: Port = None,
) -> None:
    """Referee the real table until Ctrl-C, and keep what the camera, the sensor and people did."""
    from firmware.home import Home
    from firmware.replay.session import recording

    start = _start_if_given(players, first)
    with recording(Home.find(), folder, port, start) as (daemon, recorder):
        print(f"Recording. The display is at {daemon.url}. Ctrl-C ends the recording.", flush=True)
        daemon.wait()
    print(f"{recorder.frames} frames are in {typer.format_filename(folder)}.")
    if failure := recorder.failure or (not recorder.frames and daemon.engine.camera_fault):
        complain(f"The recording is not whole. {failure}")
        raise typer.Exit(CHECK_FAILED)


def _start_if_given(players: str | None, first: str | None = None) -> "Start | None":
    if players is None and first is not None:
        raise BadInputError("--first needs --players. Give both, or neither.")
    return None if players is None else _start(players, first)


def _start(players: str, first: str | None = None) -> "Start":
    """A name with a comma in it goes in double quotes."""
    from firmware.table.commands import Start

    names = tuple(
        name.strip()
        for name in next(csv.reader([players.replace("\n", " ")], skipinitialspace=True), ())
        if name.strip()
    )
    if first is None:
        return Start(names)
    keys = [name_key(name) for name in names]
    if name_key(first.strip()) not in keys:
        raise BadInputError(f"--first {first}: that is not one of --players {players}.")
    return Start(names, keys.index(name_key(first.strip())) + 1)


def _print(lines: Iterable[Mapping[str, Any]], *, as_json: bool) -> None:
    for line in lines:
        if as_json:
            print_json(line)
        elif line["event"] == "result":
            print(f"{line['loser']} loses." if line.get("loser") else "The game was not finished.")
        else:
            kept = f"kept {write_dice(line['kept'])}, " if line["kept"] else ""
            foul = f" ({line['foul']})" if line["foul"] else ""
            who = line["player"] or "Nobody's turn"
            print(
                f"{line['t']:7.2f}  {who}: {kept}threw {write_dice(line['thrown'])}{foul}. {line['reason']}",
                flush=True,
            )


def _open_browser(url: str) -> None:
    import threading
    import webbrowser

    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
