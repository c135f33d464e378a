"""What virtual-camera.sh runs inside its root: stream, time out, recover, busy, crash and reopen."""

import contextlib
import os
import signal
import sys
import time
from importlib.metadata import version
from pathlib import Path

from hw.camera import Choice, LiveCamera
from hw.camera.picamera import PiCamera
from hw.camera.process import CameraProcess
from hw.devices import DeviceError
from tests.proofs import virtual_child
from tests.proofs.waiting import wait_for

children = []


def start():
    children.append(CameraProcess([sys.executable, "-m", "tests.proofs.virtual_child"]))
    return children[-1]


def stream(camera):
    frames = [wait_for(camera, fault=False)[0] for _ in range(60)]
    times = [frame.t_s for frame in frames]
    asked_s = time.monotonic()
    small, full = frames[-1].small, frames[-1].full()
    full_ms = (time.monotonic() - asked_s) * 1000
    assert times == sorted(set(times))
    assert small.shape == (240, 320) and small.std() > 20
    assert full.shape == (1232, 1640, 3) and full.std() > 20
    return f"60 frames at {59 / (times[-1] - times[0]):.1f} a second; a full picture in {full_ms:.0f} ms"


def fail_and_recover(camera, how, kind):
    child = children[-1]
    os.kill(child.pid, how)
    error, took_s = wait_for(camera, fault=True)
    assert error.kind == kind and took_s < 3, (error, took_s)
    failed_s = time.monotonic()
    if kind == "stalled":
        # It must end by itself: that shows that cancel, stop and close did not hang.
        assert "sent no picture" in error.detail and child.ended(2)
    wait_for(camera, fault=False)
    mended_s = time.monotonic() - failed_s
    return f"{error.kind} after {took_s:.2f} s, frames again {mended_s:.2f} s later"


def busy():
    """In one process, since the virtual pipeline has no device for two to fight over."""
    virtual_child.patch()
    with contextlib.closing(PiCamera(60, None)):
        try:
            PiCamera(60, None)
        except DeviceError as error:
            assert error.kind == "busy", error
            return str(error)
    raise AssertionError("the camera opened twice")


def main():
    print("picamera2", version("picamera2"))
    with contextlib.closing(LiveCamera(Choice("pi"), start=start)) as camera:
        print("stream:", stream(camera))
        status = Path(f"/proc/{children[-1].pid}/status").read_text().splitlines()
        print(
            "memory:", *(" ".join(line.split()) for line in status if line.startswith(("VmRSS", "RssAnon")))
        )
        camera.held = held = camera.mode
        print("held:", stream(camera))
        print("time out:", fail_and_recover(camera, signal.SIGUSR1, "stalled"))
        print("crash:", fail_and_recover(camera, signal.SIGKILL, "died"))
    with contextlib.closing(LiveCamera(Choice("pi"), held, start=start)) as camera:
        print("reopen:", stream(camera))
    print("busy:", busy())
    assert all(child.ended() for child in children)
    print("passed; no process is left")


if __name__ == "__main__":
    main()
