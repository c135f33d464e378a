"""Tells the kiosk's script, `doctor` and an upgrade whether the table's own screen is showing the page."""

from aiohttp import web

from firmware.web.http import Handler, answer

# systemd/kiosk.sh gives it to Chromium.
USER_AGENT = "dicecup-kiosk"


def plugin(app: web.Application) -> None:
    lines = 0

    # The page opens its line only once all of its scripts have loaded, and a crash closes it.
    @web.middleware
    async def count(request: web.Request, handler: Handler) -> web.StreamResponse:
        nonlocal lines
        is_line = request.path == "/api/live" and request.headers.get("User-Agent") == USER_AGENT
        lines += is_line
        try:
            return await handler(request)
        finally:
            lines -= is_line

    async def showing(_request: web.Request) -> web.Response:
        return answer(lines > 0)

    app.middlewares.append(count)
    app.router.add_get("/api/help/kiosk", showing)
