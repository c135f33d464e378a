"""The former name of `Players`."""

from firmware.sim.players import Players as Game

__all__ = ["Game"]
