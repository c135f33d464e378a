"""A table for tests to play at, and players who play as the table expects people to."""

from copy import copy
from typing import NamedTuple

import msgspec

import rules
from firmware.games import GAMES
from firmware.store.journal import Journal
from firmware.table.commands import Start
from firmware.table.record import ending_from
from firmware.table.table import Table
from firmware.throw import SeenDie, SetAside, Throw


def dice(faces, y=0):
    """'126' or (1, 2, 6), lying in a row."""
    return tuple(SeenDie(int(face), 100.0 * place, y, 40.0) for place, face in enumerate(faces))


def faces(seen):
    return "".join(str(die.face) for die in seen)


def lasting(snapshot):
    """Less what a restart rightly forgets: the dice in the cup, with what is said of them, and the time."""
    dice = tuple((die.id, die.face) for die in snapshot.felt.dice)
    felt = msgspec.structs.replace(snapshot.felt, text="", choices=(), dice=dice)
    plate, counting_down = snapshot.plate.choices, snapshot.countdown is not None
    return msgspec.structs.replace(snapshot, advice=None, felt=felt, plate=plate, countdown=counting_down)


class MemoryJournal:
    """Keeps rows and endings as values, so that a table is cheap to copy."""

    notice = ""

    def __init__(self, rows=(), regulars=(), endings=()):
        self.recent, self.regulars, self.endings = list(rows), dict(regulars), dict(endings)

    @property
    def last_id(self):
        return self.recent[-1].id if self.recent else 0

    def enrol(self, name):
        self.regulars[len(self.regulars) + 1] = name
        return len(self.regulars)

    def write(self, rows, endings):
        self.recent += rows
        self.endings = {game: ending for game, ending in (self.endings | endings).items() if ending}

    def close(self):
        pass


class Bar:
    """With no `path`, its journal is a `MemoryJournal`."""

    def __init__(
        self, players="Ann Bo", first=1, house="", path=None, *, game=None, games=GAMES, walk_up=False
    ):
        self.path, self.house, self.now_s = path, rules.House.parse(house), 0.0
        self.games, self.walk_up, self.journal = games, walk_up, MemoryJournal()
        self.open()
        if players:
            self.do(Start(tuple(players.split()), first, game=game))

    def open(self):
        if self.path:
            self.journal = Journal(self.path, lambda rows: ending_from(rows, self.games))
        self.table = Table(self.journal, self.house, self.games, walk_up=self.walk_up)
        self.table.tick(self.now_s)

    def restart(self):
        self.journal.close()
        self.open()

    def copy(self):
        other = copy(self)
        other.journal = MemoryJournal(self.journal.recent, self.journal.regulars, self.journal.endings)
        other.open()
        return other

    @property
    def now(self):
        return self.table.snapshot()

    def throw(self, thrown, kept="", **seen):
        return self.table.hear(Throw(self.now_s, dice(thrown), dice(kept, y=200), **seen))

    def throws(self, *throws):
        """Each is '12345', or '11+345' with a farm."""
        return [self.throw(*reversed(throw.split("+"))) for throw in throws]

    def finish(self, *throws):
        """The last of them ends the game, perhaps after a countdown."""
        self.throws(*throws)
        self.table.run_out_countdown()
        return self.now.throws

    def leave_lying(self, kept=""):
        self.table.see(SetAside(self.now_s, dice(kept, y=200)))

    def wait(self, seconds):
        self.now_s += seconds
        self.table.tick(self.now_s)

    def do(self, command):
        """The events that came of it."""
        heard = max((event.n for event in self.now.events), default=0)
        self.table.apply(command)
        return [event for event in self.now.events if event.n > heard]

    def choose(self, label):
        return self.do(next(c.command for c in self.now.question.choices if c.label == label))

    def calls(self):
        return [(shown.player, shown.hand.code) for shown in self.now.throws if shown.hand]


class Truth(NamedTuple):
    """`thrown` is empty where the last player gives up by sweeping the farm into the cup."""

    player: str
    kept: tuple
    thrown: tuple
    foul: str | None
    tossed: bool
    state: object

    def seen(self, t_s):
        return Throw(t_s, dice(self.thrown), dice(self.kept, y=200), self.tossed, self.foul)


def natural_game(rng, state, fouls=0.05, game=GAMES["bar-dice"]):
    """Plays to the end, with no stand or fresh shake that would need a button."""
    while (position := game.position(state)).up:
        player, stands = position.up, position.picking_up_stands
        farms = [farm for farm in position.farms if farm or not stands]
        if stands and (not farms or rng.random() < 0.35):
            state = game.play(state, rules.Stand())[0]
            if not game.position(state).up:
                yield Truth(player, (), (), None, False, state)
            continue
        kept = rng.choice(farms)
        if kept != position.farm:
            state = game.play(state, rules.Farm(kept))[0]
        thrown = tuple(rng.choices(range(1, 7), k=position.dice_in_play - len(kept)))
        foul = rng.choice(("cocked", "off_mat", "on_object")) if rng.random() < fouls else None
        state = game.play(state, rules.Foul(foul) if foul else rules.Throw(thrown))[0]
        yield Truth(player, kept, thrown, foul, position.tossing, state)
