import pytest

from firmware.web import pin
from firmware.web.pin import FIRST_WAIT_S, FREE_GUESSES, OPEN_FOR_S
from tests.firmware.web.client import Client

OWNERS_ROUTES = [
    ("/api/settings", None),
    ("/api/settings", {"sound.volume": 10}),
    ("/api/pin", {"pin": "9999"}),
    ("/api/clock", {"local": "2026-01-01T00:00:00"}),
    ("/api/regulars/1/rename", {"name": "Bo"}),
    ("/api/regulars/1/forget", {}),
    ("/api/games.csv", None),
    ("/api/export", {}),
]


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


@pytest.fixture
def clock(monkeypatch):
    clock, real = Clock(), pin.Lock
    monkeypatch.setattr(pin, "Lock", lambda settings, marker: real(settings, marker, clock))
    return clock


@pytest.fixture
def guest(clock, tavern):
    tavern.engine.settings_file.set_pin("1234")
    return Client(tavern)


def guess(client, pin):
    return client.ask("/api/unlock", {"pin": pin}).status


def test_with_no_pin_the_settings_are_open_and_the_first_pin_shuts_them(tavern, client):
    assert client.ask("/api/pin", {"pin": "12"}).status == 400
    assert client.ask("/api/pin", {"pin": "735196"}).status == 200
    settings = client.ask("/api/settings")
    assert (settings.status, b"scrypt" in settings.body) == (200, False)
    assert "735196" not in tavern.home.settings.read_text()
    assert Client(tavern).ask("/api/settings").status == 401


def test_the_server_enforces_the_pin(tavern, guest):
    for guest.cookie in ("", "dicecup_owner=", "dicecup_owner=made-up", "dicecup_owner=é"):
        assert {guest.ask(*route).status for route in OWNERS_ROUTES} == {401}
    assert tavern.engine.settings.sound.volume == 80
    assert (guess(guest, "4321"), guess(guest, "1234")) == (403, 200)
    assert guest.ask("/api/settings", {"sound.volume": 10}).json["settings"]["sound"]["volume"] == 10


def test_it_shuts_when_told_to_or_when_left_alone(clock, guest):
    guess(guest, "1234")
    guest.ask("/api/lock", {})
    assert guest.ask("/api/lock").json == {"locked": True, "has_pin": True}
    guess(guest, "1234")
    clock.now_s += OPEN_FOR_S + 1
    assert guest.ask("/api/settings").status == 401


def test_guesses_wait_longer_and_longer_even_across_a_restart(clock, tavern, guest):
    assert [guess(guest, "0000") for _ in range(FREE_GUESSES + 1)] == [403] * FREE_GUESSES + [429]
    tavern.stop()
    tavern.start()
    assert guess(guest, "1234") == 429
    clock.now_s += FIRST_WAIT_S
    assert guess(guest, "0000") == 403
    clock.now_s += FIRST_WAIT_S
    assert guess(guest, "1234") == 429
    clock.now_s += FIRST_WAIT_S
    assert guess(guest, "1234") == 200


def test_the_technicians_reset_ends_the_wait(tavern, guest):
    for _ in range(FREE_GUESSES):
        guess(guest, "0000")
    tavern.engine.settings_file.set_pin("5555")
    assert guess(guest, "5555") == 200


@pytest.mark.parametrize(
    "change", [{"sound.piper_voice": "voice.onnx"}, {"owner.pin_hash": ""}, {"sound.volume": 101}]
)
def test_the_page_sets_only_the_owners_keys_to_sound_values(client, change):
    answer = client.ask("/api/settings", change)
    assert (answer.status, next(iter(change)) in answer.json["error"]) == (400, True)
