"""The owner's PIN: who has given it, and how often it may be guessed."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path

from aiohttp import web
from msgspec import Struct

from firmware.settings import SettingsFile
from firmware.web.http import Handler, answer, body, refusal

FREE_GUESSES = 5
FIRST_WAIT_S = 30
LONGEST_WAIT_S = 900
OPEN_FOR_S = 300
COOKIE = "dicecup_owner"


class Lock:
    """Open to all while no PIN is set. Otherwise open to the last browser that gave it, until it lies idle.

    Anyone may restart the daemon, so `marker` exists while guesses are being made to wait.
    """

    def __init__(
        self, settings: SettingsFile, marker: Path, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.settings = settings
        self._marker = marker
        self._clock = clock
        self._owner = settings.current.owner
        self._key = ""
        self._used_s = self._guessed_s = clock()
        self._wrong = FREE_GUESSES if marker.exists() else 0

    def admits(self, key: str) -> bool:
        self._notice_new_pin()
        if not self._owner.has_pin:
            return True
        idle = self._clock() - self._used_s > OPEN_FOR_S
        if idle or not key.isascii() or not key or not secrets.compare_digest(key, self._key):
            return False
        self._used_s = self._clock()
        return True

    def wait_s(self) -> float:
        self._notice_new_pin()
        if self._wrong < FREE_GUESSES:
            return 0
        wait_s: int = min(FIRST_WAIT_S * 2 ** (self._wrong - FREE_GUESSES), LONGEST_WAIT_S)
        return max(0, self._guessed_s + wait_s - self._clock())

    async def guess(self, pin: str) -> bool:
        # Counted before it is checked, so that guesses sent all at once are limited too.
        self._wrong += 1
        self._guessed_s = self._clock()
        if await asyncio.to_thread(self._owner.accepts, pin):
            return True
        if self._wrong >= FREE_GUESSES:
            with suppress(OSError):
                self._marker.touch()
        return False

    def open(self) -> str:
        self._reset()
        self._key, self._used_s = secrets.token_urlsafe(), self._clock()
        return self._key

    def shut(self) -> None:
        self._key = ""

    def _notice_new_pin(self) -> None:
        if self._owner != self.settings.current.owner:
            self._reset()

    def _reset(self) -> None:
        self._owner, self._key, self._wrong = self.settings.current.owner, "", 0
        with suppress(OSError):
            self._marker.unlink()


LOCK = web.AppKey("lock", Lock)
routes = web.RouteTableDef()


class _Pin(Struct):
    pin: str


def owner_only(handler: Handler) -> Handler:
    @wraps(handler)
    async def guarded(request: web.Request) -> web.StreamResponse:
        if not _is_owner(request):
            return refusal(401, "That needs the owner's PIN.")
        return await handler(request)

    return guarded


@routes.get("/api/lock")
async def _state(request: web.Request) -> web.Response:
    has_pin = request.app[LOCK].settings.current.owner.has_pin
    return answer({"locked": not _is_owner(request), "has_pin": has_pin})


@routes.post("/api/lock")
async def _shut(request: web.Request) -> web.Response:
    request.app[LOCK].shut()
    return answer()


@routes.post("/api/unlock")
async def _unlock(request: web.Request) -> web.Response:
    lock, given = request.app[LOCK], await body(request, _Pin)
    if wait_s := math.ceil(lock.wait_s()):
        return refusal(429, f"Too many wrong PINs. Wait {wait_s} seconds.")
    if not await lock.guess(given.pin):
        return refusal(403, "Wrong PIN. Try again.")
    return _opened(lock)


@routes.post("/api/pin")
@owner_only
async def _set_pin(request: web.Request) -> web.Response:
    lock, given = request.app[LOCK], await body(request, _Pin)
    await asyncio.to_thread(lock.settings.set_pin, given.pin)
    return _opened(lock)


def _is_owner(request: web.Request) -> bool:
    return request.app[LOCK].admits(request.cookies.get(COOKIE, ""))


def _opened(lock: Lock) -> web.Response:
    response = answer()
    response.set_cookie(COOKIE, lock.open(), httponly=True, samesite="Strict")
    return response
