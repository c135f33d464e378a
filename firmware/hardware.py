"""Opens the real devices that the settings describe."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Protocol, TypeVar

from firmware.settings import Settings
from hw.camera import Choice, LiveCamera, Mode
from hw.camera.exposure import mat_grey
from hw.devices import DeviceError, Devices
from hw.gpio import GpioLamp, PinFactory, PushButtons, ShakeSwitch, open_header
from hw.small_stream import small_of
from hw.speaker import AlsaSpeaker
from vision import Rig


class _Closes(Protocol):
    def close(self) -> None: ...


Device = TypeVar("Device", bound=_Closes)


def mode_of(rig: Rig | None) -> Mode | None:
    """The camera's stored mode, holding the mat as bright as it was when calibrated."""
    if rig is None or (mode := Mode.from_stored(rig.camera)) is None:
        return None
    mat = tuple((x / rig.size[0], y / rig.size[1]) for x, y in rig.corners)
    return replace(mode, mat=mat, grey=mat_grey(small_of(rig.empty), mat))


@contextmanager
def open_devices(
    settings: Settings, rig: Rig | None, header: Callable[[], PinFactory] = open_header
) -> Iterator[Devices]:
    """Missing hardware raises nothing. The camera tells its troubles when asked; the rest are in `faults`."""
    faults: list[DeviceError] = []
    with ExitStack() as stack:

        def fit(name: str, wire: Callable[[], Device]) -> Device | None:
            try:
                return stack.enter_context(closing(wire()))
            except DeviceError as error:
                faults.append(error)
            except Exception as error:  # lgpio's errors share no base with gpiozero's.
                cure = "Check the gpio settings, and that no other program holds the pin."
                faults.append(DeviceError("busy", f"The {name} cannot be used: {error}.", cure))
            return None

        pins, chosen = settings.gpio, settings.camera
        shake_pin = pins.shake_pin if settings.sensor.mounting != "none" else 0
        sensor = buttons = lamp = None
        wired = shake_pin or pins.stand_pin or pins.undo_pin or pins.lamp_pin
        if wired and (factory := fit("GPIO header", header)):
            if shake_pin:
                sensor = fit("shake switch", lambda: ShakeSwitch(factory, shake_pin))
            if pins.stand_pin or pins.undo_pin:
                both = pins.stand_pin or None, pins.undo_pin or None
                buttons = fit("buttons", lambda: PushButtons(factory, *both))
            if pins.lamp_pin:
                lamp = fit("lamp", lambda: GpioLamp(factory, pins.lamp_pin))
        camera = LiveCamera(Choice(chosen.kind, chosen.usb_index, chosen.mains_hz), mode_of(rig))
        stack.callback(camera.close)
        yield Devices(camera, sensor, buttons, lamp, AlsaSpeaker(), tuple(faults))
