"""What people do about a call reaches the reader."""

import pytest

from firmware.engine import Engine
from firmware.table.commands import Count, Start, Undo
from firmware.throw import SeenDie, Throw
from tests.firmware.setup.workbench import flats, rig
from vision import Reader


@pytest.fixture
def engine():
    with Engine(None, Reader(rig())) as engine:
        engine.apply(Start(("Ann", "Bo", "Cy"), first=1))
        yield engine


def seen(engine, foul=None):
    dice = engine.reader.read(flats()[0], 5).dice
    return engine.hear(Throw(1.0, tuple(SeenDie(die.face, die.x, die.y) for die in dice), foul=foul))


def test_a_throw_teaches_only_while_it_stands(engine):
    foul = seen(engine, "cocked")
    assert engine.rig.experience.flat_dice == []
    engine.apply(Count(foul.id))
    assert len(engine.rig.experience.flat_dice) == 5
    engine.apply(Undo())
    assert engine.rig.experience.flat_dice == []


def test_overruled_throw_after_throw_it_stands_down_and_says_so(engine):
    for _ in range(20):
        assert engine.snapshot.banners == ()
        engine.apply(Count(seen(engine, "cocked").id))
    engine.step(2.0)
    assert ["no longer calls cocked dice" in banner.text for banner in engine.snapshot.banners] == [True]
