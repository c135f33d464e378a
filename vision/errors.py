"""What vision refuses, with the cause and the cure."""


class VisionError(Exception):
    """A picture or a calibration cannot be used."""


class NewerRigError(VisionError):
    """The calibration is sound, but a later version wrote it."""
