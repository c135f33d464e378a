"""The old name of `middleware`."""

from firmware.web.middleware import TOO_FAST, Allowance

__all__ = ["TOO_FAST", "Allowance"]
