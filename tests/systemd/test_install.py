import configparser
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from firmware.settings import Settings

PROJECT = Path(__file__).parents[2]
SYSTEMD = PROJECT / "systemd"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(*command):
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


def dry_run(*options):
    done = run(SYSTEMD / "install.sh", "--dry-run", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@needs("shellcheck")
def test_shellcheck_passes():
    done = run("shellcheck", "-x", *SYSTEMD.glob("*.sh"), *PROJECT.glob("tests/proofs/*.sh"))

    assert done.returncode == 0, done.stdout


@needs("systemd-analyze")
@pytest.mark.parametrize(("slip", "passes"), [("", True), ("[Service]\nWatchdogSecs=5\n", False)])
def test_systemd_accepts_the_units_and_would_catch_a_slip(tmp_path, slip, passes):
    for unit in SYSTEMD.glob("*.service"):
        # It insists that the programs exist, and they are not installed here.
        text = re.sub(r"(?m)^ExecStart=/opt/\S+", "ExecStart=/bin/true", unit.read_text())
        (tmp_path / unit.name).write_text(text + slip)
    done = run("systemd-analyze", "verify", "--recursive-errors=no", *tmp_path.glob("*.service"))

    assert (done.returncode == 0) == passes, done.stderr


def test_the_daemon_is_watched_unprivileged_and_can_still_reach_its_devices():
    unit = configparser.ConfigParser(interpolation=None, strict=False)
    unit.read(SYSTEMD / "dicecup.service")
    service = unit["Service"]

    assert (service["Type"], service["User"], service["Restart"]) == ("notify", "dicecup", "always")
    assert service["WatchdogSec"] and unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert {"AF_UNIX", "AF_NETLINK"} <= set(service["RestrictAddressFamilies"].split())
    assert not any(key in service for key in ("PrivateDevices", "ProtectClock", "DeviceAllow"))


def test_the_kiosk_falls_back_to_the_default_port():
    assert f"echo {Settings().display.port})" in (SYSTEMD / "kiosk.sh").read_text()


@needs("bash")
def test_every_file_is_installed_and_removed_again_but_the_history():
    copies = re.findall(r"install -D -m \d+ (.+) (\S+)", dry_run())
    removal = dry_run("--uninstall")

    assert {Path(source) for source, _ in copies} == set(SYSTEMD.iterdir()) - {SYSTEMD / "install.sh"}
    assert all(f"rm -f {target}\n" in removal for _, target in copies)
    assert "/var/lib" not in removal


@needs("bash")
def test_numpy_is_held_and_the_imports_are_checked_before_the_switch():
    assert re.search(r"pip install .*numpy==.*import .*picamera2, lgpio.*mv -T", dry_run(), re.DOTALL)


@needs("bash")
def test_the_pi_and_the_kiosk_can_be_left_out():
    plan = dry_run("--no-pi", "--no-kiosk")

    assert "picamera2" not in plan and " cage " not in plan


@needs("bash")
def test_a_mistyped_option_does_nothing():
    done = run(SYSTEMD / "install.sh", "--dry-run", "--unistall")

    assert (done.returncode, done.stdout) == (2, "")
    assert "--unistall" in done.stderr
