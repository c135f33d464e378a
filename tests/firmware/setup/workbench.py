"""A rendered table to set up and examine, on a clock that only the camera moves."""

from functools import cache

from firmware.setup.local import DirectStation
from hw.devices import Devices, Edge
from hw.simulated import SimulatedButtons, SimulatedCamera, SimulatedLamp, SimulatedSensor, SimulatedSpeaker
from vision import calibrate
from vision.synth.stage import Stage

STAGE = Stage(3)


@cache
def flats():
    return STAGE.flat_throws()


@cache
def rig():
    sizes = {"mat_mm": STAGE.mat_mm, "die_mm": STAGE.die_mm, "camera_mm": STAGE.camera_mm}
    return calibrate(STAGE.empty(), flats()[:1], **sizes, corners=STAGE.corners)


def devices_with(camera):
    return Devices(camera, SimulatedSensor(), SimulatedButtons(), SimulatedLamp(), SimulatedSpeaker())


def shake(sensor, t_s=0.0):
    for edge in range(40):
        sensor.add(Edge(t_s + edge / 1000, edge % 2))


class Workbench:
    """`pictures`, if set, is an iterator that gives the camera a new view for each frame."""

    def __init__(self, fps=30):
        self.now_s, self.pictures = 0.0, None
        self.camera = SimulatedCamera(flats()[0], fps, self.clock, self._pass)
        self.devices = devices_with(self.camera)
        self.station = DirectStation(self.devices, self.clock)

    def clock(self):
        return self.now_s

    def _pass(self, seconds):
        self.now_s += seconds
        if self.pictures:
            self.camera.show(next(self.pictures))
