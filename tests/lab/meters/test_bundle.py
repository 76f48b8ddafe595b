"""The one-file service, in a Python that sees no installed package: 3.9, if it is on the PATH."""

import ast
import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from cipherwatt.lab.meters.bundle import MODULES, PACKAGE
from support.meter_samples import parse

HOST = Path(__file__).parents[2] / "support" / "meter_host.py"
SHUNT = {"chip": "ina219", "shunt_ohms": 0.1, "max_current_a": 1}
BODY = json.dumps({"bus": 1, "sensors": {"board": SHUNT}}).encode()


@pytest.fixture
def python():
    oldest = shutil.which("python3.9")
    works = oldest and subprocess.run([oldest, "-V"], capture_output=True).returncode == 0
    return [oldest if works else sys.executable, "-S", "-E", "-B"]


@pytest.fixture
def bundle(cli, tmp_path):
    return cli("meter", "bundle", tmp_path / "meter.pyz", "--json").json["file"]


@contextmanager
def killed_afterwards(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[1]
            assert url.startswith("http://127.0.0.1:")

            def ask(method, path, body=None):
                request = Request(url + path, body, method=method)
                with build_opener(ProxyHandler({})).open(request) as response:
                    return response.read()

            yield ask
        finally:
            process.kill()


def test_a_crash_loses_no_finished_window(python, bundle, tmp_path):
    command = [*python, HOST, bundle, "--port", "0", "--folder", tmp_path]
    partial = tmp_path / "open.part" / "board.csv"
    with killed_afterwards(command) as ask:
        ask("PUT", "/windows/done", BODY)
        ask("POST", "/windows/done/stop")
        ask("PUT", "/windows/open", BODY)
        for _ in range(600):
            if partial.stat().st_size:
                break
            time.sleep(0.05)
    assert set(parse(partial.read_bytes())["current_a"]) == {0.25}
    with killed_afterwards(command) as ask:
        assert set(parse(ask("GET", "/windows/done/board"))["current_a"]) == {0.25}
        with pytest.raises(HTTPError, match="409") as refusal:
            ask("POST", "/windows/open/stop")
        refusal.value.close()


def test_the_bundle_explains_bad_input_like_the_command(python, bundle, tmp_path):
    command = [*python, bundle, "--bind", "not an address", "--folder", tmp_path]
    answer = subprocess.run(command, capture_output=True, text=True)
    assert answer.returncode == 2
    assert answer.stderr.startswith("cipherwatt: --bind not an address: not an IP address")


def test_the_bundle_does_not_replace_another_kind_of_file(cli, tmp_path):
    (tmp_path / "lab.yaml").write_text("mine")
    assert cli("meter", "bundle", tmp_path / "lab.yaml").status == 2
    assert (tmp_path / "lab.yaml").read_text() == "mine"


@pytest.mark.parametrize("module", MODULES)
def test_bundled_modules_keep_to_the_syntax_of_python_3_9(module):
    source = (PACKAGE / module).read_text()
    tree = ast.parse(source, feature_version=(3, 9))
    if any(isinstance(node, ast.BitOr) for node in ast.walk(tree)):
        assert "from __future__ import annotations" in source, "3.9 cannot evaluate `X | None`"
