"""Every route of the second listener. They can reach nothing but a `Feed` and a few files."""

import asyncio
import socket
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from firmware.web.http import Handler, refusal
from firmware.web.middleware import add_headers

MOST_WATCHERS = 64
SEND_TIMEOUT_S = 10.0
# Small, so that a watcher who has stopped reading is noticed after a few throws and not after thousands.
_SEND_BUFFER_BYTES = 16 * 1024

_OWN, _SHARED = Path(__file__).with_name("page"), Path(__file__).parents[1] / "page"
_FILES = {
    "/": _OWN / "index.html",
    **{f"/{name}": _OWN / name for name in ("tv.css", "tv.js")},
    **{f"/{name}": _SHARED / name for name in ("base.css", "dice.css", "horseshoe.svg")},
    **{f"/fonts/{font.name}": font for font in _SHARED.glob("fonts/*.otf")},
}


class Feed:
    """Holds only the newest view, so a slow watcher skips some and nothing piles up."""

    def __init__(self) -> None:
        self.view = b"null"
        self.watchers: dict[asyncio.Transport, asyncio.Event] = {}

    def send(self, view: bytes) -> None:
        self.view = view
        for behind in self.watchers.values():
            behind.set()


def application(feed: Feed) -> web.Application:
    async def events(request: web.Request) -> web.StreamResponse:
        if len(feed.watchers) >= MOST_WATCHERS or (transport := request.transport) is None:
            return refusal(503, f"{MOST_WATCHERS} people are watching already. Try again in a while.")
        feed.watchers[transport] = behind = asyncio.Event()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            with suppress(TimeoutError, OSError):
                await _stream(request, response, transport, behind, feed)
        finally:
            del feed.watchers[transport]
            transport.abort()
        return response

    app = web.Application()
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/events", events, allow_head=False)
    for url, path in _FILES.items():
        app.router.add_get(url, _serving(path))
    return app


async def _stream(
    request: web.Request,
    response: web.StreamResponse,
    transport: asyncio.Transport,
    behind: asyncio.Event,
    feed: Feed,
) -> None:
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    await response.prepare(request)
    while True:
        async with asyncio.timeout(SEND_TIMEOUT_S):
            await response.write(b"data: %s\n\n" % feed.view)
            if transport.get_write_buffer_size() > _SEND_BUFFER_BYTES:
                return
        await behind.wait()
        behind.clear()


def _serving(path: Path) -> Handler:
    async def file(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(path)

    return file
