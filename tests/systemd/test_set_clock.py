import os
import time

import pytest

from tests.systemd.scripts import Shell


@pytest.mark.parametrize("works", [True, False])
def test_timesyncd_is_stopped_first_and_forgets_the_later_time_before_it_starts_again(tmp_path, works):
    shell, next_year = Shell(tmp_path), time.time() + 365 * 86400
    os.utime(shell.write("var/lib/systemd/timesync/clock", ""), (next_year, next_year))
    shell.program("systemctl", "[[ $1 != start ]] || stat -c %Y var/lib/systemd/timesync/clock >floor")
    shell.program("timedatectl", f"exit {int(not works)}")
    shell.program("fake-hwclock")

    assert (shell.run("set-clock.sh", "1800000000").returncode == 0) == works
    assert shell.calls()[1:] == [
        "systemctl stop systemd-timesyncd.service",
        "timedatectl set-time @1800000000",
        *["fake-hwclock save force"] * works,
        "systemctl start systemd-timesyncd.service",
    ]
    assert (int((tmp_path / "floor").read_text()) < next_year - 86400) == works
