"""Talks to the test's own daemon as a program would."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage

import aiohttp


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, tavern):
        self._tavern = tavern
        self.cookie = ""

    def ask(self, path, body=None, **headers):
        """A GET, or a POST if there is a body."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(HTTPConnection("127.0.0.1", self._tavern.port, timeout=20)) as connection:
            connection.request(
                "GET" if body is None else "POST", path, data, {"Cookie": self.cookie, **headers}
            )
            response = connection.getresponse()
            self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
            return Answer(response.status, response.headers, response.read())

    def live(self, converse, **options):
        """Runs `converse(socket)`, on another thread since Playwright keeps a loop running on this one."""

        async def connect():
            async with (
                asyncio.timeout(30),
                aiohttp.ClientSession() as session,
                session.ws_connect(f"{self._tavern.url}api/live", **options) as socket,
            ):
                return await converse(socket)

        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, connect()).result()
