import threading

import pytest
import yaml

from cipherwatt.lab.meters import access, remote
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.service import Service
from cipherwatt.lab.meters.windows import Windows
from cipherwatt.lab.rig import Rig
from cipherwatt.studies.across.recording import load_bench
from support.ina_chip import Bus, Ina219, steady


@pytest.fixture(autouse=True)
def _no_token_and_quick_retries(monkeypatch):
    monkeypatch.delenv(access.TOKEN, raising=False)
    monkeypatch.delenv(access.TOKEN_FILE, raising=False)
    monkeypatch.setattr(remote, "RETRY_AFTER_S", (0.01, 0.01))


@pytest.fixture
def bus():
    with Bus({0x40: Ina219(steady(0.25)), 0x41: Ina219(steady(0.5))}).plugged_in() as plugged:
        yield plugged


@pytest.fixture
def serve(tmp_path, bus):
    """Starts the real service on loopback, over the simulated bus."""
    running = []

    def start(token=None, clock=None):
        service = Service("127.0.0.1", 0, Windows(tmp_path / "windows", clock or Clock()), token)
        threading.Thread(target=service.serve_forever, args=[0.02], daemon=True).start()
        running.append(service)
        return service

    yield start
    for service in running:
        service.shutdown()
        service.server_close()


@pytest.fixture
def rig_with(project):
    """A rig from a real bench file with one meter, called `m`."""

    def load(meter):
        bench = {
            "targets": {name: {"kind": "namespace", "core": 0} for name in ("server", "client")},
            "meters": {"m": meter},
            "studies": {"any": {"targets": ["server", "client"], "meters": ["m"]}},
        }
        (project / "rig" / "benches" / "lab.yaml").write_text(yaml.safe_dump(bench))
        return Rig(load_bench("lab"), "any")

    return load
