"""What the owner and the technician can set, and the TOML file that holds it."""

from firmware.settings.file import SettingsFile, read_settings
from firmware.settings.model import Settings

__all__ = ["Settings", "SettingsFile", "read_settings"]
