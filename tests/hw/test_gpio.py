import itertools
import sys
import types
from pathlib import Path

import pytest
from gpiozero.pins.mock import MockFactory

from hw.devices import DeviceError, Edge, Press
from hw.gpio import GpioLamp, PushButtons, ShakeSwitch, open_header


@pytest.fixture
def pins():
    factory = MockFactory()
    yield factory
    factory.reset()
    factory.close()


def pulse(pin):
    pin.drive_low()
    pin.drive_high()


def test_the_switch_reports_both_edges_once_and_is_not_debounced(pins):
    switch = ShakeSwitch(pins, 17, clock=itertools.count(1).__next__)
    pulse(pins.pin(17))
    pulse(pins.pin(17))

    assert (pins.pin(17).pull, pins.pin(17).bounce) == ("up", None)
    assert switch.edges(3) == [Edge(1, 0), Edge(2, 1), Edge(3, 0)]
    assert switch.edges(9) == [Edge(4, 1)]
    switch.close()
    pulse(pins.pin(17))
    assert switch.edges(9) == []


def test_each_button_counts_as_it_goes_down(pins):
    buttons = PushButtons(pins, 23, 24, clock=itertools.count(1).__next__)
    pulse(pins.pin(24))
    pins.pin(23).drive_low()

    assert buttons.presses(9) == [Press(1, "undo"), Press(2, "stand")]
    assert pins.pin(23).bounce == pins.pin(24).bounce == 0.02


def test_one_button_can_be_fitted_alone(pins):
    buttons = PushButtons(pins, None, 24)
    pulse(pins.pin(23))
    pulse(pins.pin(24))

    assert [press.button for press in buttons.presses(float("inf"))] == ["undo"]


def test_an_exception_in_a_callback_silences_nothing(pins):
    times = iter([0, 1])
    switch = ShakeSwitch(pins, 17, clock=lambda: 1 / next(times))
    pulse(pins.pin(17))

    assert switch.edges(9) == [Edge(1, 1)]


def test_the_lamp_lights_blinks_and_is_left_dark(pins):
    lamp, pin = GpioLamp(pins, 18), pins.pin(18)
    lamp.show("on")
    assert pin.state
    lamp.show("off")
    assert not pin.state

    pin.clear_states()
    lamp.show("slow")
    lamp.close()
    assert [change.state for change in pin.states] == [False, True, False]


@pytest.fixture
def board(tmp_path, monkeypatch):
    """Fits chips with these labels (None: may not be opened), under gpiozero's real LGPIOFactory."""

    def board(labels):
        lgpio = types.ModuleType("lgpio")
        lgpio.error = type("error", (Exception,), {})
        lgpio.BOTH_EDGES, lgpio.RISING_EDGE, lgpio.FALLING_EDGE = 3, 1, 2
        lgpio.SET_PULL_NONE = 128
        lgpio.handles = set()

        def gpiochip_open(chip):
            if labels[chip] is None:
                raise lgpio.error("can not open gpiochip")
            lgpio.handles.add(chip << 16)
            return chip << 16

        lgpio.gpiochip_open, lgpio.gpiochip_close = gpiochip_open, lgpio.handles.remove
        lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle >> 16}", labels[handle >> 16]]
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        for chip in labels:
            (tmp_path / f"gpiochip{chip}").touch()
        return lgpio

    yield board
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 1: None, 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_its_label(board, tmp_path, labels, header):
    lgpio, here = board(labels), Path.cwd()
    factory = open_header(tmp_path)

    assert factory.chip == header
    factory.close()
    assert not lgpio.handles and Path.cwd() == here


@pytest.mark.parametrize(
    ("labels", "kind"), [({}, "absent"), ({0: None}, "denied"), ({0: "INT34C5:00"}, "unsupported")]
)
def test_no_header_is_an_error_with_the_cause(board, tmp_path, labels, kind):
    board(labels)
    with pytest.raises(DeviceError) as raised:
        open_header(tmp_path)

    assert raised.value.kind == kind
