"""The engine on live devices, with its display."""

from firmware.daemon.daemon import Daemon, running

__all__ = ["Daemon", "running"]
