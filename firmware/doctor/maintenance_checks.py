"""Checks of what a technician needs on a visit: which unit this is, a USB stick, and upgrades."""

from firmware.doctor.context import Context
from firmware.doctor.findings import UncheckedError, Verdict, fail, ok, warn
from firmware.doctor.stick import find_stick
from firmware.errors import BadInputError
from firmware.upgrade.bundle import trusted_keys
from firmware.upgrade.outcome import last_outcome
from firmware.upgrade.system import System
from firmware.version import version

EFI_TYPES = ("c12a7328-f81f-11d2-ba4b-00a0c93ec93b", "0xef")


def unit(context: Context) -> Verdict:
    if name := context.settings.unit.name:
        return ok(f"{name} runs dicecup {version()}.")
    return warn(f"It runs dicecup {version()}, and has no name.", "dicecup settings set unit.name NAME")


def stick(context: Context) -> Verdict:
    machine = context.machine
    if not (machine.root / "run/udev/data").is_dir():
        raise UncheckedError("udev is not running.", "Save files with the commands instead.")
    disks = map(machine.properties, machine.root.glob("run/udev/data/b*"))
    on_usb = [disk for disk in disks if disk.get("ID_BUS") == "usb"]
    # A Pi that boots from USB has a disk of its own there.
    own = {disk.get("ID_SERIAL") for disk in on_usb if disk.get("ID_FS_LABEL") == "bootfs"}
    volumes = [disk for disk in on_usb if disk.get("ID_FS_TYPE") and disk.get("ID_SERIAL") not in own]
    if not volumes:
        return ok("None is plugged in.")
    kinds = {disk["ID_FS_TYPE"] for disk in volumes if disk.get("ID_PART_ENTRY_TYPE") not in EFI_TYPES}
    if not kinds & {"vfat", "exfat"}:
        found = ", ".join(sorted(kinds)) or "only an EFI partition"
        return fail(f"The stick has {found}, so nothing can be saved to it.", "Format it as FAT or exFAT.")
    try:
        return ok(f"Files are saved to {find_stick(machine.root)}.")
    except BadInputError:
        return fail("A stick is plugged in, but it cannot be written.", "Unlock it, and plug it in again.")


def upgrade(context: Context) -> Verdict:
    system = System(context.machine.root)
    if not system.linked("current"):
        raise UncheckedError("this is not an installed table.", "Run `sudo systemd/install.sh`.")
    outcome = last_outcome(system)
    if outcome and outcome.failed:
        return warn(outcome.sentence, "Mend the cause, and upgrade again.")
    try:
        trusted_keys(system.key)
    except BadInputError:
        return warn("It has no key, so it refuses every upgrade.", "sudo systemd/install.sh --key FILE.pub")
    return ok(f"It takes signed upgrades. {outcome.sentence if outcome else ''}".strip())
