"""Runs every check."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from firmware.doctor import board, fittings, sight, software
from firmware.doctor.findings import Finding, UncheckedError, Verdict
from firmware.doctor.machine import Machine
from firmware.doctor.patient import Patient, rig_if_sound, settings_or_defaults
from firmware.home import Home
from firmware.setup.remote import open_station
from hw.speaker import AlsaSpeaker

# In the order of their codes. A check is named after its function.
CHECKS: tuple[Callable[[Patient], Verdict], ...] = (
    *(software.imports, software.permissions, software.settings),
    *(sight.camera, sight.frame_rate, sight.focus, sight.light, sight.flicker, sight.glare),
    *(sight.calibration, sight.drift),
    *(fittings.gpio, fittings.sensor, fittings.sound, fittings.display),
    *(software.services, software.disk, software.journal),
    *(board.clock, board.undervoltage, board.heat),
)


def judge(check: Callable[[Patient], Verdict], patient: Patient) -> Finding:
    try:
        verdict = check(patient)
    except UncheckedError as error:
        verdict = error.verdict
    except Exception as error:  # A sick machine can break any one check, and the rest are still wanted.
        verdict = UncheckedError(f"{error!r}.", "Mend the other faults first, then try again.").verdict
    return Finding.of(check.__name__, verdict)


def examine(patient: Patient) -> Iterator[Finding]:
    return (judge(check, patient) for check in CHECKS)


@contextmanager
def admitted(home: Home) -> Iterator[Patient]:
    """The table as a command finds it, with or without a daemon."""
    settings, rig = settings_or_defaults(home), rig_if_sound(home)
    with open_station(home, settings, rig) as station:
        yield Patient(home, settings, rig, station, AlsaSpeaker(), Machine())
