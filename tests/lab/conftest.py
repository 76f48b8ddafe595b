import threading

import pytest

from cipherwatt.lab.meters import access
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.service import Service
from cipherwatt.lab.meters.windows import Windows
from cipherwatt.lab.targets import ssh
from support.ina_chip import Bus, Ina219, steady
from support.ssh_boards import two_boards


@pytest.fixture(scope="module")
def running_boards(tmp_path_factory):
    with two_boards(tmp_path_factory.mktemp("boards")) as boards:
        yield boards


@pytest.fixture
def boards(running_boards, monkeypatch):
    monkeypatch.setattr(ssh, "_vacant_at", {})
    yield running_boards
    running_boards.cable("up")


@pytest.fixture
def chips():
    return {0x40: Ina219(steady(0.25)), 0x41: Ina219(steady(0.5))}


@pytest.fixture
def meter(tmp_path, chips, monkeypatch):
    """A bench file's entry for the real meter service, on a host whose clock is an hour ahead."""

    class Ahead(Clock):
        def now(self):
            return super().now() + 3600

    monkeypatch.delenv(access.TOKEN, raising=False)
    monkeypatch.delenv(access.TOKEN_FILE, raising=False)
    shunt = {"chip": "ina219", "shunt_ohms": 0.1, "max_current_a": 1.6}
    windows = Windows(tmp_path / "windows", Ahead())
    with Bus(chips).plugged_in(), Service("127.0.0.1", 0, windows, None) as service:
        threading.Thread(target=service.serve_forever, args=[0.02], daemon=True).start()
        yield {
            "kind": "remote",
            "url": f"http://127.0.0.1:{service.server_address[1]}",
            "bus": 1,
            "sensors": {"server": shunt, "client": shunt | {"address": 0x41}},
        }
        service.shutdown()
