"""A table for tests to play at, and players who play as the table expects people to."""

from typing import NamedTuple

import msgspec

import rules
from firmware.engine import rebuild
from firmware.games import GAMES
from firmware.store.journal import Journal
from firmware.table.commands import Start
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
    return msgspec.structs.replace(snapshot, advice=None, felt=felt, countdown=snapshot.countdown is not None)


class Bar:
    def __init__(self, players="Ann Bo", first=1, house="", path=None, walk_up=False):
        self.walk_up = walk_up
        self.path, self.house, self.now_s = path, rules.House.parse(house), 0.0
        self.open()
        if players:
            self.do(Start(tuple(players.split()), first))

    def open(self):
        self.journal = Journal(self.path, rebuild)
        self.table = Table(self.journal, self.house, GAMES, walk_up=self.walk_up)
        self.table.tick(self.now_s)

    def restart(self):
        self.journal.close()
        self.open()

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
    state: rules.State

    def seen(self, t_s):
        return Throw(t_s, dice(self.thrown), dice(self.kept, y=200), self.tossed, self.foul)


def natural_game(rng, state, fouls=0.05):
    """Plays to the end, with no stand or fresh shake that would need a button."""
    while state.up:
        kept = state.turn.farm
        if state.can_stand:
            locked = kept and state.house.farm == "locked"
            wants_more = not locked and (state.hand == rules.NUTS or state.behind)
            farms = [farm for farm in state.legal_farms if farm or wants_more]
            if not farms or (not wants_more and rng.random() < 0.35):
                player, state = state.up, rules.play(state, rules.Stand())[0]
                if not state.up:
                    yield Truth(player, (), (), None, False, state)
                continue
            kept = rng.choice(farms)
            state = rules.play(state, rules.Farm(kept))[0]
        player, tossed = state.up, state.stage == "toss"
        thrown = tuple(rng.choices(range(1, 7), k=state.dice_to_throw))
        foul = rng.choice(("cocked", "off_mat", "on_object")) if rng.random() < fouls else None
        state = rules.play(state, rules.Foul(foul) if foul else rules.Throw(thrown))[0]
        yield Truth(player, kept, thrown, foul, tossed, state)
