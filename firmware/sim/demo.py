"""The daemon's own engine and page on a simulated bar, in a home that is thrown away."""

import secrets
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

from firmware.daemon.daemon import Daemon, running
from firmware.engine import Engine
from firmware.home import Home
from firmware.replay import Line, Referee
from firmware.sim import routes
from firmware.sim.bar import Bar
from firmware.sim.game import Game
from firmware.sim.live import LiveBar
from firmware.table.commands import Start
from firmware.web import serving
from hw.devices import Devices
from hw.speaker import AlsaSpeaker
from vision import Reader

TAVERN = 1  # The look of the bar that visitors see.


@contextmanager
def playable(port: int | None, seed: int | None, start: Start | None = None) -> Iterator[Daemon]:
    bar = LiveBar(_or_chance(seed), TAVERN, filming=False)
    devices = Devices(bar.camera, bar.sensor, speaker=AlsaSpeaker())
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        running(Home(Path(home)), devices, Reader(), port, [routes.plugin(bar)]) as daemon,
        ThreadPoolExecutor(1) as meanwhile,
    ):
        if start:
            daemon.engine.submit(start, None).result()
        # Calibrating takes a while, and the visitor can be choosing players meanwhile.
        setting_up = meanwhile.submit(_set_up, daemon.engine, bar)
        setting_up.add_done_callback(Future.result)  # A failure is logged.
        yield daemon


def _set_up(engine: Engine, bar: LiveBar) -> None:
    engine.use_reader(Reader(bar.rig()))
    bar.filming = True


def play_by_itself(start: Start, seed: int | None, port: int | None = None) -> Iterator[Line]:
    """One game at full speed, with its display served meanwhile if a port is given."""
    seed = _or_chance(seed)
    bar = Bar(seed, TAVERN)
    with (
        Engine(None, Reader(bar.rig())) as engine,
        nullcontext() if port is None else serving(engine, port),
    ):
        engine.apply(start)
        referee = Referee(engine)
        for _ in Game(bar, [seat.name for seat in engine.snapshot.seats], seed).shakes():
            for frame, edges in bar.play():
                yield from referee.see(frame, edges)
        yield from referee.finish()


def _or_chance(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else seed
