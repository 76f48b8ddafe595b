"""The Python side of the ESP32 port, against stand-ins for idf.py, esptool and the board."""

import json
import sys

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.lab.firmware import Image, build, esp32
from cipherwatt.lab.firmware.export import export_esp32
from cipherwatt.lab.targets.device import frame
from cipherwatt.lab.targets.esp32 import Esp32, Settings, WifiDevice, check_boards
from cipherwatt.studies.across.recording import load_bench
from support.pty_board import PtyBoard
from support.studies import plan

TOOLS = """\
import json, os, pathlib, shutil, sys
with open(os.environ["CALLS"], "a") as log:
    print(json.dumps({"argv": sys.argv[1:], "env": dict(os.environ)}), file=log)
if "--version" in sys.argv:
    print("ESP-IDF", os.environ["VERSION"])
elif "esptool" in sys.argv:
    shutil.copy(sys.argv[-1], os.environ["FLASH"])
else:
    out = pathlib.Path(sys.argv[sys.argv.index("-B") + 1])
    out.mkdir(exist_ok=True)
    for name in ("cipherwatt.elf", "merged-binary.bin"):
        shutil.copy(os.environ["IMAGE"], out / name)
"""


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Sets up an ESP-IDF whose every build is the Cortex-M4 image. Returns what it was asked."""
    image = build("accel", "cortex-m4", defines={"ACCEL_AES": 0, "ACCEL_MPI": 1, "ACCEL_SHA": 0})
    python = tmp_path / "idf env" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f"#!{sys.executable} -S\n{TOOLS}")
    python.chmod(0o755)
    log = tmp_path / "calls"
    for name, value in {
        "IDF_PATH": tmp_path / "idf",
        "IDF_PYTHON_ENV_PATH": python.parents[1],
        "CIPHERWATT_CACHE": tmp_path / "cache",
        "CALLS": log,
        "IMAGE": image.elf,
        "VERSION": "v5.5.2",
        esp32.WIFI_SSID: "Lab *@ net",
        esp32.WIFI_PASSWORD: "correct horse",
    }.items():
        monkeypatch.setenv(name, str(value))
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def options(call):
    """The sdkconfig options that a build gets: a later file overrules an earlier one."""
    listed = next(word for word in call["argv"] if word.startswith("-DSDKCONFIG_DEFAULTS="))
    files = listed.partition("=")[2].split(";")
    lines = [line for file in files for line in (esp32.PORT / file).read_text().splitlines()]
    return dict(line.split("=") for line in lines if line.startswith("CONFIG_"))


@pytest.mark.parametrize("accelerator", esp32.ACCELERATORS)
def test_a_study_switches_each_accelerator_on_alone(calls, accelerator):
    names = [name.upper() for name in esp32.ACCELERATORS]
    esp32.build("accel", 160, defines={f"ACCEL_{n}": int(n == accelerator.upper()) for n in names})
    chosen = options(calls()[-1])
    on = [name.lower() for name in names if chosen[f"CONFIG_MBEDTLS_HARDWARE_{name}"] == "y"]
    assert on == [accelerator]
    assert [key for key in chosen if "FREQ" in key] == ["CONFIG_ESP_DEFAULT_CPU_FREQ_MHZ_160"]


def test_each_configuration_has_a_folder_of_its_own(calls):
    images = [
        esp32.build("tls"),
        esp32.build("tls", 160),
        esp32.build("tls", accelerators=[]),
        esp32.build("tls", defines={"WITHOUT_NIST_OPTIM": 1}),
    ]
    assert len({image.binary for image in images}) == 4
    assert options(calls()[-1])["CONFIG_MBEDTLS_ECP_NIST_OPTIM"] == "n"


def test_the_credentials_reach_no_build(calls, tmp_path, monkeypatch):
    export_esp32(tmp_path / "out")
    manifest = (tmp_path / "out" / "manifest.json").read_text()
    assert [image["app"] for image in json.loads(manifest)["images"]] == ["accel", "budget", "tls"]
    assert "horse" not in manifest + json.dumps(calls())
    before = esp32.build("tls").binary
    monkeypatch.setenv(esp32.WIFI_PASSWORD, "another")
    assert esp32.build("tls").binary == before


def test_a_board_is_flashed_from_address_zero_and_answers(calls, project, monkeypatch):
    board = PtyBoard(project, "cortex-m4")
    monkeypatch.setenv("FLASH", str(board.flash))
    keys = {"kind": "esp32", "device": board.keys["device"], "reset": board.keys["reset"]}
    (project / "rig" / "benches" / "lab.yaml").write_text(json.dumps({"targets": {"esp": keys}}))
    try:
        (report,) = check_boards(load_bench("lab"))
    finally:
        board.unplug()
    assert report == "esp runs at 25 MHz. Acceleration of aes: none, sha: none, mpi: assembly"
    flashing = calls()[-1]["argv"]
    assert flashing[:6] == ["-m", "esptool", "--chip", "esp32", "--port", keys["device"]]
    assert flashing[-3:-1] == ["write_flash", "0x0"]


class AsksForWifi:
    """A line that answers as firmware/ports/esp32/main/wifi.c does."""

    def reset(self):
        self.unread = frame("ready", "protocol=1", "app=tls", "tick_hz=240000000")

    def write(self, data):
        self.unread += {
            frame("ping", 1): frame("ok", "pong=1"),
            frame("join", 1000): frame("wifi"),
            frame(b"Lab *@ net", b"correct horse"): frame("ok", "address=c0000202"),
        }[data]

    def read(self, timeout_s):
        data, self.unread = self.unread, b""
        return data


def test_the_credentials_go_over_the_line_when_the_firmware_asks(calls, tmp_path):
    image = Image("tls", "esp32", tmp_path, tmp_path, "", "")
    device = WifiDevice(AsksForWifi(), image, Provenance.MEASURED)
    assert device.call("join", 1000) == {"address": "c0000202"}


@pytest.mark.parametrize(
    ("variable", "value", "complaint"),
    [
        (esp32.WIFI_SSID, "", "set .CIPHERWATT_WIFI_SSID"),
        (esp32.WIFI_PASSWORD, "x" * 65, "longer than the 64 bytes"),
        ("IDF_PATH", "", "IDF_PATH is not set. Use `nix develop"),
        ("VERSION", "v6.0", "written for ESP-IDF 5.5, not ESP-IDF v6.0"),
        ("IMAGE", "missing", r"(?s)does not build.*No such file"),
    ],
)
def test_a_bad_set_up_is_explained(calls, monkeypatch, variable, value, complaint):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=complaint):
        Esp32(Settings("no-such-line")).boot("tls")


def test_the_example_bench_has_the_thesis_four_configurations_of_everything():
    cells = plan("accel", "paper", load_bench("esp32-gateway"))
    assert len(cells) == 4 * len({cell.params["algorithm"] for cell in cells}) == 32
