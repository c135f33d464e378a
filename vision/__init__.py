"""Reads dice in a picture: `Reader(rig).read(picture)`. Pictures are BGR arrays, as OpenCV's are."""

from vision.annotation import annotate
from vision.calibration.calibrate import calibrate
from vision.errors import NewerRigError, VisionError
from vision.reader import Reader
from vision.reading import Die, Reading
from vision.rig import Rig

__all__ = ["Die", "NewerRigError", "Reader", "Reading", "Rig", "VisionError", "annotate", "calibrate"]
