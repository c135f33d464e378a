"""Games that begin with no tap: by a toss, or by the loser's flop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import structs

from firmware.table.entries import Began, Held, Row, Thrown
from firmware.table.interface import Games
from firmware.table.players import FEWEST, MOST
from firmware.table.session.session import Session
from firmware.throw import Throw
from rules.dice import DICE
from rules.house import House

# Tosses further apart than this have nothing to do with each other, nor with the flop after them.
TOSS_S = 30.0
# For so long after a game the loser's flop begins the rematch.
REMATCH_S = 180.0

# What would begin a game now. A toss does so in the time for a rematch too.
WalkUp = Literal["off", "toss", "rematch"]


@dataclass(frozen=True)
class Toss:
    """Held tosses, refereed as if a game had begun. Its throws have the ids of the held `rows`."""

    rows: Sequence[Row]
    session: Session


def next_step(toss: Toss, games: Games) -> str:
    """What the people who have tossed are to do, if nobody else comes."""
    tossers = {shown.seat for shown in toss.session.shown.values()}
    if len(tossers) < FEWEST:
        return "The next player tosses one die"
    position = _refereed(toss.rows, len(tossers), games, toss.session.began.house).position
    return f"If not, {position.up} {'tosses again' if position.tossing else 'shakes all five'}"


def is_flop(throw: Throw) -> bool:
    """A foul may hide a die."""
    return not throw.tossed and len(throw.thrown) + (throw.foul is not None) >= DICE


def toss_so_far(held: Sequence[Row], games: Games, house: House, flop: Throw | None = None) -> Toss | None:
    """With the fewest players whose toss it could be: more tosses may follow, unless the `flop` has.

    A toss after a tie is a tied player's second, unless the arm or the rest of the toss says otherwise.
    """
    rows = _run_of_tosses(held, flop)
    fair = sum(not _throw(row).foul for row in rows)
    if not rows or (flop and fair < FEWEST):
        return None
    # Until the flop, one seat is kept for whoever may toss next.
    most = min(MOST, max(FEWEST, fair if flop else fair + 1))
    for players in range(FEWEST, most + 1):
        session = _refereed(rows, players, games, house)
        if _could_be(session, flop) and (flop or players != fair):
            break
    return Toss(rows, session)


def is_rematch(session: Session, throw: Throw) -> bool:
    loser = session.position.loser
    if loser is None or session.question or not is_flop(throw):
        return False
    seat = session.roster.seats[loser]
    return seat in session.at_the_table and session.arms.fits(seat, throw.arm_deg) is not False


def _run_of_tosses(held: Sequence[Row], flop: Throw | None) -> list[Row]:
    run: list[Row] = []
    following = flop
    for row in reversed(held):
        throw = _throw(row)
        if not throw.tossed or (following and not 0 <= following.t_s - throw.t_s <= TOSS_S):
            break
        run.insert(0, row)
        following = throw
    return run


def _refereed(rows: Sequence[Row], players: int, games: Games, house: House) -> Session:
    unnamed = tuple(-seat for seat in range(1, players + 1))
    began = Row(0, 0, Began(unnamed, None, house, game=next(iter(games))))
    # A doubtful die is asked about once the game has begun.
    tosses = (Row(row.id, 0, Thrown(structs.replace(_throw(row), unsure=False))) for row in rows)
    return Session([began, *tosses], {}, games)


def _could_be(session: Session, flop: Throw | None) -> bool:
    if session.arms.moves or any(shown.status not in ("counted", "foul") for shown in session.shown.values()):
        return False
    if flop is None:
        return True
    first = session.roster.seats[str(session.position.up)]
    return not session.position.tossing and session.arms.fits(first, flop.arm_deg) is not False


def _throw(row: Row) -> Throw:
    assert isinstance(row.entry, Held)
    return row.entry.throw
