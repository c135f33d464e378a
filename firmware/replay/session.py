"""The daemon on the real table, with a recorder listening."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from firmware.daemon.daemon import Daemon, running
from firmware.errors import BadInputError
from firmware.home import Home
from firmware.lock import holding
from firmware.replay.recorder import Recorder
from firmware.settings import read_settings
from firmware.setup import Rigs
from firmware.table.commands import Start
from hw.devices import Devices
from vision import Reader


@contextmanager
def recording(
    home: Home, folder: Path, port: int | None, start: Start | None = None, devices: Devices | None = None
) -> Iterator[tuple[Daemon, Recorder]]:
    """It plays in a journal of its own: commands name throws by numbers that a replay must arrive at too."""
    with ExitStack() as stack:
        stack.enter_context(holding(home))
        rig, notice = Rigs(home.rigs).load()
        if rig is None:
            raise BadInputError(notice or "The camera is not set up. Run `dicecup calibrate` first.")
        house = read_settings(home).house
        scratch = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if home.settings.exists():
            shutil.copy(home.settings, scratch.settings)
        daemon = stack.enter_context(running(scratch, devices, Reader(rig), port))
        recorder = stack.enter_context(Recorder(folder, rig, house))
        stack.enter_context(daemon.engine.listening(recorder.write))
        if start:
            daemon.engine.submit(start, None).result()
        yield daemon, recorder
