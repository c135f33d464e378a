import json
import os
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from firmware.errors import BadInputError
from firmware.home import Home
from firmware.settings import SettingsFile, read_settings
from firmware.store import database
from firmware.store.backup import back_up, restore
from firmware.store.history import History
from tests.firmware.store.played import lost_by, store

FIXTURES = Path(__file__).parents[2] / "fixtures"


def manifest(*files):
    return {"dicecup-backup.json": json.dumps({"version": 1, "files": files})}


def furnished(root, name):
    home = Home(root)
    SettingsFile(home).update({"bar.name": f"{name}'s"})
    store(home, [lost_by(name, "House")])
    shutil.copytree(FIXTURES / "rig-1", home.rigs / "0001")
    (home.rigs / "0001" / "why.txt").write_text(name)
    return home


def kept_in(home):
    settings = read_settings(home)
    losers = [game.loser for game in History(home, settings).games().games]
    return settings.bar.name, losers, (home.rigs / "0001" / "why.txt").read_text()


def contents(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def test_a_backup_made_during_play_restores_on_another_table(tmp_path):
    home, new = furnished(tmp_path / "old", "Ann"), Home(tmp_path / "new")
    os.utime(home.settings, (0, 0))
    with closing(database.connect(home.journal, write=True)) as daemon:
        daemon.execute("SELECT * FROM players").fetchall()
        store(home, [lost_by("Bo", "Ann")])
        assert back_up(home, tmp_path / "b.zip") == ["settings.toml", "rigs", "journal.sqlite"]
    assert restore(new, tmp_path / "b.zip") is None
    assert kept_in(new) == ("Ann's", ["Bo", "Ann"], "Ann")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.zip", "new", "old"]


def test_what_a_restore_replaces_is_kept(tmp_path):
    back_up(furnished(tmp_path / "a", "Ann"), tmp_path / "b.zip")
    home = furnished(tmp_path / "b", "Bo")
    home.evidence.mkdir()
    kept = restore(home, tmp_path / "b.zip")
    assert (kept_in(home), kept_in(Home(kept))) == (("Ann's", ["Ann"], "Ann"), ("Bo's", ["Bo"], "Bo"))
    assert not home.evidence.exists()
    home.settings.write_text("damaged")
    assert SettingsFile(home).current.bar.name != "Bo's"


def test_the_first_format_still_restores(tmp_path):
    home = Home(tmp_path)
    restore(home, FIXTURES / "backup-1.zip")
    history = History(home, read_settings(home))
    (game,) = history.games().games
    assert (game.players, game.out, game.loser) == (["Ann", "Zoë", "House"], ["Ann"], "Zoë")
    assert history.game(game.game).steps[-1].calls == "Nuts. A horse on Zoë. Zoë buys"
    assert read_settings(home).owner.accepts("2580")


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (None, "not a whole backup"),
        ({"photo.jpg": ""}, "not a whole backup"),
        ({"dicecup-backup.json": '{"version": 2}'}, "format 2"),
        ({**manifest("settings.toml"), "settings.toml": "version = 3"}, "b.zip/settings.toml is in format 3"),
        ({**manifest("journal.sqlite"), "journal.sqlite": "x" * 5000}, "damaged"),
        (manifest("journal.sqlite"), "not a whole backup"),
        (manifest(), "holds nothing"),
    ],
)
def test_a_bad_backup_changes_nothing(tmp_path, members, message):
    home, source = furnished(tmp_path / "home", "Ann"), tmp_path / "b.zip"
    if members is None:
        back_up(home, source)
        source.write_bytes(source.read_bytes()[:-40])
    else:
        with zipfile.ZipFile(source, "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
    before = contents(home)
    with pytest.raises(BadInputError, match=message):
        restore(home, source)
    assert contents(home) == before


def test_a_backup_overwrites_nothing_and_is_not_made_of_nothing_or_of_damage(tmp_path):
    home, target = furnished(tmp_path / "home", "Ann"), tmp_path / "b.zip"
    with pytest.raises(BadInputError, match="already there"):
        back_up(home, home.journal)
    with pytest.raises(BadInputError, match="nothing to back up"):
        back_up(Home(tmp_path / "elsewhere"), target)
    sound = home.journal.read_bytes()
    home.journal.write_bytes(sound[:4096] + b"\xff" * (len(sound) - 4096))
    with pytest.raises(BadInputError, match="damaged"):
        back_up(home, target)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
