"""`dicecup trial`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.cli.output import JsonFlag, complain, print_json
from firmware.errors import BadInputError
from firmware.home import Home

if TYPE_CHECKING:
    from firmware.doctor.labelled_pictures import Case
    from firmware.doctor.trial import Trial
    from firmware.setup.station import Station
    from vision import Reader


def trial(
    folder: Annotated[Path, typer.Argument(help="A new folder for the pictures and their labels.")],
    throws: Annotated[int, typer.Option(min=1, help="How many throws of five dice.")] = 50,
    as_json: JsonFlag = False,
) -> None:
    """Measure this table's accuracy: throw, confirm each call, and get the rate."""
    from firmware.doctor.checks import open_context
    from firmware.doctor.labelled_pictures import load_rig, write_cases
    from firmware.doctor.trial import Trial
    from firmware.setup import Rigs
    from firmware.setup.station import Loan
    from vision import Reader

    home, tally = Home.find(), Trial()
    if (calibration := Rigs(home.rigs).current()) is None:
        raise BadInputError("The camera is not set up. Run `dicecup calibrate` first.")
    with open_context(home) as context:
        rig = context.rig or load_rig(calibration.folder)  # Which then says what is wrong with it.
        context.station.picture()
        context.station.borrow(Loan())
        write_cases(folder, rig, calibration.folder, _cases(tally, context.station, Reader(rig), throws))
    result = tally.result()
    if as_json:
        print_json({**result, "folder": str(folder)})
        return
    print(
        "{right} of {throws} right: {rate:.1%} (95% interval {low:.1%} to {high:.1%}). Unsure: {unsure}. "
        "Wrong calls: {wrong_calls}. Wrong fouls: {wrong_fouls}.".format(**result)
    )
    print(f"The labelled pictures are in {typer.format_filename(folder)}")


def _cases(tally: "Trial", station: "Station", reader: "Reader", throws: int) -> Iterator["Case"]:
    """Ctrl-C ends it early, and keeps what there is."""
    try:
        for number in range(1, throws + 1):
            yield _case(tally, station, reader, f"{number}/{throws}")
    except typer.Abort:
        typer.echo(err=True)


def _case(tally: "Trial", station: "Station", reader: "Reader", count: str) -> "Case":
    from firmware.doctor.trial import call_of
    from firmware.setup.station import still_picture
    from rules.dice import DICE
    from vision import VisionError

    while True:
        _ask(f"{count}: throw five dice, then press Enter")
        try:
            picture = still_picture(station)
            reading = reader.read(picture, expect=DICE)
            break
        except (BadInputError, VisionError) as error:
            complain(error)
    while True:
        truth = _ask(f"  {call_of(reading)}. Enter if that is right; else type the faces or the foul")
        try:
            return tally.confirm(picture, reading, truth)
        except BadInputError as error:
            complain(error)


def _ask(question: str) -> str:
    # On stderr, which leaves stdout to the result.
    typer.echo(f"{question}: ", nl=False, err=True)
    try:
        return input()
    except (EOFError, KeyboardInterrupt):
        raise typer.Abort from None
