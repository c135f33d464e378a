"""The old name of `storage`."""

from firmware.cli.storage import app

__all__ = ["app"]
