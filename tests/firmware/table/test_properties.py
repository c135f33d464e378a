"""Anything at all happens at the table: never a traceback, and the journal replays to what was shown."""

import random
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rules
from firmware.home import Home
from firmware.settings import Settings
from firmware.store.database import connect
from firmware.store.history import History
from firmware.table import commands as c
from firmware.table.commands import RefusedError
from rules.actions import FOULS
from tests.firmware.table.bar import Bar, lasting

NAMES = ("", "Ann", "ann", "Bo", "Cy", "House", "Player 2", "Zoë, 🎲")


def any_dice(rng, count):
    return tuple(rng.choices((1, 1, 2, 3, 4, 5, 6), k=count))


def any_command(rng, now):
    throw = rng.choice([0, *[shown.id for shown in now.throws[-6:]] * 3])
    held = rng.choice([None, *(shown.id for shown in now.held)])
    seat, name = rng.randint(0, len(now.seats) + 1), rng.choice(NAMES)
    seats = [each.seat for each in now.seats]
    farm = rng.choice(now.turn.farms) if now.turn else ()
    kept = rng.choice([None, farm, any_dice(rng, rng.randint(0, 4))])
    offered = [choice.command for choice in now.question.choices] if now.question else []
    if now.advice and now.advice.otherwise:
        offered.append(now.advice.otherwise.command)
    if offered and rng.random() < 0.5:
        return rng.choice(offered)
    if ((not now.turn or now.hold) and rng.random() < 0.5) or rng.random() < 0.01:
        start = c.Start(tuple(rng.sample(NAMES, rng.randint(2, 4))), rng.choice((None, 1, 2)), held)
        return rng.choice((start, c.Rematch(held), c.Resume(held)))
    if rng.random() < 0.08:
        return rng.choice((c.Abandon(), c.Concede(seat), c.Pause(), c.Leave(seat)))
    return rng.choice(
        (
            *(c.Undo(), c.Undo(), c.Redo(), c.Redo(), c.Stand(), c.ShakeAgain(), c.Skip()),
            *(c.Join(name, rng.choice((None, seat))), c.Rename(seat, name)),
            c.Seats(tuple(rng.sample(seats, len(seats)))),
            c.TapIn(any_dice(rng, rng.choice((1, 5 - len(farm)))), farm, rng.choice((None, None, "late"))),
            c.Correct(throw, rng.choice([None, any_dice(rng, rng.choice((1, 2, 3, 4, 5, 5, 5)))]), kept),
            *(c.Count(throw), c.Void(throw, rng.random() < 0.2), c.Credit(throw, seat)),
            c.Stood(throw, rng.random() < 0.5),
        )
    )


def anything(rng, bar):
    now, what = bar.now, rng.random()
    kept = rng.choice(now.turn.farms) if now.turn and rng.random() < 0.9 else any_dice(rng, rng.randint(0, 4))
    if what < 0.45:
        tossed = rng.random() < (0.9 if now.phase == "toss" else 0.02)
        count = rng.randint(0, 6) if rng.random() < 0.1 else 1 if tossed else 5 - len(kept)
        foul = rng.choice(list(FOULS)) if rng.random() < 0.1 else None
        seen = kept if rng.random() < 0.9 else kept[1:]
        bar.throw(any_dice(rng, count), seen, tossed=tossed, foul=foul, unsure=rng.random() < 0.05)
    elif what < 0.55:
        bar.leave_lying(rng.choice((kept, ())))
        bar.wait(rng.choices((1, 10, 400), (10, 10, 1))[0])
    else:
        try:
            bar.table.apply(any_command(rng, now))
        except RefusedError:
            assert bar.now == now


def play_anyhow(seed, folder, steps=150):
    rng, home = random.Random(seed), Home(folder)
    bar = Bar("", house=rng.choice(("", "", "farm=free, ties=tied", "pace_from=all")), path=home.journal)
    heard = {}
    for _ in range(steps):
        anything(rng, bar)
        shown = bar.now
        for event in shown.events:
            assert event.n in heard or event.n > max(heard, default=0)
            assert heard.setdefault(event.n, event.kind) == event.kind
        if rng.random() < 0.1:
            bar.restart()
            assert lasting(bar.now) == lasting(shown) and not bar.journal.notice
        if shown.game:
            with closing(connect(home.journal)) as db:
                stored = db.execute("SELECT count(*) FROM results WHERE game = ?", (shown.game,)).fetchone()
            assert stored == (shown.loser is not None,)
        if shown.loser:
            transcript = History(home, Settings()).transcript(shown.game)
            assert rules.score(transcript).result() == bar.table.state.result()
    return bar


@pytest.mark.parametrize("seed", range(8))
def test_the_journal_replays_to_what_was_shown_and_first_choices_end_every_wait(seed, tmp_path):
    bar = play_anyhow(seed, tmp_path)

    for _ in range(2 * len(bar.now.throws)):
        if bar.now.question:
            bar.do(bar.now.question.choices[0].command)

    assert bar.now.question is None
    bar.journal.close()


def commands():
    numbers = st.integers(-1, 7) | st.integers()
    tuples = st.lists(numbers, max_size=7).map(tuple)
    fields = {
        "players": st.lists(st.text(max_size=50), max_size=14).map(tuple),
        "names": st.lists(st.text(max_size=50), max_size=4).map(tuple),
        "game": st.sampled_from((None, "bar-dice", "craps")),
        "outcome": st.sampled_from((None, "beaten", "went_on")),
        "name": st.text(st.characters(), max_size=50),
        "foul": st.none() | st.sampled_from(list(FOULS)),
        **dict.fromkeys(("thrown", "kept", "seats"), tuples),
        **dict.fromkeys(("onward", "stood", "forgotten"), st.booleans()),
    }
    return st.one_of(
        st.builds(kind, **{name: fields.get(name, numbers) for name in kind.__struct_fields__})
        for kind in c.Command.__args__
    )


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(commands(), max_size=8))
def test_commands_with_senseless_fields_are_applied_or_refused(orders):
    with tempfile.TemporaryDirectory() as folder:
        bar = Bar("Ann Bo Cy", path=Path(folder, "journal"))
        bar.throws("12345", "11234")
        for command in orders:
            with suppress(RefusedError):
                bar.table.apply(command)
        shown = bar.now
        bar.restart()
        bar.journal.close()

    assert lasting(bar.now) == lasting(shown)
