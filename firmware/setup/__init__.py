"""Setting a table up, and the calibrations that come of it."""

from firmware.setup.rigs import Rigs

__all__ = ["Rigs"]
