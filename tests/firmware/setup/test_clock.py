from contextlib import nullcontext
from datetime import UTC, datetime

import pytest

from firmware.errors import BadInputError
from firmware.setup.clock import set_clock


@pytest.mark.parametrize("allowed", [True, False])
def test_the_clock_is_set_by_the_one_unit_that_polkit_allows(tmp_path, monkeypatch, allowed):
    fake, said = tmp_path / "systemctl", tmp_path / "said"
    fake.write_text(f'#!/bin/sh\necho "$2 $3" >>"{said}"\nexit {int(not allowed)}\n')
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with nullcontext() if allowed else pytest.raises(BadInputError, match="installer"):
        set_clock(datetime.fromtimestamp(1_800_000_000, UTC))
    with pytest.raises(BadInputError, match="1926"):
        set_clock(datetime(1926, 1, 1, tzinfo=UTC))

    assert said.read_text() == "start dicecup-set-clock@1800000000.service\n"
