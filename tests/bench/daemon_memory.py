"""The daemon's peak memory: python -m tests.bench.daemon_memory [THROWS]

A daemon with the real reader, journal, pictures and server referees rendered 1640x1232 frames, while a
client follows its state and fetches its photos. As on a Pi, the frames come down a pipe from another
process, whose memory is not counted.
"""

import json
import pickle
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

SIZE = (1640, 1232)
PLAYERS = ("Ann", "Bo", "Cy")


class PipedCamera:
    def __init__(self):
        self._began_s = time.monotonic()

    def capture(self, timeout_s):
        from hw.devices import Frame

        t_s, small = self._ask("next")
        return Frame(self._began_s + t_s, small, lambda: self._ask("full"))

    def _ask(self, what):
        print(what, flush=True)
        return pickle.load(sys.stdin.buffer)


def serve(folder):
    from firmware.daemon import running
    from firmware.home import Home
    from firmware.table.commands import Start
    from hw.devices import Devices

    with running(Home(folder), Devices(PipedCamera()), port=0) as daemon:
        daemon.engine.submit(Start(PLAYERS), None)
        daemon.wait()


def measure(throws: int = 20) -> dict[str, float]:
    from firmware.home import Home
    from firmware.lock import running_port
    from firmware.setup import Rigs
    from firmware.sim import Bar
    from firmware.sim.players import Players
    from tests.bench.soak import memory_mb
    from vision.synth.stage import Stage

    bar = Bar(seed=7)
    bar.renderer.stage = Stage(7, SIZE, bar.renderer.stage.die_mm)
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        Rigs(home.rigs).add(bar.rig(), "a benchmark")
        command = [sys.executable, "-m", "tests.bench.daemon_memory", "--serve", scratch]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:

            def send(value):
                pickle.dump(value, daemon.stdin)
                daemon.stdin.flush()

            try:
                daemon.stdout.readline()
                for _ in zip(range(throws), Players(bar, PLAYERS, seed=7).shakes(), strict=False):
                    for frame, _ in bar.play():
                        send((frame.t_s, frame.small))
                        while daemon.stdout.readline() == b"full\n":
                            send(frame.full())
                    url = f"http://127.0.0.1:{running_port(home)}/api"
                    with urlopen(f"{url}/state") as answer:
                        called = json.load(answer)["throws"]
                    for path in (f"pictures/{called[-1]['picture']}/photo.jpg", "odds") if called else ():
                        urlopen(f"{url}/{path}").close()
                return {"peak_mb": round(memory_mb("VmHWM", daemon.pid), 1), "throws_called": len(called)}
            finally:
                daemon.kill()
                with suppress(BrokenPipeError):
                    daemon.stdin.close()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(Path(sys.argv[2]))
    else:
        print(json.dumps(measure(*map(int, sys.argv[1:]))))
