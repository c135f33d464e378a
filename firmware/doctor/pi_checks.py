"""Checks of the Pi itself: its clock, its power and its heat."""

import re
import time
from pathlib import Path

from firmware.doctor.context import Context
from firmware.doctor.findings import UncheckedError, Verdict, fail, ok, warn
from firmware.doctor.machine import Machine

DAY_S = 86_400
TIMESYNC_STAMP = "var/lib/systemd/timesync/clock"
LEAST_BATTERY_UV = 2_300_000
WARM_C, HOT_C = 75, 82

# Bits of `vcgencmd get_throttled`. Each has a twin, 16 places up, for "since the Pi started".
UNDERVOLTAGE = 0b0001
SLOWED = 0b1110
EARLIER = 16


def clock(context: Context) -> Verdict:
    machine, now = context.machine, context.machine.now()
    shown = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(now))
    set_it = "Set it under Settings on the display, and fit a clock battery."
    if now < Path(__file__).stat().st_mtime - DAY_S:
        return fail(f"It says {shown}, which is before dicecup was installed.", set_it)
    if (stamp := machine.root / TIMESYNC_STAMP).exists() and (ahead_s := stamp.stat().st_mtime - now) > 300:
        jump = f"It says {shown}, but will jump {ahead_s / 3600:.1f} hours forward at the next start."
        return fail(
            jump, "Set it under Settings on the display, which also clears the time that timesyncd saved."
        )
    if (machine.root / "run/systemd/timesync/synchronized").exists():
        return ok(f"{shown}, from the network.")
    kept = machine.read("sys/class/rtc/rtc0/since_epoch")
    if kept is None:
        return warn(f"It says {shown}, but no battery clock keeps it through the night.", set_it)
    battery_uv = machine.read("sys/class/rtc/rtc0/battery_voltage")
    if battery_uv is not None and int(battery_uv) < LEAST_BATTERY_UV:
        return warn(f"It says {shown}, but the clock's battery has {int(battery_uv) / 1e6:.1f} V.", set_it)
    if abs(int(kept) - now) > 300:
        return warn(
            f"It says {shown}, {abs(int(kept) - now) / 60:.0f} minutes from the battery clock.", set_it
        )
    return ok(f"{shown}, and the battery clock agrees.")


def undervoltage(context: Context) -> Verdict:
    if (bits := _throttled(context.machine)) is None:
        raise UncheckedError("vcgencmd gives no answer.", "Only a Pi has it; the user needs the group video.")
    cure = "Use the official supply (27 W for a Pi 5, 15 W for a Pi 4), and a weaker light or speaker."
    if bits & UNDERVOLTAGE:
        return fail(f"The supply is too low now (throttled={bits:#x}).", cure)
    if bits >> EARLIER & UNDERVOLTAGE:
        return warn(f"The supply has dipped since the Pi started (throttled={bits:#x}).", cure)
    return ok(f"No dip since the Pi started (throttled={bits:#x}).")


def heat(context: Context) -> Verdict:
    if (reading := context.machine.read("sys/class/thermal/thermal_zone0/temp")) is None:
        raise UncheckedError("this machine shows no temperature.", "Run doctor on the Pi itself.")
    celsius, bits = int(reading) / 1000, _throttled(context.machine) or 0
    detail, cure = (
        f"{celsius:.0f} C; a Pi slows down from 80.",
        "Fit a fan or heat sink, and clear the vents.",
    )
    if celsius >= WARM_C:
        return (fail if celsius >= HOT_C else warn)(detail, cure)
    # A low supply slows it too, and has a check of its own.
    if bits >> EARLIER & SLOWED and not bits >> EARLIER & UNDERVOLTAGE:
        return warn(f"{detail} It has had to since it started (throttled={bits:#x}).", cure)
    return ok(detail)


def _throttled(machine: Machine) -> int | None:
    found = re.fullmatch(r"throttled=(0x[0-9a-f]+)", machine.run("vcgencmd", "get_throttled") or "")
    return int(found[1], 16) if found else None
