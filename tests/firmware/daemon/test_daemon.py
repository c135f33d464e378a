import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, nullcontext, suppress
from traceback import walk_stack
from urllib.request import Request, urlopen

import numpy as np
import pytest

from firmware.daemon.daemon import Daemon, running
from firmware.home import Home
from firmware.lock import running_port
from firmware.settings.file import change_settings
from firmware.setup import Rigs
from firmware.sim import Bar
from hw.devices import Devices
from hw.simulated import SimulatedCamera
from tests.firmware.engine.faults import banners

RUN = [sys.executable, "-m", "firmware", "run", "--port", "0"]


@pytest.fixture
def systemd(monkeypatch):
    # A short path, since a socket's may not be long.
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        listener.bind(f"{folder}/notify")
        listener.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        monkeypatch.setenv("WATCHDOG_USEC", "40000")
        yield listener


@pytest.fixture
def start(systemd):
    """`dicecup run`, with a webcam that is not there."""
    change_settings(Home.find(), {"camera.kind": "usb", "camera.usb_index": 63, "sound.mute": True})
    with ExitStack() as stack:

        def start():
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            daemon = stack.enter_context(subprocess.Popen(RUN, **pipes))
            stack.callback(daemon.kill)
            while systemd.recv(64) != b"READY=1":
                pass
            return daemon, daemon.stdout.readline().split()[-1]

        yield start


def state(url):
    with urlopen(f"{url}api/state") as answer:
        return json.load(answer)


def tap(url, **command):
    order = json.dumps({"command": command, "revision": state(url)["revision"]}).encode()
    headers = {"Content-Type": "application/json", "Origin": url.rstrip("/")}
    with urlopen(Request(f"{url}api/command", order, headers)) as answer:
        return json.load(answer)


def test_with_no_camera_it_says_so_plays_by_taps_survives_kill_9_and_stops_cleanly(start):
    daemon, url = start()
    said = ""
    while "tap the dice in" not in said:
        said += (line := daemon.stderr.readline())
        assert line, said
    assert "Plug" in said and "Traceback" not in said
    tap(url, type="start", players=["Ann", ""], first=1)
    shown = tap(url, type="tap_in", thrown=[1, 1, 2, 3, 4])
    assert url.endswith(f":{running_port(Home.find())}/")

    second = subprocess.run(RUN, capture_output=True, text=True)
    assert second.returncode == 2 and "already running" in second.stderr

    daemon.kill()
    # The camera's process shares these pipes, so they close only when it has gone too.
    daemon.communicate(timeout=60)
    daemon, url = start()
    assert {**state(url), "banners": []} == {**shown, "banners": []}

    daemon.send_signal(signal.SIGTERM)
    _, said = daemon.communicate(timeout=60)
    assert daemon.returncode == 0 and "Traceback" not in said
    assert running_port(Home.find()) is None


def grey_camera():
    return Devices(SimulatedCamera(np.full((96, 128, 3), 90, np.uint8)))


def test_a_stuck_engine_stops_feeding_the_watchdog(systemd):
    stuck, freed = threading.Event(), threading.Event()
    with running(Home.find(), grey_camera(), port=0) as daemon:
        daemon.engine.call(lambda: (stuck.set(), freed.wait(60)))
        assert stuck.wait(60)
        systemd.setblocking(False)
        with suppress(BlockingIOError):
            while systemd.recv(64):
                pass

        systemd.settimeout(0.2)
        with pytest.raises(TimeoutError):
            systemd.recv(64)
        assert state(daemon.url)["phase"] == "idle"

        freed.set()
        systemd.settimeout(60)
        assert systemd.recv(64) == b"WATCHDOG=1"


@pytest.fixture
def ctrl_c_heard():
    """A job that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="It needs POSIX signals.")
@pytest.mark.parametrize(
    ("stop", "ending"),
    [(signal.SIGINT, nullcontext()), (signal.SIGTERM, pytest.raises(SystemExit, match="0"))],
    ids=["Ctrl-C", "SIGTERM"],
)
def test_a_stop_can_still_wait_for_a_busy_engine_after_a_signal(stop, ending, ctrl_c_heard):
    main, freed = threading.main_thread().ident, threading.Event()

    def interrupt_the_wait():
        while not any(
            frame.f_code is Daemon.wait.__code__
            for frame, _ in walk_stack(sys._current_frames()[main].f_back)
        ):
            pass
        signal.pthread_kill(main, stop)
        freed.wait(60)

    with running(Home.find(), grey_camera(), port=0) as daemon:
        (engine,) = (thread for thread in threading.enumerate() if thread.name == "engine")
        daemon.engine.call(interrupt_the_wait)
        with ending:
            daemon.wait()
        alive = engine.is_alive()
        freed.set()
    assert alive and engine not in threading.enumerate()


def test_a_damaged_rig_is_kept_aside_and_the_display_says_so():
    home, rig = Home.find(), Bar(seed=7).rig()
    Rigs(home.rigs).add(rig, "first")
    for file in Rigs(home.rigs).add(rig, "second").folder.iterdir():
        file.write_bytes(os.urandom(50))

    with running(home, grey_camera(), port=0) as daemon:
        assert daemon.engine.reader.rig.size == rig.size
        assert "rig" in banners(daemon.engine)

    assert [kept.name for kept in home.rigs.glob("*damaged*")] == ["0002.damaged-1"]
