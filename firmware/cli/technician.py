"""The technician's commands: what is wrong, how it has been going, and a bundle for support."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from firmware.cli import calibrations, device_tests, trial
from firmware.cli.output import CHECK_FAILED, JsonFlag, print_json
from firmware.errors import BadInputError
from firmware.home import Home

app = typer.Typer()
app.add_typer(device_tests.app, name="test")
app.add_typer(calibrations.app, name="calibrations")
app.command()(trial.trial)

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Check the whole table, and name the cure for whatever is wrong."""
    from msgspec import structs

    from firmware.doctor.checks import open_context, run_checks

    failed = False
    with open_context(Home.find()) as context:
        for finding in run_checks(context):
            failed |= finding.status == "fail"
            if as_json:
                print_json(structs.asdict(finding))
                continue
            status = typer.style(f"{finding.status:<4}", COLOURS[finding.status], bold=True)
            typer.echo(f"{status} {finding.code} {finding.check:<12} {finding.detail}")
            if finding.fix:
                typer.echo(f"{'cure:':>21} {finding.fix}")
    if failed:
        raise typer.Exit(CHECK_FAILED)


@app.command()
def status(as_json: JsonFlag = False) -> None:
    """Show whether the daemon is running, and how often throws were unsure or corrected."""
    from msgspec import structs

    from firmware.doctor.status import status_of

    now = status_of(Home.find())
    if as_json:
        print_json(structs.asdict(now))
        return
    print(f"{now.unit or 'This table'}: dicecup {now.version} in {now.home}")
    print(f"Daemon: running at http://127.0.0.1:{now.port}/" if now.running else "Daemon: not running")
    print(f"Calibration: {now.calibration or 'none yet'}")
    if now.throws:
        print(
            f"Of the camera's last {now.throws} throws: {now.unsure} unsure ({now.unsure_rate:.1%}), "
            f"{now.corrected} corrected ({now.corrected_rate:.1%})"
        )
    else:
        print("The camera has seen no throws yet.")


@app.command()
def logs(
    lines: Annotated[int, typer.Option("--lines", "-n", min=1, help="How many to show.")] = 100,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep showing new lines.")] = False,
    kiosk: Annotated[bool, typer.Option("--kiosk", help="The display's log instead.")] = False,
) -> None:
    """Show the installed daemon's log."""
    from firmware.doctor.machine import log_command

    command = log_command(lines, "kiosk" if kiosk else "daemon") + ["--follow"] * follow
    if not shutil.which(command[0]):
        raise BadInputError("This machine has no systemd journal. `dicecup run` logs to its own terminal.")
    sys.exit(subprocess.call(command) and CHECK_FAILED)


@app.command()
def bundle(
    file: Annotated[Path | None, typer.Argument(help="The zip file to write, or a folder for it.")] = None,
    clips: Annotated[bool, typer.Option("--clips", help="Add the clips of missed throws.")] = False,
) -> None:
    """Save doctor's findings, the logs and the calibration for support, with no names or PIN."""
    from firmware.doctor.checks import open_context
    from firmware.doctor.support_bundle import bundle_name, save_bundle

    file = file or Path()
    with open_context(Home.find()) as context:
        target = file / bundle_name(context.settings) if file.is_dir() else file
        save_bundle(context, target, clips=clips)
    print(f"Saved {typer.format_filename(target)}")
