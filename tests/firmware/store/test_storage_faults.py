"""Full, read-only and damaged cards."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

from firmware.doctor.past_throws import throw_rates
from firmware.engine import Engine
from firmware.files import NewerFormatError, last_good
from firmware.home import Home
from firmware.settings import Settings
from firmware.store.database import FORMAT, DamagedError, check, connect
from firmware.store.history import History
from firmware.table.commands import Concede, Correct, Count, Rematch, Start, TapIn, Undo
from firmware.throw import Throw
from tests.firmware.engine.faults import banners, full_disk, let_copy, read_only, stored_throws
from tests.firmware.table.bar import dice

FIXTURE = Path(__file__).parents[2] / "fixtures" / "journal-1.sqlite"
THREE = Start(("Ann", "Bo", "Cy"), first=1)


@pytest.fixture
def home():
    """Outside pytest's own folder, which no other user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Home(Path(folder))


def throw(engine, t_s, faces="23456", **seen):
    engine.step(t_s)
    return engine.hear(Throw(t_s, dice(faces), **seen))


def losers(home):
    return [game.loser for game in History(home, Settings()).games().games]


def test_a_throw_is_on_the_card_before_it_is_shown(home):
    stored = []
    with Engine(home) as engine:
        engine.apply(THREE)
        engine.step(1)
        engine.subscribe(lambda _: stored.append(stored_throws(home)))
        throw(engine, 1)
    assert stored == [[1]]


def test_every_commit_is_synced(home):
    Engine(home).__exit__()
    with closing(connect(home.journal, write=True)) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)


def test_on_a_full_card_play_goes_on_and_saving_resumes_by_itself(home):
    with Engine(home) as engine:
        engine.apply(THREE)
        throw(engine, 1)
        with full_disk():
            assert throw(engine, 2).player == "Bo"
            assert banners(engine) == ["not_saving"]
            engine.apply(Concede(3))
            engine.apply(Start(("Di", "Ed"), first=1))
            assert throw(engine, 100).player == "Di"
            assert banners(engine) == ["not_saving"]

        engine.step(102)

        assert banners(engine) == []
        assert stored_throws(home) == [1, 2, 100] and losers(home) == ["Cy"]
    with Engine(home) as engine:
        assert engine.snapshot.turn.player == "Di"


@pytest.mark.parametrize("stop", ["clean", "power cut"])
@pytest.mark.parametrize("fault", [lambda _: full_disk(), read_only], ids=["full", "read-only"])
def test_starting_on_a_card_that_takes_no_writes_finds_the_game(home, tmp_path, fault, stop):
    with Engine(Home(tmp_path)) as engine:
        engine.apply(THREE)
        throw(engine, 1)
        if stop == "power cut":
            shutil.copytree(tmp_path, home.root, dirs_exist_ok=True)
    if stop == "clean":
        shutil.copytree(tmp_path, home.root, dirs_exist_ok=True)

    with fault(home.root):
        engine = Engine(home)
        assert throw(engine, 2).player == "Bo"
        assert banners(engine) == ["not_saving"]
    with engine:
        engine.step(4)
        assert banners(engine) == [] and stored_throws(home) == [1, 2]


def test_a_first_start_on_a_read_only_card_saves_once_it_can(home):
    with read_only(home.root):
        engine = Engine(home)
        engine.apply(THREE)
        throw(engine, 1)
        assert banners(engine) == ["not_saving"]
    with engine:
        engine.step(3)
        assert stored_throws(home) == [1]


def test_another_programs_write_holds_up_saving_but_not_play(home):
    with Engine(home) as engine, closing(connect(home.journal, write=True)) as other:
        engine.apply(THREE)
        other.execute("BEGIN IMMEDIATE")
        assert throw(engine, 1).status == "counted"
        other.rollback()
        engine.step(3)
        assert stored_throws(home) == [1] and banners(engine) == []


def garble_an_entry(old, new):
    def garble(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE entries SET body = replace(body, ?, ?)", (old, new))

    return garble


DAMAGE = {
    "overwritten": lambda path: path.write_bytes(b"\xff" * 9000),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "not JSON": garble_an_entry('"thrown"', '"thr'),
    "no such seat": garble_an_entry('"first":1', '"first":7'),
}


def play_and_copy(engine):
    engine.apply(THREE)
    engine.apply(Concede(1))
    engine.apply(Rematch())
    throw(engine, 1)
    let_copy(engine, 100)


@pytest.mark.parametrize("fault", [lambda _: nullcontext(), read_only], ids=["", "read-only"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_kept_aside_and_the_last_good_copy_is_used(home, damage, fault):
    with Engine(home) as engine:
        play_and_copy(engine)
    DAMAGE[damage](home.journal)
    damaged = home.journal.read_bytes()

    with fault(home.root):
        engine = Engine(home)
        assert throw(engine, 2).player == "Bo"
    with engine:
        engine.step(4)
        (banner,) = engine.snapshot.banners

    assert "damaged" in banner.text and "last good copy" in banner.text
    assert (home.root / "journal.sqlite.damaged-1").read_bytes() == damaged
    assert stored_throws(home) == [1, 2] and losers(home) == ["Ann"]


@pytest.mark.parametrize("damage", ["overwritten", "cut short"])
def test_with_the_copy_damaged_too_both_are_kept_and_history_starts_afresh(home, damage):
    with Engine(home) as engine:
        play_and_copy(engine)
    DAMAGE[damage](home.journal)
    DAMAGE[damage](last_good(home.journal))

    with Engine(home) as engine:
        assert "afresh" in engine.snapshot.banners[0].text
        engine.apply(THREE)
        throw(engine, 2)

    assert len(list(home.root.glob("*.damaged-1"))) == 2 and stored_throws(home) == [2]


def test_damage_in_the_middle_of_a_night_loses_nothing(home):
    with Engine(home) as engine:
        play_and_copy(engine)
        throw(engine, 101)
        engine.apply(Concede(2))
        engine.apply(Start(("Di", "Ann"), first=1))
        with closing(connect(home.journal, write=True)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with home.journal.open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff" * 8192)
        with pytest.raises(DamagedError):
            check(home.journal)

        let_copy(engine, 200)
        assert throw(engine, 202).player == "Di"
        assert banners(engine) == ["journal"]

    check(home.journal)
    assert stored_throws(home) == [1, 101, 202] and losers(home) == ["Bo", "Ann"]


def test_a_journal_deleted_in_play_is_put_back(home):
    with Engine(home) as engine:
        play_and_copy(engine)
        home.journal.unlink()
        throw(engine, 101)
        let_copy(engine, 200)
        engine.step(202)
        assert banners(engine) == ["journal"]
    assert stored_throws(home) == [1, 101]


def test_damaged_settings_are_kept_aside_and_said_so(home):
    with Engine(home) as engine:
        engine.settings_file.update({"house.farm": "free"})
    home.settings.write_bytes(b"[hou\0")

    with Engine(home) as engine:
        assert banners(engine) == ["settings"] and engine.snapshot.house.farm == "free"
    assert (home.root / "settings.toml.damaged-1").read_bytes() == b"[hou\0"


def test_a_journal_from_a_newer_version_is_refused_and_left_untouched(home):
    shutil.copy(FIXTURE, home.journal)
    with closing(sqlite3.connect(home.journal)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = home.journal.read_bytes()

    with pytest.raises(NewerFormatError, match="Upgrade"):
        Engine(home)

    assert home.journal.read_bytes() == before and not list(home.root.glob("*damaged*"))


def test_the_journal_of_format_1_opens_whole(home):
    """It holds a finished game and an open one, and between them every kind of entry."""
    shutil.copy(FIXTURE, home.journal)

    with Engine(home) as engine:
        now = engine.snapshot
        assert not now.banners
        assert [seat.name for seat in now.seats] == ["Zoë", "Bo", "Player 3", "House", "Cy"]
        assert [(shown.player, shown.status) for shown in now.throws] == [
            *(("Zoë", "counted"), (None, "void"), ("Player 3", "counted")),
            *(("House", "counted"), ("Cy", "counted"), ("Zoë", "asked")),
        ]
        assert (now.house.ties, now.hold, len(now.held)) == ("tied", "paused", 1)
    assert losers(home) == ["Bo"]


def test_a_stored_result_follows_undo_and_corrections(home):
    with Engine(home) as engine:
        engine.apply(THREE)
        engine.apply(Concede(1))
        engine.apply(Undo())
        assert losers(home) == []
        engine.apply(Concede(2))
        assert losers(home) == ["Bo"]


def test_a_regular_who_is_renamed_or_forgotten_changes_in_the_open_game(home):
    history = History(home, Settings())
    with Engine(home) as engine:
        engine.apply(THREE)
        history.rename(history.regular_called("Ann"), "Annie")
        history.forget(history.regular_called("Bo"))
        engine.step(1)
        assert [seat.name for seat in engine.snapshot.seats] == ["Annie", "Player 2", "Cy"]


def test_the_rates_count_the_cameras_throws_only(home):
    with Engine(home) as engine:
        engine.apply(THREE)
        engine.apply(Count(throw(engine, 1, unsure=True).id))
        engine.apply(Correct(throw(engine, 2).id, (1, 3, 4, 5, 6)))
        engine.apply(TapIn((1, 1, 1, 1, 2)))
        throw(engine, 3)
    with closing(connect(home.journal)) as db:
        assert throw_rates(db) == {"throws": 3, "unsure": 1, "corrected": 1}
