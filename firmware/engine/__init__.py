"""The one engine behind `run`, `demo` and `replay`."""

from firmware.engine.engine import Engine, Health, Step, rebuild

__all__ = ["Engine", "Health", "Step", "rebuild"]
