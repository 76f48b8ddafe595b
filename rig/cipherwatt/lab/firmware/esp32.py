"""Builds an application for the ESP32 with ESP-IDF, which keeps each build up to date itself."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.errors import InputError
from cipherwatt.firmware import cache
from cipherwatt.firmware.images import FIRMWARE, Defines, Image
from cipherwatt.names import unknown

PORT = FIRMWARE / "ports" / "esp32"
APPS = ("accel", "budget", "tls")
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


def python() -> Path:
    """ESP-IDF's own, which has esptool. The first one on PATH is this project's."""
    return _folder("IDF_PYTHON_ENV_PATH") / "bin" / "python"


def build(
    app: str,
    clock_mhz: int = 240,
    accelerators: Collection[str] = ACCELERATORS,
    optimisation: str = "-Os",
    defines: Defines | None = None,
) -> Image:
    if app not in APPS:
        raise InputError(f"firmware for the ESP32: {unknown('application', app, APPS)}")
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


def export(folder: Path) -> None:
    """Fills the folder with <app>.elf and .bin, at 240 MHz and accelerated, and manifest.json."""
    images = [build(app) for app in APPS]
    folder.mkdir(parents=True, exist_ok=True)
    for image in images:
        for file in (image.elf, image.binary):
            shutil.copy(file, folder / f"{image.app}{file.suffix}")
    manifest = {"images": [image.describe() for image in images]}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


def _fragments(
    clock_mhz: int, accelerators: Collection[str], optimisation: str, defines: Defines
) -> list[str]:
    """A study's defines for other ports are sdkconfig options here, and overrule the bench's."""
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
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}. {_SETUP}") from None
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-40:])
        raise InputError(f"The firmware for the ESP32 does not build. idf.py says:\n{last_lines}")
    return done.stdout


def _folder(variable: str) -> Path:
    if not (path := os.environ.get(variable)):
        raise InputError(f"ESP-IDF is not set up: ${variable} is not set. {_SETUP}")
    return Path(path)
