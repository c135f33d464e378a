"""Tells systemd that the daemon is up, and that its engine is still turning."""

import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from math import inf


class Systemd:
    """Does nothing unless systemd started this process."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        # Twice as often as systemd asks, to leave room for a slow read.
        self._feed_every_s = int(environment.get("WATCHDOG_USEC", 0)) / 4e6
        self._fed_s = -inf

    def ready(self) -> None:
        self._send(b"READY=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def feed_watchdog(self, t_s: float) -> None:
        if self._feed_every_s and t_s - self._fed_s >= self._feed_every_s:
            self._fed_s = t_s
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.setblocking(False)
                sender.sendto(message, self._address)
