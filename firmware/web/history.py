"""Past games, standings, regulars and exports, all off the engine's thread."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import datetime

from aiohttp import web
from msgspec import Struct

from firmware.doctor.stick import find_stick
from firmware.errors import BadInputError
from firmware.files import write_durably
from firmware.store.history import History
from firmware.web.http import ENGINE, ID, answer, body, decode, id_of
from firmware.web.pin import owner_only

routes = web.RouteTableDef()


class _Name(Struct):
    name: str


class _Chips(Struct):
    chips: int


class _Export(Struct):
    game: int | None = None


@routes.get("/api/games")
async def _games(request: web.Request) -> web.Response:
    before: int | None = decode(request.query["before"][:18], int) if "before" in request.query else None
    return await _from_history(request, lambda history: history.games(before))


@routes.get(f"/api/games/{ID}")
async def _game(request: web.Request) -> web.Response:
    return await _from_history(request, lambda history: history.game(id_of(request)))


@routes.get("/api/standings")
async def _standings(request: web.Request) -> web.Response:
    return await _from_history(
        request, lambda history: {"night": history.night(), "regulars": history.all_time()}
    )


@routes.get("/api/regulars")
async def _regulars(request: web.Request) -> web.Response:
    return await _from_history(request, lambda history: history.regulars())


@routes.post(f"/api/regulars/{ID}/rename")
@owner_only
async def _rename(request: web.Request) -> web.Response:
    given = await body(request, _Name)
    return await _from_history(request, lambda history: history.rename(id_of(request), given.name))


@routes.post(f"/api/regulars/{ID}/forget")
@owner_only
async def _forget(request: web.Request) -> web.Response:
    return await _from_history(request, lambda history: history.forget(id_of(request)))


@routes.post(f"/api/regulars/{ID}/chips")
async def _chips(request: web.Request) -> web.Response:
    given = await body(request, _Chips)
    return await _from_history(request, lambda history: history.set_chips(id_of(request), given.chips))


@routes.get(f"/api/games/{ID}/transcript.txt")
async def _transcript(request: web.Request) -> web.Response:
    return web.Response(text=await asyncio.to_thread(_history(request).transcript, id_of(request)))


@routes.get("/api/games.csv")
@owner_only
async def _csv(request: web.Request) -> web.Response:
    return web.Response(
        text=await asyncio.to_thread("".join, _history(request).csv()), content_type="text/csv"
    )


@routes.post("/api/export")
@owner_only
async def _export(request: web.Request) -> web.Response:
    """A kiosk has no downloads: one game's transcript, or the CSV of all, goes straight to a USB stick."""
    game = (await body(request, _Export)).game
    stamp = datetime.now(request.app[ENGINE].settings.bar.zone).strftime("%Y-%m-%d-%H%M%S")
    if game is None:
        return await _from_history(request, lambda history: _to_stick(f"dicecup-{stamp}.csv", history.csv()))
    name = f"dicecup-{stamp}-game-{game}.txt"
    return await _from_history(request, lambda history: _to_stick(name, [history.transcript(game)]))


def _history(request: web.Request) -> History:
    engine = request.app[ENGINE]
    return History(engine.home, engine.settings)


async def _from_history(request: web.Request, ask: Callable[[History], object]) -> web.Response:
    return answer(await asyncio.to_thread(ask, _history(request)))


def _to_stick(name: str, text: Iterable[str]) -> dict[str, str]:
    try:
        write_durably(find_stick() / name, "".join(text).encode())
    except OSError as error:
        raise BadInputError(f"The USB stick cannot be written: {error.strerror}. Try another.") from error
    return {"file": name}
