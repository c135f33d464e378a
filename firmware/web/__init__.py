"""The display's page, and the server that shows it snapshots and passes its commands on."""

from firmware.web.http import Plugin
from firmware.web.server import serving

__all__ = ["Plugin", "serving"]
