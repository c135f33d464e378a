"""Makes an upgrade bundle from a checkout, on any machine with the internet."""

import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from email import message_from_bytes
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from firmware.errors import BadInputError
from firmware.upgrade import system_files
from firmware.upgrade.bundle import SUFFIX, write_bundle
from firmware.upgrade.jobs import checkout_version
from firmware.upgrade.system import run_or_fail


class Target(NamedTuple):
    """An operating system. Its numpy comes from apt, so the wheels must suit that one."""

    python: str
    numpy: str
    glibc_minor: int


TARGETS = {"Bookworm": Target("3.11.2", "1.24.2", 36), "Trixie": Target("3.13.5", "2.2.4", 41)}


def build_bundle(
    checkout: Path, private_key: Path, folder: Path, machine: str, run: Callable[..., str] = run_or_fail
) -> Path:
    if not (checkout / system_files.FOLDER / "files.txt").exists():
        raise BadInputError(f"{checkout} is not a checkout of dicecup. Run this in one, or give --source.")
    version = checkout_version(checkout)
    if (bundle := folder / f"dicecup-{version}-{machine}{SUFFIX}").exists():
        raise BadInputError(f"{bundle} is already there. Delete it, or give another folder.")
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, "contents")
        shutil.copytree(checkout / system_files.FOLDER, contents / system_files.FOLDER)
        run(*_PIP, "wheel", "--no-deps", "--wheel-dir", contents / "wheels", checkout.absolute())
        [own] = (contents / "wheels").iterdir()
        for name, target in TARGETS.items():
            for wheel in _download(own, target, machine, Path(scratch, name), run):
                if not wheel.name.startswith("numpy-"):
                    shutil.copyfile(wheel, contents / "wheels" / wheel.name)
        try:
            write_bundle(contents, version, machine, private_key, bundle)
        except OSError as error:
            raise BadInputError(
                f"{bundle} was not written: {error.strerror}. Is it full or locked?"
            ) from None
    return bundle


_PIP = sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"


def _download(own: Path, target: Target, machine: str, folder: Path, run: Callable[..., str]) -> list[Path]:
    """pip judges markers by the Python that runs it, so what only the table's needs is asked for by name."""
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, target.glibc_minor + 1))]
    flags = [f"--platform={platform}_{machine}" for platform in platforms]
    flags += ["--only-binary=:all:", f"--python-version={target.python}", f"--dest={folder}"]
    wanted: set[str] = set()
    missing = {str(own), f"numpy=={target.numpy}"}
    while missing - wanted:
        wanted |= missing
        run(*_PIP, "download", *flags, *sorted(wanted))
        wheels = sorted(folder.glob("*.whl"))
        have = {canonicalize_name(wheel.name.partition("-")[0]) for wheel in wheels}
        needs = (need for wheel in wheels for need in _needs(wheel, target, machine))
        missing = {
            f"{need.name}{need.specifier}" for need in needs if canonicalize_name(need.name) not in have
        }
    return wheels


def _needs(wheel: Path, target: Target, machine: str) -> Iterator[Requirement]:
    table = {
        "python_full_version": target.python,
        "python_version": target.python.rpartition(".")[0],
        "platform_machine": machine,
        "platform_system": "Linux",
        "sys_platform": "linux",
        "os_name": "posix",
        "extra": "",
    }
    with zipfile.ZipFile(wheel) as archive:
        name = min((name for name in archive.namelist() if name.endswith(".dist-info/METADATA")), key=len)
        needs = map(Requirement, message_from_bytes(archive.read(name)).get_all("Requires-Dist", []))
    return (need for need in needs if need.marker is None or need.marker.evaluate(table))
