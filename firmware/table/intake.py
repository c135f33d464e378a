"""What a throw that the camera saw writes in the journal."""

from collections.abc import Sequence
from typing import Literal

from msgspec import structs

from firmware.table.commands import Rematch
from firmware.table.entries import Began, CountdownBegan, Entry, Held, Row
from firmware.table.session.inference import took_all
from firmware.table.session.out_of_step import after_long_pause, explanations
from firmware.table.session.session import Session
from firmware.table.validation import Validator
from firmware.table.walk_up import is_flop, is_rematch, toss_so_far


def in_play(table: Validator, session: Session, seen: Held) -> Sequence[Entry]:
    """The throw is tried on a copy first. What the players are told there and then goes down with it."""
    thrown = seen.thrown()
    if table.log.pending:
        # Play has gone on, so whether the game was over is for the players to say.
        return [table.log.pending.thrown(), thrown]
    if session.question:
        return [thrown]
    after = session.after(thrown)
    id = after.steps[-1].id
    if after.asked_for == "stand":
        if seen.throw.after_gap and explanations(after):
            return [thrown]
        return [seen] if table.log.counting_down else [CountdownBegan(), seen]
    if after.asked_for == "fault":
        if _suspects_own_count(session, after, seen) and explanations(after):
            return [thrown]
        return [structs.replace(thrown, refused=True)]
    if not after.question and (why := _dispute(session, after, id)):
        disputed = structs.replace(thrown, disputed=why)
        if explanations(session.after(disputed)):
            return [disputed]
    seat = after.shown[id].seat
    if after.shown[id].stood and after.position.loser and seat and not _arm_shows_stand(session, seat, seen):
        return [CountdownBegan(has_thrown=True), structs.replace(seen, seat=seat)]
    return [thrown]


def _dispute(session: Session, after: Session, id: int) -> Literal["arm", "gap"] | None:
    if after.arms.moves > session.arms.moves:
        return "arm"
    play = after.plays[id]
    return "gap" if play.throw.after_gap and after_long_pause(after, play) is not False else None


def _suspects_own_count(session: Session, after: Session, seen: Held) -> bool:
    """Of dice that the table would refuse. A mere bad farm, or a die short, is most likely just that."""
    throw, position = seen.throw, after.position
    if throw.after_gap or after.arms.suggests_another(after.roster.seats[str(position.up)], throw.arm_deg):
        return True
    if session.foul is not None:
        refused = session.plays[session.foul]
        return refused.refused and len(refused.throw.thrown) == len(throw.thrown)
    if session.shaking_on:
        return False
    # A farm in a turn that has not begun, or a fresh start in one that cannot end yet.
    return took_all(position, throw) if position.farm else bool(throw.kept) and not position.shakes


def walk_up(table: Validator, seen: Held, *, rematch: bool) -> Sequence[Entry] | None:
    """The game that this throw begins, if it begins one."""
    held, session = list(table.log.held), table.session
    if not is_flop(seen.throw):
        return None
    if toss := toss_so_far(held, table.games, table.house, seen.throw):
        began: Entry = table.began(toss.session.began.players, None)
        before: Sequence[Entry] = [row.entry.thrown() for row in toss.rows if isinstance(row.entry, Held)]
    elif rematch and session and (command := _rematch(session, held, seen)) and table.accepts(command):
        began, *before = table.entries(command)
    else:
        return None
    assert isinstance(began, Began)
    return [structs.replace(began, walk_up=True), *before, seen.thrown()]


def _rematch(session: Session, held: Sequence[Row], seen: Held) -> Rematch | None:
    """A loser who gave up by sweeping up the dice may have flopped them before the countdown ran out."""
    last = held[-1] if held else None
    early = last and last.id < session.steps[-1].id
    if last and early and isinstance(last.entry, Held) and is_rematch(session, last.entry.throw):
        return Rematch(count_from=last.id)
    return Rematch() if is_rematch(session, seen.throw) else None


def _arm_shows_stand(session: Session, seat: int, seen: Held) -> bool:
    up = session.roster.seats[str(session.position.up)]
    return session.arms.which(up, seat, seen.throw.arm_deg) == seat
