"""The station as a command finds it: through the running daemon, or else by opening the devices."""

import http.client
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import cv2
import msgspec
import numpy as np

from firmware.daemon.lock import running_port
from firmware.errors import BadInputError
from firmware.hardware import open_devices
from firmware.home import Home
from firmware.settings import Settings
from firmware.setup.local import DirectStation
from firmware.setup.station import Loan, Sample, Station
from hw.devices import Glow, Picture
from vision import Rig

ANSWER_S = 15.0


@contextmanager
def open_station(home: Home, settings: Settings, rig: Rig | None) -> Iterator[Station]:
    if port := running_port(home):
        with closing(RemoteStation(port)) as station:
            yield station
    else:
        with open_devices(settings, rig) as devices:
            yield DirectStation(devices)


class RemoteStation:
    def __init__(self, port: int) -> None:
        self._port = port
        self._borrowed = False

    def picture(self) -> Picture:
        data = np.frombuffer(self._ask("picture.bmp"), np.uint8)
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)

    def sample(self, seconds: float) -> Sample:
        return msgspec.json.decode(self._ask("sample", {"seconds": seconds}), type=Sample)

    def glow(self, glow: Glow) -> None:
        self._ask("glow", {"glow": glow})

    def borrow(self, loan: Loan) -> None:
        self._borrowed = True
        self._ask("borrow", loan)

    def give_back(self) -> None:
        self._borrowed = False
        self._ask("give-back", {})

    def close(self) -> None:
        if self._borrowed:
            with suppress(BadInputError):
                self.give_back()

    def _ask(self, what: str, body: object = None) -> bytes:
        method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=ANSWER_S)) as daemon:
                daemon.request(method, f"/api/station/{what}", data)
                response = daemon.getresponse()
                answer = response.read()
            if response.status != http.client.OK:
                raise BadInputError(msgspec.json.decode(answer)["error"])
        except (OSError, http.client.HTTPException, msgspec.DecodeError) as error:
            raise BadInputError(
                f"The daemon holds the devices but does not answer on port {self._port}: {error}. "
                "Restart it with `sudo systemctl restart dicecup`."
            ) from error
        return answer
