"""Records a table's devices into a folder, and plays such a folder through the engine again."""

from firmware.replay.playback import Line, Referee, replay
from firmware.replay.recorder import Recorder
from firmware.replay.recording import Label, Recording

__all__ = ["Label", "Line", "Recorder", "Recording", "Referee", "replay"]
