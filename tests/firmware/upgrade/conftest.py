import pytest

from tests.firmware.upgrade.machine import Machine, make_bundle, make_key


@pytest.fixture(scope="session")
def key(tmp_path_factory):
    return make_key(tmp_path_factory.mktemp("key") / "route")


@pytest.fixture
def bundle(tmp_path, key):
    return make_bundle(tmp_path, key)


@pytest.fixture
def table(tmp_path, key):
    return Machine(tmp_path / "table", key.with_suffix(".pub"))


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
