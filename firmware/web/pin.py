"""The owner's PIN and the staff PIN: who has given one, and how often they may be guessed."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Literal

from aiohttp import web
from msgspec import Struct

from firmware.files import write_durably
from firmware.settings import SettingsFile
from firmware.web.http import Handler, answer, body, refusal

Role = Literal["owner", "staff"]

FREE_GUESSES = 5
FIRST_WAIT_S = 30
LONGEST_WAIT_S = 900
OPEN_FOR_S = 300
# The staff PIN is given in front of the players, who must not be left with it.
STAFF_OPEN_FOR_S = 60
COOKIE = "dicecup_owner"

_NEEDS: dict[Role, str] = {"owner": "That needs the owner's PIN.", "staff": "That needs the staff PIN."}


class Guesses:
    """Wrong guesses at one PIN since it was last given. Anyone may restart the daemon, so they are in a file.

    A restart begins the wait afresh, since the wall clock cannot say how much of it has passed.
    """

    def __init__(self, path: Path, clock: Callable[[], float]) -> None:
        self._path, self._clock = path, clock
        self._guessed_s = self._before_s = clock()
        try:
            self._wrong = int(path.read_bytes())
        except FileNotFoundError:
            self._wrong = 0
        except (OSError, ValueError):
            self._wrong = FREE_GUESSES

    def wait_s(self) -> float:
        if self._wrong < FREE_GUESSES:
            return 0
        wait_s: int = min(FIRST_WAIT_S * 2 ** (self._wrong - FREE_GUESSES), LONGEST_WAIT_S)
        return max(0, self._guessed_s + wait_s - self._clock())

    def add(self) -> None:
        self._before_s, self._guessed_s = self._guessed_s, self._clock()
        self._count(self._wrong + 1)

    def take_back(self) -> None:
        """The last was no guess at this PIN."""
        self._guessed_s = self._before_s
        self._count(max(0, self._wrong - 1))

    def clear(self) -> None:
        self._count(0)

    def _count(self, wrong: int) -> None:
        self._wrong = wrong
        with suppress(OSError):
            if self._wrong:
                write_durably(self._path, b"%d\n" % self._wrong)
            else:
                self._path.unlink()


class Lock:
    """Open to all while no PIN is set. Otherwise open to the last browser that gave one, until it lies idle.

    The owner's PIN also does for the staff's. Each has its own count, so the staff PIN buys no more guesses
    at the owner's.
    """

    def __init__(
        self, settings: SettingsFile, marker: Path, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.settings = settings
        self._clock = clock
        self._pins = settings.current.owner
        self._key = ""
        self._role: Role = "staff"
        self._used_s = clock()
        self._guesses: dict[Role, Guesses] = {
            "owner": Guesses(marker, clock),
            "staff": Guesses(marker.with_name(f"staff-{marker.name}"), clock),
        }

    def admits(self, key: str, role: Role = "owner") -> bool:
        self._notice_new_pins()
        if not (self._pins.has_pin if role == "owner" else self._pins.has_staff_pin):
            return True
        idle = self._clock() - self._used_s > (OPEN_FOR_S if self._role == "owner" else STAFF_OPEN_FOR_S)
        if idle or not key.isascii() or not key or not secrets.compare_digest(key, self._key):
            return False
        self._used_s = self._clock()
        return self._role in (role, "owner")

    def wait_s(self, role: Role) -> float:
        self._notice_new_pins()
        return self._guesses[role].wait_s()

    async def guess(self, pin: str, role: Role) -> bool:
        """Counted before it is checked, so that guesses sent all at once, or cut off, are limited too."""
        pins, owners = self._pins, self._guesses["owner"]
        may_be_owners = not owners.wait_s()
        if may_be_owners:
            owners.add()
        if role == "staff":
            self._guesses["staff"].add()
            if await asyncio.to_thread(pins.accepts_staff, pin):
                self._guesses["staff"].clear()
                if may_be_owners:
                    owners.take_back()
                return True
        if may_be_owners and await asyncio.to_thread(pins.accepts, pin):
            for guesses in self._guesses.values():
                guesses.clear()
            return True
        return False

    def open(self, role: Role) -> str:
        self._notice_new_pins()
        self._key, self._role, self._used_s = secrets.token_urlsafe(), role, self._clock()
        return self._key

    def shut(self) -> None:
        self._key = ""

    def _notice_new_pins(self) -> None:
        if self._pins != self.settings.current.owner:
            self._pins, self._key = self.settings.current.owner, ""
            for guesses in self._guesses.values():
                guesses.clear()


LOCK = web.AppKey("lock", Lock)
routes = web.RouteTableDef()


class _Pin(Struct):
    pin: str
    role: Role = "owner"


class _StaffPin(Struct):
    pin: str | None


def is_staff(request: web.Request) -> bool:
    """True of everyone while there is no staff PIN."""
    return _admits(request, "staff")


def needs(role: Role) -> web.Response:
    return answer({"error": _NEEDS[role], "needs": role}, 401)


def owner_only(handler: Handler) -> Handler:
    @wraps(handler)
    async def guarded(request: web.Request) -> web.StreamResponse:
        return await handler(request) if _admits(request, "owner") else needs("owner")

    return guarded


@routes.get("/api/lock")
async def _state(request: web.Request) -> web.Response:
    pins = request.app[LOCK].settings.current.owner
    return answer(
        {
            "locked": not _admits(request, "owner"),
            "has_pin": pins.has_pin,
            "staff_locked": not is_staff(request),
            "has_staff_pin": pins.has_staff_pin,
        }
    )


@routes.post("/api/lock")
async def _shut(request: web.Request) -> web.Response:
    request.app[LOCK].shut()
    return answer()


@routes.post("/api/unlock")
async def _unlock(request: web.Request) -> web.Response:
    lock, given = request.app[LOCK], await body(request, _Pin)
    if wait_s := math.ceil(lock.wait_s(given.role)):
        return refusal(429, f"Too many wrong PINs. Wait {wait_s} seconds.")
    if not await lock.guess(given.pin, given.role):
        return refusal(403, "Wrong PIN. Try again.")
    return _opened(lock, given.role)


@routes.post("/api/pin")
@owner_only
async def _set_pin(request: web.Request) -> web.Response:
    lock, given = request.app[LOCK], await body(request, _Pin)
    await asyncio.to_thread(lock.settings.set_pin, given.pin)
    return _opened(lock, "owner")


@routes.post("/api/staff-pin")
@owner_only
async def _set_staff_pin(request: web.Request) -> web.Response:
    """A null PIN removes it."""
    lock, given = request.app[LOCK], await body(request, _StaffPin)
    await asyncio.to_thread(lock.settings.set_staff_pin, given.pin)
    return _opened(lock, "owner")


def _admits(request: web.Request, role: Role) -> bool:
    return request.app[LOCK].admits(request.cookies.get(COOKIE, ""), role)


def _opened(lock: Lock, role: Role) -> web.Response:
    response = answer()
    response.set_cookie(COOKIE, lock.open(role), httponly=True, samesite="Strict")
    return response
