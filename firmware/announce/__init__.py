"""The voice and the lamp. Both follow the table's snapshots and nothing else."""

from firmware.announce.announcer import Announcer
from firmware.announce.speech import say, synthesizer

__all__ = ["Announcer", "say", "synthesizer"]
