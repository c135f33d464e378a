import re
import sys
from importlib import metadata

import pytest
from typer.testing import CliRunner

from firmware.cli.main import app
from firmware.version import export_name


def test_the_version_has_the_commit_where_the_installer_noted_it(tmp_path, monkeypatch):
    assert CliRunner().invoke(app, ["--version"]).stdout == f"dicecup {metadata.version('dicecup')}\n"

    (tmp_path / "build").write_text("0.2.0+1a2b3c4\n")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert CliRunner().invoke(app, ["--version"]).stdout == "dicecup 0.2.0+1a2b3c4\n"


@pytest.mark.parametrize(
    ("unit", "part"),
    [("", ""), ("Back bar #2", "back-bar-2-"), ('../Zoe\u0308: "A"?*\\', "zoë-a-"), ("🎲", "")],
)
def test_an_export_is_named_for_its_unit_and_version_whatever_the_unit_is_called(unit, part):
    wanted = re.escape(f"dicecup-games-{part}{metadata.version('dicecup')}") + r"-\d{8}-\d{6}\.csv"

    assert re.fullmatch(wanted, export_name("games", unit, ".csv"))
