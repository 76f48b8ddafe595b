"""Copies images out of the cache, for a user to flash or to compare."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from cipherwatt.lab.firmware import esp32
from cipherwatt.lab.firmware.images import Image, apps, build, declared_ports, ports


def export(folder: Path) -> None:
    """Fills the folder with <app>-<port>.elf and .bin of all that make builds."""
    pairs = [(app, port) for app in apps() for port in declared_ports(app) if port in ports()]
    _copy({f"{app}-{port}": build(app, port) for app, port in pairs}, folder)


def export_esp32(folder: Path) -> None:
    """Fills the folder with <app>.elf and .bin, at 240 MHz and accelerated."""
    _copy({app: esp32.build(app) for app in esp32.apps()}, folder)


def _copy(images: Mapping[str, Image], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in images.items():
        for file in (image.elf, image.binary):
            shutil.copy(file, folder / f"{name}{file.suffix}")
    manifest = {"images": [image.describe() for image in images.values()]}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
