"""The one engine behind `run`, `demo` and `replay`."""

from firmware.engine.engine import Engine, Step

__all__ = ["Engine", "Step"]
