"""An ESP32 on a USB serial line: built by ESP-IDF, flashed by esptool, and on Wi-Fi if asked."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.schema import Positive
from cipherwatt.lab.bench import Bench
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.firmware import esp32
from cipherwatt.lab.firmware.images import Defines
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets import serial
from cipherwatt.lab.targets.device import Argument, Device, Fields
from cipherwatt.runs.plan import TargetKind

_REPORTS_ACCELERATORS = "accel"
"""The application in firmware/apps/ that does."""
_WRITE_FLASH = "-m esptool --chip esp32 --port {device} --baud 460800 write_flash 0x0 {binary}"


KIND = TargetKind("ESP32", wifi=True, accelerators=esp32.ACCELERATORS)


@dataclass(frozen=True)
class Settings:
    device: str
    """The serial line, such as /dev/ttyUSB0."""
    clock_mhz: Literal[160, 240] = 240
    accelerators: tuple[Literal["aes", "sha", "mpi"], ...] = ("aes", "sha", "mpi")
    """Those that are switched on, unless the study decides."""
    reset: serial.CommandLine | None = None
    """Restarts a board whose RTS line cannot."""
    timeout_s: Positive = 300.0
    """The longest that one command may take."""


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator["Esp32"]:
    yield Esp32(settings)


@dataclass(frozen=True)
class Esp32:
    settings: Settings

    def boot(self, app: str, optimisation: str = "-Os", defines: Defines | None = None) -> Device:
        own = self.settings
        if app == "tls":
            _credentials()  # Before minutes of building.
        image = esp32.build(app, own.clock_mhz, own.accelerators, optimisation, defines)
        flash = f"{shlex.quote(str(esp32.python()))} {_WRITE_FLASH}"
        line = serial.Settings(own.device, "esp32", flash, own.reset, timeout_s=own.timeout_s)
        loaded = serial.SerialBoard(line).load(image)
        return WifiDevice(loaded.link, image, loaded.provenance, own.timeout_s)


class WifiDevice(Device):
    """Gives the credentials when the firmware asks, so that no image or run ever holds them."""

    def call(
        self, verb: str, *arguments: Argument, on_event: Callable[[str, Fields], None] | None = None
    ) -> Fields:
        return super().call(verb, *arguments, on_event=self._answer if verb == "join" else on_event)

    def _answer(self, kind: str, fields: Fields) -> None:
        if kind == "wifi":
            self.send(*_credentials())


def check_settings(settings: Settings) -> Findings:
    yield serial.check_line(settings.device)
    yield from serial.check_commands(reset=settings.reset)
    yield Finding("tools", "ok", f"ESP-IDF, with {esp32.python()}")


def check_boards(bench: Bench) -> list[str]:
    """Flash each of a bench's ESP32s, and say what it reports."""
    names = [name for name, keys in bench.targets.items() if keys["kind"] == "esp32"]
    if not names:
        raise InputError(f"bench {bench.name} has no target of the kind esp32: set --config bench=")
    reports = []
    for name in names:
        try:
            with Esp32(bench.part("targets", name)[1]).boot(_REPORTS_ACCELERATORS) as device:
                paths = ", ".join(f"{k}: {v}" for k, v in device.call("accelerators").items())
        except TrialError as error:
            raise InputError(f"bench {bench.name}: targets.{name}: {error}") from None
        reports.append(f"{name} runs at {device.clock_hz / 1e6:g} MHz. Acceleration of {paths}")
    return reports


def _credentials() -> tuple[bytes, bytes]:
    ssid, password = (
        os.environb.get(v.encode(), b"") for v in (esp32.WIFI_SSID, esp32.WIFI_PASSWORD)
    )
    if not 1 <= len(ssid) <= 32:
        raise InputError(f"set ${esp32.WIFI_SSID} to the name of a 2.4 GHz network: 1 to 32 bytes")
    if len(password) > 64:
        raise InputError(f"${esp32.WIFI_PASSWORD} is longer than the 64 bytes that Wi-Fi allows")
    return ssid, password
