"""`dicecup run`."""

import logging
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def run(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The display's port, in place of the settings'.")
    ] = None,
) -> None:
    """Referee the real table, and serve its display."""
    from firmware.daemon import running
    from firmware.home import Home

    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    with running(Home.find(), port=port) as daemon:
        print(f"The display is at {daemon.url}", flush=True)
        daemon.wait()
