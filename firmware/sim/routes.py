"""The demo's routes: the simulated bar's hands and camera, and reading a visitor's own photo."""

import asyncio
from base64 import b64encode

import cv2
from aiohttp import web

from firmware.pictures import decode_picture
from firmware.sim.bar import Wish
from firmware.sim.live import LiveBar
from firmware.web.http import DEMO, Plugin, answer, body
from vision import Reader, annotate

MAX_PHOTO_BYTES = 40 * 1024 * 1024
SHOWN_PX = 1280


def plugin(bar: LiveBar) -> Plugin:
    async def view(_request: web.Request) -> web.Response:
        return answer(bar.view())

    async def act(request: web.Request) -> web.Response:
        bar.act(await body(request, Wish))
        return await view(request)

    async def camera(_request: web.Request) -> web.Response:
        return web.Response(body=await asyncio.to_thread(bar.jpeg), content_type="image/jpeg")

    def add(app: web.Application) -> None:
        app[DEMO] = True
        app.router.add_get("/api/demo", view)
        app.router.add_post("/api/demo", act)
        app.router.add_get("/api/demo/camera.jpg", camera)
        app.router.add_post("/api/demo/photo", _photo)

    return add


async def _photo(request: web.Request) -> web.Response:
    data = await request.clone(client_max_size=MAX_PHOTO_BYTES).read()
    return answer(await asyncio.to_thread(_read, data, request.query.get("name", "The photo")))


def _read(data: bytes, name: str) -> dict[str, object]:
    picture = decode_picture(data, name)
    reading = Reader().read(picture)
    scale = min(1, SHOWN_PX / max(picture.shape))
    shown = cv2.resize(annotate(picture, reading), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return {
        "faces": reading.faces,
        "verdict": reading.verdict,
        "reason": reading.reason,
        "picture": "data:image/jpeg;base64," + b64encode(cv2.imencode(".jpg", shown)[1].tobytes()).decode(),
    }
