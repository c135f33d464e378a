"""The shake switch, the buttons and the lamp, through gpiozero. Pins are BCM numbers."""

import contextlib
import logging
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from hw.devices import DeviceError, Edge, Glow, Press
from hw.event_queue import EventQueue

log = logging.getLogger(__name__)

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711")  # Pi 5, Pi 4
BUTTON_BOUNCE_S = 0.02
BLINK_S = {"slow": 0.6, "fast": 0.15}

# gpiozero has no type annotations.
PinFactory = Any


def open_header(dev: Path = Path("/dev")) -> PinFactory:
    """The pin factory for the Pi's 40-pin header. The caller closes it."""
    chips = sorted(int(path.name.removeprefix("gpiochip")) for path in dev.glob("gpiochip[0-9]*"))
    if not chips:
        raise DeviceError(
            "absent", "This machine has no GPIO.", "The switch, buttons and lamp need a Raspberry Pi 4 or 5."
        )
    chip = _find_header(_import_lgpio(), chips)
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=chip)


def _import_lgpio() -> ModuleType:
    # It makes a pipe in the working directory, which may not be writable, and keeps it open.
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            import lgpio
    except (ImportError, OSError) as error:
        raise DeviceError(
            "no_driver", f"lgpio does not load: {error}.", "Run the installer, which adds python3-lgpio."
        ) from error
    module: ModuleType = lgpio
    return module


def _find_header(lgpio: ModuleType, chips: list[int]) -> int:
    """Chip numbers move from kernel to kernel; labels do not."""
    labels = []
    for chip in chips:
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            try:
                labels.append(lgpio.gpio_get_chip_info(handle)[-1])
            finally:
                lgpio.gpiochip_close(handle)
            if labels[-1] in HEADER_LABELS:
                return chip
    if not labels:
        raise DeviceError("denied", "No GPIO chip can be opened.", "Add this user to the group gpio.")
    raise DeviceError(
        "unsupported", f"No GPIO chip is a Pi's header: {', '.join(labels)}.", "Use a Raspberry Pi 4 or 5."
    )


class _Input:
    """A pin that is pulled up and reports both edges."""

    def __init__(
        self, factory: PinFactory, pin: int, bounce_s: float | None, on_level: Callable[[int], None]
    ) -> None:
        self._on_level = on_level
        # The bare pin, since gpiozero's devices drop an edge that repeats the last level.
        self._pin = factory.pin(pin)
        self._pin.function = "input"
        self._pin.pull = "up"
        self._pin.bounce = bounce_s
        self._pin.edges = "both"
        self._pin.when_changed = self._changed

    def _changed(self, _ticks: float, level: int) -> None:
        # Every input shares this thread, and one exception would end it.
        try:
            self._on_level(int(level))
        except Exception:
            log.exception("A GPIO callback failed")

    def close(self) -> None:
        self._pin.when_changed = None
        self._pin.close()


class ShakeSwitch:
    """A vibration switch between the pin and ground, or an SW-420 module's DO on the pin."""

    def __init__(self, factory: PinFactory, pin: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._edges: EventQueue[Edge] = EventQueue()
        # Debouncing would swallow the chatter, which is the signal.
        self._input = _Input(factory, pin, None, lambda level: self._edges.add(Edge(clock(), level)))

    def edges(self, until_s: float) -> list[Edge]:
        return self._edges.take(until_s)

    def close(self) -> None:
        self._input.close()


class PushButtons:
    """Stand and Undo, each between its pin and ground. None: that one is not fitted."""

    def __init__(
        self,
        factory: PinFactory,
        stand_pin: int | None,
        undo_pin: int | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._presses: EventQueue[Press] = EventQueue()

        def wire(pin: int, button: Literal["stand", "undo"]) -> _Input:
            def on_level(level: int) -> None:
                if level == 0:
                    self._presses.add(Press(clock(), button))

            return _Input(factory, pin, BUTTON_BOUNCE_S, on_level)

        self._inputs = [] if stand_pin is None else [wire(stand_pin, "stand")]
        self._inputs += [] if undo_pin is None else [wire(undo_pin, "undo")]

    def presses(self, until_s: float) -> list[Press]:
        return self._presses.take(until_s)

    def close(self) -> None:
        for button in self._inputs:
            button.close()


class GpioLamp:
    """A lamp switched by a transistor, lit while the pin is high."""

    def __init__(self, factory: PinFactory, pin: int) -> None:
        from gpiozero import LED

        self._led = LED(pin, pin_factory=factory)
        self._glow: Glow = "off"

    def show(self, glow: Glow) -> None:
        if glow == self._glow:
            return
        self._glow = glow
        if glow in BLINK_S:
            self._led.blink(BLINK_S[glow], BLINK_S[glow])
        elif glow == "on":
            self._led.on()
        else:
            self._led.off()

    def close(self) -> None:
        self.show("off")
        self._led.close()
