"""Somebody who sees what the simulated players do, and puts the table right at the display."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from firmware.engine import Engine
from firmware.replay import Line
from firmware.sim.players import Shake
from firmware.table.commands import (
    Command,
    Correct,
    Count,
    Credit,
    Missed,
    RefusedError,
    ShakeAgain,
    Stand,
    Stood,
    Void,
)
from firmware.table.snapshot import Shown


@dataclass
class Watched:
    """A real throw, and the calls that were made between it and the next. There should be one."""

    shake: Shake
    calls: list[Line] = field(default_factory=list)


class Onlooker:
    """`taps` are the commands that the table accepted."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.watched: list[Watched] = []
        self.taps: list[Command] = []
        self._tried: set[Command] = set()

    def see(self, shake: Shake) -> None:
        self.watched.append(Watched(shake))

    def hear(self, call: Line) -> None:
        lifted = [one for one in self.watched if one.shake.truth.lift_s <= call["t"]]
        (lifted or self.watched)[-1].calls.append(call)

    def put_right(self) -> None:
        """Mends the earliest mistake first, since that often mends the rest."""
        while command := next((fix for fix in self._fixes() if fix not in self._tried), None):
            self._tried.add(command)
            self._tap(command)

    def end_game(self) -> None:
        """The players have a loser, so whoever the table is still waiting for has stood."""
        self.put_right()
        if not self._engine.snapshot.countdown and not self._engine.snapshot.loser:
            self._tap(Stand())

    def _tap(self, command: Command) -> None:
        with suppress(RefusedError):
            self._engine.apply(command)
            self.taps.append(command)

    def _fixes(self) -> Iterator[Command]:
        snapshot = self._engine.snapshot
        seats = {seat.name: seat.seat for seat in snapshot.seats}
        shown = {throw.id: throw for throw in snapshot.throws}
        unseen: list[Shake] = []
        for one in self.watched:
            ids = [call["id"] for call in one.calls]
            if not ids:
                unseen += [] if one.shake.truth.foul else [one.shake]
            elif throw := shown.get(ids[0]):
                for shake in unseen:
                    yield Missed(throw.id, seats[shake.player], shake.truth.kept + shake.truth.thrown)
                unseen = []
                # A player who stands on a tie comes out again, so this mistake shows only a throw later.
                if snapshot.question and throw.stood not in (None, one.shake.after_stand):
                    yield Stood(throw.id, one.shake.after_stand)
                yield from _fixes_of(throw, one.shake, seats[one.shake.player])
            elif snapshot.countdown and snapshot.turn and snapshot.turn.player == one.shake.player:
                self._tried.discard(ShakeAgain())
                yield ShakeAgain()
            yield from (Void(id) for id in ids[1:] if id in shown and shown[id].status != "void")


def _fixes_of(throw: Shown, shake: Shake, seat: int) -> Iterator[Command]:
    truth = shake.truth
    if truth.foul:
        if throw.status not in ("foul", "void") or throw.seat != seat:
            yield Void(throw.id)
        return
    if throw.seat != seat and throw.stood is not None:
        yield Stood(throw.id, not throw.stood)
    if [tuple(sorted(d.face for d in dice)) for dice in (throw.kept, throw.thrown)] != [
        truth.kept,
        truth.thrown,
    ]:
        yield Correct(throw.id, truth.thrown, truth.kept)
    if throw.seat != seat or (throw.status == "asked" and throw.foul != "unsure"):
        yield Credit(throw.id, seat)
    if throw.status in ("asked", "foul", "void"):
        yield Count(throw.id)
        yield Credit(throw.id, seat)
