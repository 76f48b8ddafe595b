import json
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

os.environ["CIPHERWATT_MIRRORS_ONLY"] = "1"
# Loopback, and the block that the tests' own network namespaces use.
OUR_HOSTS = re.compile(r"|localhost|127\.[\d.]+|0\.0\.0\.0|::1?|198\.18\.[\d.]+")


def stay_on_this_machine(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0] or ""
    else:
        return
    if not OUR_HOSTS.fullmatch(str(host)):
        pytest.fail(f"tests stay on loopback, but this one asks for {host}")


sys.addaudithook(stay_on_this_machine)


@dataclass
class Answer:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the real entry point in this process, which spares each test the imports."""
    from cipherwatt.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cipherwatt", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Answer(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def samples():
    """Other people's files, which cannot be committed. Tests that need them skip without."""
    folder = ROOT.parent / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the third-party sample files are not beside the checkout")
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, so that a test's runs and results stay out of the checkout."""
    (tmp_path / "rig" / "benches").mkdir(parents=True)
    monkeypatch.setenv("CIPHERWATT_PROJECT", str(tmp_path))
    return tmp_path
