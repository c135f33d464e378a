"""`dicecup upgrade`: make a signed bundle, install one with no network, and go back."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Upgrade a table from a USB stick, or roll it back.", no_args_is_help=True)


@app.command()
def build(
    key: Annotated[Path, typer.Option(exists=True, dir_okay=False, help="The private key, from ssh-keygen.")],
    folder: Annotated[
        Path, typer.Argument(file_okay=False, help="Where to put it, such as a stick.")
    ] = Path(),
    source: Annotated[Path, typer.Option(help="The checkout to build.")] = Path(),
    machine: Annotated[str, typer.Option(help="The table's processor, as `uname -m` gives it.")] = "aarch64",
) -> None:
    """Make a signed bundle of a checkout, with every wheel that a table needs. This needs the internet."""
    from firmware.upgrade.build import build_bundle

    print(f"Saved {typer.format_filename(build_bundle(source, key, folder, machine))}")


@app.command()
def install(
    file: Annotated[Path | None, typer.Argument(help="The bundle, if it is not on the USB stick.")] = None,
) -> None:
    """Check a bundle, install it beside the running version and switch. Goes back if it does not come up."""
    from firmware.doctor.stick import find_stick
    from firmware.upgrade import jobs
    from firmware.upgrade.bundle import find_bundle
    from firmware.upgrade.system import System

    file = file or find_stick()
    file = find_bundle(file) if file.is_dir() else file
    print(f"Checking and installing {typer.format_filename(file)}. This takes a few minutes.", flush=True)
    print(jobs.install_bundle(System(), file))


@app.command()
def roll_back() -> None:
    """Go back to the version, settings and games from before the last upgrade. Newer games are kept aside."""
    from firmware.upgrade import jobs
    from firmware.upgrade.system import System

    print(jobs.roll_back(System()))
