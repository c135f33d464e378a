"""`dicecup history`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.cli.output import JsonFlag, print_json
from firmware.home import Home
from rules.dice import write_dice

if TYPE_CHECKING:
    from firmware.store.history import History

GameNumber = Annotated[int, typer.Argument(help="The number that `dicecup history` lists.")]

app = typer.Typer()


@app.callback(invoke_without_command=True)
def games(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=500, help="How many games.")] = 20,
    before: Annotated[int | None, typer.Option(metavar="GAME", help="Only games before this one.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List past games, newest first; or show, export and tidy them."""
    if context.invoked_subcommand:
        return
    page = _history().games(before, limit)
    for game in page.games:
        if as_json:
            _print_struct(game)
        else:
            ended = game.ended[:16].replace("T", " ")
            print(f"{game.game:>7}  {ended}  {game.loser} bought  ({', '.join(game.players)})")
    if not as_json and not page.games:
        print("No finished games.")
    if not as_json and page.before:
        print(f"For earlier ones: dicecup history --before {page.before}")


@app.command()
def show(game: GameNumber, as_json: JsonFlag = False) -> None:
    """One game, throw by throw."""
    found = _history().game(game)
    if as_json:
        _print_struct(found)
        return
    for step in found.steps:
        kept = f"({write_dice(step.kept)}) " if step.kept else ""
        print(f"{step.player:<14} {kept + step.text:<22} {step.calls}".rstrip())


@app.command()
def standings(
    all_time: Annotated[bool, typer.Option("--all", help="The regulars' instead of tonight's.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Who has bought least. A night ends at 6 a.m."""
    table = _history().all_time(500) if all_time else _history().night()
    if as_json:
        _print_struct(table)
        return
    print(f"{'All time' if all_time else f'The night of {table.night}'}. Games: {table.games}")
    print("played  bought  five aces  chips  player")
    for row in table.rows:
        print(f"{row.games:>6}  {row.lost:>6}  {row.five_aces:>9}  {row.chips:>5}  {row.name}")


@app.command()
def transcript(game: GameNumber) -> None:
    """Print one game as text that `dicecup score` reads."""
    sys.stdout.buffer.write(_history().transcript(game).encode())


@app.command()
def csv() -> None:
    """Print every game as CSV, for a spreadsheet."""
    sys.stdout.buffer.writelines(chunk.encode() for chunk in _history().csv())


@app.command()
def cases(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Export the throws that people corrected, as labelled pictures."""
    from firmware.doctor.corrections import export_corrected

    count = export_corrected(Home.find(), folder)
    print(f"Corrected throws written to {typer.format_filename(folder)}: {count}")


@app.command()
def rename(name: str, new_name: str) -> None:
    """Rename a regular, in past games too."""
    history = _history()
    history.rename(history.regular_called(name), new_name)
    print(f"{name} is now {new_name}.")


@app.command()
def forget(name: str) -> None:
    """Erase a regular's name. Their games stay, as a guest's."""
    history = _history()
    history.forget(history.regular_called(name))
    print(f"{name} is forgotten.")


def _history() -> "History":
    from firmware.settings import read_settings
    from firmware.store.history import History

    home = Home.find()
    return History(home, read_settings(home))


def _print_struct(value: object) -> None:
    import msgspec

    print_json(msgspec.to_builtins(value))
