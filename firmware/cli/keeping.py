"""Commands for what a table keeps: settings, history and backups."""

import time
from pathlib import Path
from typing import Annotated

import typer

from firmware.cli import history, settings
from firmware.home import Home

app = typer.Typer()
app.add_typer(settings.app, name="settings")
app.add_typer(history.app, name="history")


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="[FILE.zip]", help="Or a folder for it.")] = Path(),
) -> None:
    """Save settings, calibrations and history in one file. Play may go on."""
    from firmware.store.backup import back_up

    if target.is_dir():
        target /= time.strftime("dicecup-%Y-%m-%d-%H%M%S.zip")
    parts = back_up(Home.find(), target)
    print(f"Saved {', '.join(parts)} in {typer.format_filename(target)}")


@app.command()
def restore(source: Annotated[Path, typer.Argument(metavar="FILE.zip")]) -> None:
    """Put a backup in place. Stop the daemon first."""
    from firmware.lock import holding
    from firmware.store import backup

    home = Home.find()
    with holding(home):
        kept = backup.restore(home, source)
    print(f"Restored. What was there before is kept in {kept}" if kept else "Restored.")
