"""How the last upgrade or roll-back ended. It is kept, since the display restarts meanwhile."""

import json
from contextlib import suppress
from typing import NamedTuple

from firmware.files import write_durably
from firmware.upgrade.system import System

FILE = "outcome.json"


class Outcome(NamedTuple):
    sentence: str
    failed: bool


def note_outcome(system: System, sentence: str, *, failed: bool = False) -> str:
    with suppress(OSError):
        write_durably(system.prefix / FILE, json.dumps(Outcome(sentence, failed)._asdict()).encode())
    return sentence


def last_outcome(system: System) -> Outcome | None:
    with suppress(OSError, ValueError, TypeError):
        return Outcome(**json.loads((system.prefix / FILE).read_bytes()))
    return None
