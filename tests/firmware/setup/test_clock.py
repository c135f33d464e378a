from datetime import UTC, datetime

import pytest

from firmware.errors import BadInputError
from firmware.setup.clock import set_clock


@pytest.mark.parametrize("allowed", [True, False])
def test_network_time_is_lifted_for_the_change_and_always_put_back(tmp_path, monkeypatch, allowed):
    fake, said = tmp_path / "timedatectl", tmp_path / "said"
    fake.write_text(f'#!/bin/sh\necho "$2 $3" >>"{said}"\nexit {int(not allowed)}\n')
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    if allowed:
        set_clock(datetime.fromtimestamp(1_800_000_000, UTC))
    else:
        with pytest.raises(BadInputError, match="installer"):
            set_clock(datetime.fromtimestamp(1_800_000_000, UTC))

    assert said.read_text().splitlines() == ["set-ntp false", "set-time @1800000000", "set-ntp true"]
