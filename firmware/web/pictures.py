"""The throws' pictures, and where each lay in the camera's view."""

import asyncio

from aiohttp import web

from firmware.store.evidence import Crop, Photo
from firmware.web.http import ENGINE, ID, answer, id_of, refusal

routes = web.RouteTableDef()


@routes.get(f"/api/pictures/{ID}")
async def _crop(request: web.Request) -> web.Response:
    photo = await _photo(request)
    return answer(photo and Crop(photo.left, photo.top, photo.width, photo.height))


@routes.get(f"/api/pictures/{ID}/photo.jpg")
async def _jpeg(request: web.Request) -> web.Response:
    if photo := await _photo(request):
        return web.Response(body=photo.jpeg, content_type="image/jpeg")
    return refusal(404, "That picture has expired.")


async def _photo(request: web.Request) -> Photo | None:
    return await asyncio.to_thread(request.app[ENGINE].evidence.load, id_of(request))
