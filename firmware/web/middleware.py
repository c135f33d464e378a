"""Keeps other sites out, holds requests to their limits, and turns errors into sentences."""

import re
import time
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Middleware

from firmware.errors import BadInputError
from firmware.web.http import Handler, refusal

# Any port, so that a technician's SSH tunnel works.
LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
MESSAGES_PER_S = 50
MESSAGES_AT_ONCE = 200
TOO_FAST = f"Too many requests: the limit is {MESSAGES_PER_S} a second. Slow down."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # An upgrade must never meet half of an old page.
    "Cache-Control": "no-cache",
}


class RateLimit:
    """A token bucket for messages."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._at_s = clock()
        self._left = float(MESSAGES_AT_ONCE)

    def spend(self) -> bool:
        now_s = self._clock()
        self._left = min(MESSAGES_AT_ONCE, self._left + (now_s - self._at_s) * MESSAGES_PER_S)
        self._at_s = now_s
        if self._left < 1:
            return False
        self._left -= 1
        return True


def request_checks(rate_limit: RateLimit) -> Middleware:
    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not LOOPBACK.fullmatch(host):
            return refusal(403, "The display answers only to localhost. Open it by that name.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            return refusal(403, "Only the display's own page may ask this.")
        if request.method == "POST" and not rate_limit.spend():
            return refusal(429, TOO_FAST)
        try:
            return await handler(request)
        except BadInputError as error:
            return refusal(400, error)
        except web.HTTPRequestEntityTooLarge as error:
            return refusal(413, f"That is too big. {error.text}")

    return admit


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
