"""What people made of each throw, for whatever learns from that."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct, structs

from firmware.table.session.session import Session
from firmware.table.snapshot import Status
from firmware.throw import Throw


class Review(Struct, frozen=True):
    """The throw as it was `seen`, and as it is `right` after any correction. A later one replaces an earlier.

    A foul was overruled if `seen` has one and it is `counted`. A `missed` throw was put in afterwards, and
    has the time of the one that followed it.
    """

    id: int
    seen: Throw
    right: Throw
    status: Status | Literal["undone"]
    by_hand: bool = False
    corrected: bool = False
    missed: bool = False
    picture: int | None = None


def reviews_of(session: Session | None) -> dict[int, Review]:
    if session is None:
        return {}
    return {
        id: Review(
            id,
            play.seen.throw,
            play.throw,
            session.shown[id].status,
            play.seen.by_hand,
            play.corrected,
            play.missed is not None,
            play.seen.picture,
        )
        for id, play in session.plays.items()
    }


def changed(before: Mapping[int, Review], after: Mapping[int, Review]) -> Iterator[Review]:
    """Within one game."""
    yield from (structs.replace(review, status="undone") for id, review in before.items() if id not in after)
    yield from (review for id, review in after.items() if before.get(id) != review)
