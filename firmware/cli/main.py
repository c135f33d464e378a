"""Gathers the commands into `dicecup`."""

import sys

import typer

from firmware.cli import daemon, games, keeping, pictures, recordings, technician
from firmware.cli.output import BAD_INPUT, complain
from firmware.errors import BadInputError

app = typer.Typer(
    help="A camera referee for Wisconsin bar dice.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (daemon, recordings, games, pictures, technician, keeping):
    app.add_typer(commands.app)


def main() -> None:
    try:
        app(prog_name="dicecup")
    except BadInputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
