"""Waits on a live camera, in real time."""

import time

from hw.devices import DeviceError


def wait_for(camera, *, fault):
    """The next fault or the next frame, and how long it took."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < 30:
        try:
            frame = camera.capture(0.1)
            if not fault:
                return frame, waited
        except TimeoutError:
            pass
        except DeviceError as error:
            if fault and error.kind != "starting":
                return error, time.monotonic() - began
    raise AssertionError(f"no {'fault' if fault else 'frame'} in 30 s")
