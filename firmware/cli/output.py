"""How every command answers: JSON lines on stdout, complaints on stderr, and the exit status."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from firmware.errors import BadInputError

CHECK_FAILED = 1
BAD_INPUT = 2

JsonFlag = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]


def print_json(line: Mapping[str, object]) -> None:
    print(json.dumps(line), flush=True)


def complain(message: object) -> None:
    print(f"dicecup: {message}", file=sys.stderr)


def answer_each(files: Iterable[Path], answer: Callable[[Path], None], *, as_json: bool) -> None:
    """Answers for the files in order. A bad one is reported in its place and the rest are still done."""
    bad = False
    for file in files:
        try:
            answer(file)
        except BadInputError as error:
            bad = True
            complain(error)
            if as_json:
                print_json({"file": str(file), "error": str(error)})
    if bad:
        raise typer.Exit(BAD_INPUT)
