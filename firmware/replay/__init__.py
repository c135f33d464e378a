"""Records a table's devices into a folder, and plays such a folder through the engine again."""

from firmware.replay.folder import Recording
from firmware.replay.playback import Line, Referee, replay
from firmware.replay.recorder import Recorder

__all__ = ["Line", "Recorder", "Recording", "Referee", "replay"]
