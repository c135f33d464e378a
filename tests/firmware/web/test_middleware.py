import socket

import aiohttp
import pytest

from firmware.errors import BadInputError
from firmware.table import commands as c
from firmware.web import server, serving
from firmware.web.http import MAX_MESSAGE_BYTES
from firmware.web.middleware import MESSAGES_AT_ONCE, MESSAGES_PER_S, RateLimit

START = {"command": {"type": "start", "players": ["Ann", "Bo"], "first": 1}, "revision": 0}


async def reply(live):
    while "state" in (message := await live.receive_json()):
        pass
    return message


def test_it_listens_on_loopback_only():
    with server._listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_named_with_the_cure(tavern):
    with (
        pytest.raises(BadInputError, match=f"port {tavern.port}.*--port"),
        serving(tavern.engine, tavern.port),
    ):
        pass


@pytest.mark.parametrize(
    "host", ["elsewhere.test", "localhost.elsewhere.test:80", "127.0.0.1.elsewhere.test", ""]
)
def test_another_host_name_is_refused(client, host):
    assert {client.ask(path, Host=host).status for path in ("/", "/page/main.js", "/api/state")} == {403}


def test_localhost_is_served_on_any_port_for_a_tunnel(client):
    answer = client.ask("/", Host="localhost:9000", Origin="http://localhost:9000")
    assert answer.status == 200
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "null", "http://127.0.0.1:1"])
def test_another_site_can_neither_command_nor_listen(tavern, client, origin):
    assert client.ask("/api/command", START, Origin=origin).status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        client.live(reply, origin=origin)
    assert tavern.state.phase == "idle"


def test_only_the_page_is_served_from_disk(client):
    assert client.ask("/page/../server.py").status in (403, 404)
    assert client.ask("/page/").status == 403


def test_a_command_is_applied_once_and_a_stale_one_refused(client):
    assert client.ask("/api/command", START).json["turn"]["player"] == "Ann"
    again = client.ask("/api/command", START)
    assert (again.status, client.ask("/api/state").json["revision"]) == (409, 1)
    assert "moved on" in again.json["error"]


def test_nonsense_gets_a_sentence(tavern, client):
    nonsense = [b"", b"\xff", b"[" * 5000, b'{"command": {"type": "\\ud800"}}', {"command": {"type": "undo"}}]
    for message in [*nonsense, {**START, "command": {"type": "explode"}}]:
        answer = client.ask("/api/command", message)
        assert (answer.status, answer.json["error"][:27]) == (400, "That request makes no sense")
    assert client.ask("/api/games?before=x").status == 400
    assert client.ask(f"/api/games?before={'9' * 40}").status in (200, 400)
    assert client.ask("/api/games/77").status == 400
    assert client.ask(f"/api/games/{'9' * 40}").status == 404


def test_the_socket_shows_the_result_before_it_replies_and_survives_nonsense(client):
    async def converse(live):
        await live.receive_json()
        await live.send_str("nonsense")
        refused = await live.receive_json()
        await live.send_json(START)
        return refused, await live.receive_json(), await live.receive_json()

    refused, shown, done = client.live(converse)
    assert "makes no sense" in refused["error"]
    assert (shown["state"]["phase"], done) == ("horses", {"done": True, "error": None})


def test_messages_are_limited_in_size(client):
    async def converse(live):
        await live.receive_json()
        await live.send_str(" " * (MAX_MESSAGE_BYTES + 1))
        return (await live.receive()).data

    assert client.live(converse) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    too_big = client.ask("/api/command", b" " * (MAX_MESSAGE_BYTES + 1))
    assert (too_big.status, str(MAX_MESSAGE_BYTES) in too_big.json["error"]) == (413, True)


def test_an_allowance_runs_out_and_comes_back():
    now_s = 0.0
    allowance = RateLimit(lambda: now_s)
    assert sum(allowance.spend() for _ in range(1000)) == MESSAGES_AT_ONCE
    now_s += 1
    assert sum(allowance.spend() for _ in range(1000)) == MESSAGES_PER_S


def test_messages_are_limited_in_rate(client, monkeypatch):
    monkeypatch.setattr("firmware.web.middleware.MESSAGES_PER_S", 0)
    monkeypatch.setattr("firmware.web.middleware.MESSAGES_AT_ONCE", 2)

    async def converse(live):
        for _ in range(3):
            await live.send_json(START)
        return [(await reply(live))["error"] for _ in range(3)]

    first, second, third = client.live(converse)
    assert (first, "moved on" in second, "Too many" in third) == (None, True, True)
    assert [client.ask("/api/lock", {}).status for _ in range(3)] == [200, 200, 429]


def test_a_browser_that_stops_reading_slows_nobody(tavern, client, monkeypatch):
    # Snapshots so big that a few fill every buffer on the way to the deaf browser.
    monkeypatch.setattr("firmware.web.play._options", lambda app: {"padding": " " * 1_000_000})
    monkeypatch.setattr("firmware.web.play.SEND_TIMEOUT_S", 3600)
    tavern.do(c.Start(("Ann", "Bo")))

    async def converse(live):
        for _ in range(20):
            for command in ("pause", "resume"):
                await live.send_json({"command": {"type": command}, "revision": tavern.state.revision})
                assert (await reply(live))["done"]

    with socket.create_connection(("127.0.0.1", tavern.port)) as deaf:
        deaf.sendall(
            b"GET /api/live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n"
        )
        assert deaf.recv(12) == b"HTTP/1.1 101"
        client.live(converse)
        # When it reads again it is brought up to date, without the backlog.
        heard, newest = bytearray(), f'"revision":{tavern.state.revision},'.encode()
        while newest not in heard[-2_000_000:]:
            heard += deaf.recv(1_000_000)
        assert heard.count(b'"revision"') < 30
