"""Builds an application for the ESP32 with ESP-IDF, which keeps each build up to date itself."""

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.lab.firmware import cache
from cipherwatt.lab.firmware.images import FIRMWARE, Defines, Image
from cipherwatt.lab.programs import run_program

PORT = FIRMWARE / "ports" / "esp32"
ACCELERATORS = ("aes", "sha", "mpi")
WIFI_SSID, WIFI_PASSWORD = "CIPHERWATT_WIFI_SSID", "CIPHERWATT_WIFI_PASSWORD"
_SETUP = "Use `nix develop .#esp32`, or source the export.sh of ESP-IDF 5.5"


@dataclass(frozen=True)
class Esp32Image(Image):
    """`binary` is the whole flash from address 0: boot loader, partition table and application."""

    def flash_bytes_of(self, symbol: str) -> None:  # type: ignore[override]
        """Unknown, because ESP-IDF cannot link one function alone."""

    def describe(self) -> dict[str, str | int]:
        return super().describe() | {"mbedtls": f"that of {self.compiler}"}


def apps() -> list[str]:
    """The applications whose app.mk adds this port. It is read, as make may be absent."""
    fragments = sorted(FIRMWARE.glob("apps/*/app.mk"))
    return [f.parent.name for f in fragments if re.search(r"PORTS .*\besp32\b", f.read_text())]


def python() -> Path:
    """ESP-IDF's own Python, which has esptool. The first one on PATH is this project's."""
    return _folder("IDF_PYTHON_ENV_PATH") / "bin" / "python"


def build(
    app: str,
    clock_mhz: int = 240,
    accelerators: Collection[str] = ACCELERATORS,
    optimisation: str = "-Os",
    defines: Defines | None = None,
) -> Image:
    if app not in apps():
        raise InputError(f"firmware for the ESP32: {unknown('application', app, apps())}")
    defines = defines or {}
    names = _fragments(clock_mhz, accelerators, optimisation, defines)
    files = [PORT / "sdkconfig.defaults", *(PORT / "fragments" / name for name in names)]
    macros = [f"{key}={value}" for key, value in sorted(defines.items())]
    version = _version()
    # ESP-IDF reads the fragments only into a new folder, so their text is part of its name.
    key = repr([version, macros, [file.read_text() for file in files]]).encode()
    out = cache.folder() / f"{app}-esp32-{hashlib.sha256(key).hexdigest()[:16]}"
    settings = {
        "SDKCONFIG": out / "sdkconfig",
        "SDKCONFIG_DEFAULTS": ";".join(map(str, files)),
        "CIPHERWATT_APP": app,
        "CIPHERWATT_DEFINES": ";".join(macros),
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    with cache.locked("esp32"):
        _idf("-C", str(PORT), "-B", str(out), *options, "merge-bin")
    flags = " ".join([*names, *(f"-D{macro}" for macro in macros)])
    elf, binary = out / "cipherwatt.elf", out / "merged-binary.bin"
    return Esp32Image(app, "esp32", elf, binary, version, flags)


def _fragments(
    clock_mhz: int, accelerators: Collection[str], optimisation: str, defines: Defines
) -> list[str]:
    """The sdkconfig fragments of a build. A study's defines overrule the bench's settings."""
    if optimisation not in (levels := ("-Os", "-O2")):
        raise InputError(f"firmware for the ESP32: {unknown('level', optimisation, levels)}")
    names = [f"{clock_mhz}mhz", optimisation.removeprefix("-")]
    names += [a for a in ACCELERATORS if int(defines.get(f"ACCEL_{a.upper()}", a in accelerators))]
    return [*names, "without-nist-optim"] if "WITHOUT_NIST_OPTIM" in defines else names


def _version() -> str:
    printed = _idf("--version").strip()
    if not (found := re.search(r"ESP-IDF v5\.5\b\S*", printed)):
        raise InputError(f"the ESP32 port is written for ESP-IDF 5.5, not {printed}. {_SETUP}")
    return found[0]


def _idf(*arguments: str) -> str:
    command = [str(python()), str(_folder("IDF_PATH") / "tools" / "idf.py"), *arguments]
    env = {key: value for key, value in os.environ.items() if key not in (WIFI_SSID, WIFI_PASSWORD)}
    absent = f"cannot run {command[0]}. {_SETUP}"
    failed = "The firmware for the ESP32 does not build. idf.py says"
    return run_program(*command, absent=absent, failed=failed, env=env).stdout


def _folder(variable: str) -> Path:
    if not (path := os.environ.get(variable)):
        raise InputError(f"ESP-IDF is not set up: ${variable} is not set. {_SETUP}")
    return Path(path)
