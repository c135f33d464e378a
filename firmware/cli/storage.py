"""Commands for what a table keeps: settings, history, backups, and erasing it all."""

from pathlib import Path
from typing import Annotated

import typer

from firmware.cli import history, report, settings
from firmware.cli.output import complain
from firmware.errors import BadInputError
from firmware.home import Home, replacement

app = typer.Typer()
app.add_typer(settings.app, name="settings")
app.add_typer(history.app, name="history")
app.command()(report.report)
history.app.command()(report.report)


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="[FILE.zip]", help="Or a folder for it.")] = Path(),
) -> None:
    """Save settings, calibrations and history in one file. Play may go on."""
    from firmware.settings import read_settings
    from firmware.store.backup import back_up, faults_of
    from firmware.version import export_name

    home = Home.find()
    if target.is_dir():
        target /= export_name("backup", read_settings(home).unit.name, ".zip")
    parts = back_up(home, target)
    print(f"Saved {', '.join(parts)} in {typer.format_filename(target)}")
    if faults := faults_of(home):
        complain(f"{' '.join(faults)} Restoring this backup will need --with-faults.")


@app.command()
def restore(
    source: Annotated[Path, typer.Argument(metavar="FILE.zip")],
    with_faults: Annotated[
        bool, typer.Option("--with-faults", help="Even if some games or calibrations cannot be read.")
    ] = False,
) -> None:
    """Put a backup in place. Stop the daemon first."""
    from firmware.lock import holding
    from firmware.store import backup

    home = Home.find()
    with holding(home):
        kept = backup.restore(home, source, with_faults=with_faults)
    print(f"Restored. What was there before is kept in {kept}" if kept else "Restored.")


@app.command()
def factory_reset(
    target: Annotated[
        Path | None,
        typer.Option("--backup", metavar="FILE.zip", help="Back up first, to this file or folder."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Ask for nothing but the PIN.")] = False,
) -> None:
    """Erase settings, calibrations, history and pictures. Stop the daemon first."""
    from firmware.lock import holding
    from firmware.settings import read_settings
    from firmware.store.backup import schedule_reset

    home = Home.find()
    with holding(home):
        owner = read_settings(home).owner
        if owner.has_pin and not owner.accepts(typer.prompt("The owner's PIN", hide_input=True)):
            raise BadInputError("Wrong PIN. Nothing was erased.")
        if target is None and not yes and typer.confirm("Save a backup first?", default=True):
            target = typer.prompt("In which file or folder?", default=Path.cwd(), type=Path)
        if target and target.resolve().is_relative_to(home.root.resolve()):
            raise BadInputError(f"{target} is inside the home folder. Keep the backup somewhere else.")
        if target:
            backup(target)
        if not yes:
            typer.confirm(f"Erase everything in {home.root}, for good?", abort=True)
        schedule_reset(home)
        replacement.finish(home.root)
    print("The table is as new.")
