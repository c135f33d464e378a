"""A journal that is out of reach, garbled in part, or deleted: nothing is lost in silence."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import pytest

from firmware.engine import Engine, rebuild
from firmware.errors import BadInputError
from firmware.files import last_good
from firmware.home import Home
from firmware.lock import holding
from firmware.settings import Settings
from firmware.store.backup import back_up
from firmware.store.history import History
from firmware.store.integrity import check_home, was_lost_lately
from firmware.table.commands import Concede, Start, TapIn, Undo
from tests.firmware.engine.faults import NOBODY, banners, full_disk, let_copy

EVER = date(2000, 1, 1), date(2999, 1, 1)


@pytest.fixture
def home():
    """Outside pytest's own folder, which no other user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Home(Path(folder))


def lose(engine, *losers):
    engine.step(0)
    games = []
    for loser in losers:
        engine.apply(Start((loser, "Zed"), first=1))
        engine.apply(TapIn((1, 2, 5, 5, 6)))
        engine.apply(Concede(1))
        games.append(engine.snapshot.game)
    return games


def history_of(home):
    return History(home, Settings(), rebuild)


def losers(home):
    return [game.loser for game in history_of(home).games().games]


def notice(engine):
    return " ".join(banner.text for banner in engine.snapshot.banners)


def sql(home, statement, *values):
    with closing(sqlite3.connect(home.journal)) as db, db:
        return db.execute(statement, values).fetchall()


def set_aside(home):
    return list(home.root.glob("*.damaged-?"))


@contextmanager
def forbidden(home, *paths):
    """Root heeds no permissions, so it steps down meanwhile."""
    user = os.geteuid()
    for path in (home.root, *home.root.iterdir()):
        path.chmod(0 if path in paths else 0o777)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o666)


@pytest.mark.parametrize("copy_too", [False, True])
def test_a_journal_that_may_not_be_read_is_left_alone_and_play_meanwhile_is_added(home, copy_too):
    with Engine(home) as engine:
        lose(engine, "Ann", "Bo")
        let_copy(engine, 100)
    for newcomer in ("Cy", "Ann"):
        with forbidden(home, home.journal, *[last_good(home.journal)] * copy_too):
            engine = Engine(home)
            assert "cannot be read just now" in notice(engine)
            lose(engine, newcomer)
            if not copy_too:
                page = history_of(home).games()
                assert (page.games[-1].loser, "last good copy" in page.notices[0]) == ("Ann", True)
        with engine:
            engine.step(5)
            assert banners(engine) == []
    # With no way to know the regulars, a name that is typed again is a new one.
    assert losers(home) == ["Ann 2" if copy_too else "Ann", "Cy", "Bo", "Ann"]
    assert (set_aside(home), check_home(home)) == ([], [])


@pytest.mark.parametrize("body", ['{"type":"jukebox","song":7}', '{"type":"thr', b"\xff\xfe"])
def test_an_entry_that_is_not_understood_is_kept_and_the_rest_is_shown(home, body):
    with Engine(home) as engine:
        lose(engine, "Ann", "Bo")
        engine.apply(Start(("Cy", "Di", "Ed"), first=1))
        engine.apply(TapIn((1, 2, 5, 5, 6)))
        game, entry = engine.snapshot.game, engine.snapshot.revision + 1
    sql(home, "INSERT INTO entries VALUES (?, ?, 0, ?)", entry, game, body)
    shutil.copy(home.journal, last_good(home.journal))

    with Engine(home) as engine:
        assert f"game {game} cannot be understood" in notice(engine)
        assert engine.snapshot.turn.player == "Di"
        engine.apply(Concede(2))

    assert losers(home) == ["Di", "Bo", "Ann"] and set_aside(home) == []
    assert sql(home, "SELECT body FROM entries WHERE id = ?", entry) == [(body,)]
    assert check_home(home) == [f"An entry cannot be understood in game {game}."]
    said = [f"Part of the record of game {game} cannot be understood, and is kept."]
    assert history_of(home).games().notices == history_of(home).game(game).notices == said


def test_a_finished_game_whose_last_entry_is_not_understood_keeps_its_result(home):
    with Engine(home) as engine:
        lose(engine, "Ann")
    sql(home, "UPDATE entries SET body = replace(body, 'concede', 'jukebox')")
    last_good(home.journal).unlink()
    with Engine(home) as engine:
        assert "cannot be reopened" in notice(engine)
        lose(engine, "Bo")
    assert losers(home) == ["Bo", "Ann"]


def test_a_garbled_entry_is_mended_from_the_copy_and_later_play_stays(home):
    with Engine(home) as engine:
        lose(engine, "Ann")
        let_copy(engine, 100)
        older = last_good(home.journal).read_bytes()
        lose(engine, "Bo")
    last_good(home.journal).write_bytes(older)
    sql(home, "UPDATE entries SET body = 'x' WHERE id = 2")
    with Engine(home) as engine:
        assert "mended" in notice(engine)
    assert (losers(home), check_home(home), len(set_aside(home))) == (["Bo", "Ann"], [], 1)


GARBLES = [
    "outcome = 'junk'",
    "outcome = x'ff00'",
    "outcome = '[]'",
    "outcome = json_set(outcome, '$.loser', 7)",
    "outcome = json_set(outcome, '$.loser', -1)",
    "outcome = json_set(outcome, '$.loser', 1)",
    "outcome = json_set(outcome, '$.players', json('[]'))",
    "outcome = json_set(outcome, '$.players[0]', json('99999999999999999999'))",
    "ended_at = 'soon'",
    "ended_at = 1e300",
    "ended_at = -5",
    "moves = 'junk'",
    "moves = '[]'",
    "moves = json_set(moves, '$[0].calls', '{9} {')",
    "moves = json_set(moves, '$[0].up', 9)",
    "moves = json_set(moves, '$[0].faces', json('[9]'))",
]
PLAUSIBLE = [
    "outcome = json_set(outcome, '$.players[0]', 1)",
    "moves = json_set(moves, '$[0].faces[4]', 5)",
]


def everything(home, game):
    history = history_of(home)
    csv = [row.rpartition(",")[0] for row in "".join(history.csv()).splitlines()]
    shown = history.games().games, history.game(game).steps, history.transcript(game), csv
    return (*shown, history.night().rows, history.report(*EVER).players), history.notices


@pytest.mark.parametrize(
    ("garble", "checksum"),
    [*((garble, False) for garble in GARBLES), *((garble, True) for garble in PLAUSIBLE)],
)
def test_a_garbled_result_is_named_and_worked_out_again(home, garble, checksum):
    with Engine(home) as engine:
        _, game, _ = lose(engine, "Ann", "Bo", "Cy")
    if not checksum:
        sql(home, "DELETE FROM checksums")
    sound, standings = everything(home, game)[0], history_of(home).all_time()
    sql(home, f"UPDATE results SET {garble} WHERE game = ?", game)

    shown, (said,) = everything(home, game)
    assert shown == sound and f"game {game} is garbled" in said
    assert check_home(home) == [f"The stored result is garbled in game {game}."]

    assert history_of(home).repair() == {game: True}
    assert (check_home(home), history_of(home).all_time()) == ([], standings)


def test_a_garbled_result_that_cannot_be_worked_out_is_named_and_the_rest_is_shown(home):
    with Engine(home) as engine:
        _, game, _ = lose(engine, "Ann", "Bo", "Cy")
    sql(home, "UPDATE results SET outcome = 'junk' WHERE game = ?", game)
    sql(home, "UPDATE entries SET body = 'junk' WHERE id = ?", game + 1)
    history = history_of(home)
    first = history.games(limit=2)
    assert [game.loser for game in first.games + history.games(first.before).games] == ["Cy", "Ann"]
    assert f"game {game} is garbled" in first.notices[-1]
    assert f'{game},"","","","unreadable"' in "".join(history.csv())
    assert (history.report(*EVER).total.games, history.report(*EVER).notices) == (2, first.notices[-1:])
    with pytest.raises(BadInputError, match=f"game {game} is garbled"):
        history.game(game)
    assert history.repair() == {game: False}


@pytest.mark.parametrize(
    ("garble", "fault"),
    [
        ("DELETE FROM results WHERE game = 1", "The stored result is garbled in game 1."),
        ("UPDATE tallies SET lost = 'x'", "The standings or the chips do not add up."),
        ("UPDATE players SET chips = 7", "The standings or the chips do not add up."),
    ],
)
def test_a_result_that_has_gone_and_totals_that_are_wrong_are_found_and_repaired(home, garble, fault):
    with Engine(home) as engine:
        lose(engine, "Ann", "Bo")
    standings = history_of(home).all_time()
    sql(home, garble)
    assert (check_home(home), history_of(home).all_time().players) == ([fault], 3)
    history_of(home).repair()
    assert (check_home(home), losers(home), history_of(home).all_time()) == ([], ["Bo", "Ann"], standings)


@pytest.mark.parametrize("name", ["x'41ff6e'", "CAST(x'41ff6e' AS TEXT)"])
def test_a_garbled_name_costs_only_its_letter(home, name):
    with Engine(home) as engine:
        lose(engine, "Ann")
    sql(home, f"UPDATE players SET name = {name} WHERE id = 1")
    with Engine(home) as engine:
        lose(engine, "Bo")
    assert (losers(home), set_aside(home)) == (["Bo", "A\ufffdn"], [])
    assert [found.name for found in history_of(home).regulars_page(search="a").regulars] == ["A\ufffdn"]


def test_undoing_a_game_whose_result_is_garbled_damages_nothing(home):
    with Engine(home) as engine:
        _, game = lose(engine, "Ann", "Bo")
        sql(home, "UPDATE results SET outcome = 'junk' WHERE game = ?", game)
        engine.apply(Undo())
        assert banners(engine) == []
    assert (losers(home), history_of(home).all_time().games, set_aside(home)) == (["Ann"], 1, [])


def test_a_journal_deleted_while_stopped_is_told_from_a_new_table(home, tmp_path):
    assert (losers(home), check_home(home)) == ([], [])
    with Engine(home) as engine:
        assert banners(engine) == []
        lose(engine, "Ann")
    for path in home.root.glob("journal*"):
        path.unlink()

    for attempt in (losers, check_home, lambda home: back_up(home, tmp_path / "b.zip")):
        with pytest.raises(BadInputError, match="deleted or lost"):
            attempt(home)
    with Engine(home) as engine:
        assert "deleted or lost. History starts afresh" in notice(engine)
    assert [change.what for change in history_of(home).games().changes] == ["history_lost"]
    assert (check_home(home), was_lost_lately(home)) == ([], True)


def test_a_table_that_only_the_first_release_ran_is_told_from_a_new_one(home):
    home.lock.write_text("8420\n")
    with holding(home), Engine(home) as engine:
        assert "deleted or lost" in notice(engine)


def test_a_journal_deleted_while_stopped_comes_back_from_its_copy(home):
    with Engine(home) as engine:
        lose(engine, "Ann")
        let_copy(engine, 100)
        lose(engine, "Bo")
    home.journal.unlink()
    assert "deleted or lost" in history_of(home).games().notices[0]
    with Engine(home) as engine:
        assert "deleted or lost. Play goes on from the last good copy" in notice(engine)
        lose(engine, "Cy")
    page = history_of(home).games()
    assert (losers(home), page.notices, was_lost_lately(home)) == (["Cy", "Bo", "Ann"], [], True)
    (change,) = page.changes
    assert (change.what, change.follows) == ("last_good_copy", page.games[1].game)
    assert "may be missing" in change.before


def replace_it(home):
    home.journal.unlink()
    home.journal.write_text("something else")


DELETIONS = {
    "the file": lambda home: home.journal.unlink(),
    "its log": lambda home: Path(f"{home.journal}-wal").unlink(),
    "the whole home": lambda home: shutil.rmtree(home.root),
    "replaced": replace_it,
}


@pytest.mark.parametrize("then", ["a second", "a game", "a stop"])
@pytest.mark.parametrize("deletion", DELETIONS)
def test_a_journal_deleted_in_play_is_written_out_again_at_once(home, tmp_path, deletion, then):
    with Engine(home) as engine:
        lose(engine, "Ann")
    with Engine(home) as engine:
        lose(engine, "Bo", "Cy", "Di")
        DELETIONS[deletion](home)
        if then != "a stop":
            engine.step(2) if then == "a second" else lose(engine, "Ed")
            assert "written out again" in notice(engine)
            power_cut = Home(shutil.copytree(home.root, tmp_path / "cut"))
            assert losers(power_cut)[-4:] == ["Di", "Cy", "Bo", "Ann"]
    assert losers(home) == ["Ed"] * (then == "a game") + ["Di", "Cy", "Bo", "Ann"]


def test_a_journal_deleted_from_a_full_card_is_held_until_there_is_room(home):
    with Engine(home) as engine:
        lose(engine, "Ann", "Bo", "Cy")
    with Engine(home) as engine:
        home.journal.unlink()
        with full_disk():
            engine.step(1)
            assert "not_saving" in banners(engine)
        engine.step(3)
    assert losers(home) == ["Cy", "Bo", "Ann"]


def test_what_a_power_cut_left_behind_is_cleared(home):
    leftovers = [".1a2b3c4d.draft", ".journal.sqlite.draft-journal", ".restoring-x/new/settings.toml"]
    leftovers += ["rigs/.draft-x/rig/rig.json", "rigs/0001/rig.draft", "voice/.1a2b3c4d.draft"]
    for name in (*leftovers, "rigs/0001/rig.json", "journal.sqlite.damaged-1"):
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.root / name).touch()
    with holding(home):
        left = {path.relative_to(home.root).as_posix() for path in home.root.rglob("*")}
    assert left == {"journal.sqlite.damaged-1", "rigs", "rigs/0001", "rigs/0001/rig.json", "voice"}
