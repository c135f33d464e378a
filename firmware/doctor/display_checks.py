"""Checks the screen: that it shows the page the right way up, and takes touches where they land."""

import re

from firmware.doctor.context import Context
from firmware.doctor.findings import UncheckedError, Verdict, fail, ok, warn
from firmware.doctor.machine import Machine
from firmware.lock import running_port

RESTART = "Run `sudo systemctl restart dicecup-kiosk`, then see `dicecup logs --kiosk`."
UNTURNED = "1 0 0 0 1 0"
POINTERS = {"ID_INPUT_MOUSE", "ID_INPUT_POINTINGSTICK", "ID_INPUT_TOUCHPAD"}
FIRST_EVENT_MINOR = 64


def display(context: Context) -> Verdict:
    machine = context.machine
    if not (ports := sorted(machine.root.glob("sys/class/drm/card*-*/status"))):
        raise UncheckedError("this machine lists no display ports.", "Open the page in a browser to see it.")
    if not (screens := [port.parent for port in ports if machine.read(port) == "connected"]):
        return fail("No screen is connected.", "Check its cable and power, and restart with it switched on.")
    # The one that systemd/kiosk-prepare.sh takes.
    screen = min(screens, key=lambda screen: "-DSI-" not in screen.name)
    size = (machine.read(screen / "modes") or "unknown").split()[0]
    detail = f"{screen.name.partition('-')[2]} at {size}"
    kiosk = machine.unit("dicecup-kiosk.service")
    if not kiosk or kiosk["LoadState"] != "loaded":
        raise UncheckedError(f"{detail}, but there is no kiosk.", "Run the installer, or use any browser.")
    if kiosk["ActiveState"] != "active":
        return fail(f"{detail}, but the kiosk is {kiosk['ActiveState']}.", "See `dicecup logs --kiosk`.")
    if (rotation := _rotation(context.settings.display.rotation, size)) != "0":
        detail += f", turned {rotation} degrees"
    if machine.read("run/dicecup-kiosk/rotation") != rotation:
        return fail(f"{detail}, but the kiosk has not set that rotation.", RESTART)
    port = running_port(context.home)
    if not port or machine.get(port, "/api/help/kiosk") is not True:
        cure = "Wait a minute: the kiosk opens it again by itself. Then see D40 and `dicecup logs --kiosk`."
        return fail(f"{detail}, but the page is not showing.", cure)
    return _input_fault(machine, detail, turned=rotation != "0") or ok(f"{detail}, and the page is showing.")


def _rotation(setting: str, size: str) -> str:
    if setting != "auto":
        return setting
    found = re.match(r"(\d+)x(\d+)", size)
    return "90" if found and int(found[1]) < int(found[2]) else "0"


def _input_fault(machine: Machine, detail: str, *, turned: bool) -> Verdict | None:
    devices = _input_devices(machine)
    if not (panels := [device for device in devices if "ID_INPUT_TOUCHSCREEN" in device]):
        return warn(f"{detail}, but there is no touch panel.", "Press the display's cables home.")
    if turned and any(panel.get("LIBINPUT_CALIBRATION_MATRIX", UNTURNED) == UNTURNED for panel in panels):
        return fail(f"{detail}, but its touches are not turned with it.", RESTART)
    if any(POINTERS & device.keys() for device in devices):
        cure = "Unplug the mouse. If there is none, run the installer again and restart the table."
        return warn(f"{detail}, but a pointer puts a cursor on it.", cure)
    return None


def _input_devices(machine: Machine) -> list[dict[str, str]]:
    """Those that the kiosk listens to. 13 is the kernel's major number for input."""
    files = machine.root.glob("run/udev/data/c13:*")
    devices = (machine.properties(file) for file in files if int(file.name[4:]) >= FIRST_EVENT_MINOR)
    return [device for device in devices if "LIBINPUT_IGNORE_DEVICE" not in device]
