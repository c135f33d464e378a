"""What a throw that the camera saw writes in the journal."""

from collections.abc import Sequence

from msgspec import structs

from firmware.table.commands import Rematch
from firmware.table.entries import Began, CountdownBegan, Entry, Held, Row
from firmware.table.out_of_step import explanations
from firmware.table.session import Session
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
    shown = after.shown[after.steps[-1].id]
    if after.asked_for == "stand":
        return [seen] if table.log.counting_down else [CountdownBegan(), seen]
    if (
        shown.stood
        and after.position.loser
        and shown.seat
        and not _arm_shows_stand(session, shown.seat, seen)
    ):
        return [CountdownBegan(has_thrown=True), structs.replace(seen, seat=shown.seat)]
    if after.asked_for == "fault":
        # In mid-turn a bad farm is just that. A farm in a turn that has not begun suggests a miscount.
        suspect = seen.throw.after_gap or (seen.throw.kept and not after.position.shakes)
        return [thrown if suspect and explanations(after) else structs.replace(thrown, refused=True)]
    if after.arms.moves > session.arms.moves:
        disputed = structs.replace(thrown, disputed=True)
        return [disputed if explanations(session.after(disputed)) else thrown]
    return [thrown]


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
