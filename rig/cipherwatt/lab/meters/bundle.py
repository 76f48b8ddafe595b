"""The meter service as one file, for a board that has nothing but Python 3.9 or later."""

import zipapp
from pathlib import Path
from shutil import copyfile, copytree, ignore_patterns
from tempfile import TemporaryDirectory

import smbus2

from cipherwatt.base.errors import InputError

PACKAGE = Path(__file__).resolve().parents[2]
_METERS = ("__init__", "access", "base", "clock", "ina_driver", "sampling", "service", "windows")
_SHARED = (
    "__init__",
    "base/__init__",
    "base/errors",
    "base/names",
    "base/sensor_chips",
    "lab/__init__",
)
MODULES = [f"{name}.py" for name in (*_SHARED, *(f"lab/meters/{name}" for name in _METERS))]
"""These must keep to the syntax and the standard library of Python 3.9."""


def write_bundle(target: Path) -> None:
    if target.exists() and target.suffix != ".pyz":
        raise InputError(f"{target}: exists, and is not a bundle; name a file that ends in .pyz")
    with TemporaryDirectory() as folder:
        package = Path(folder, "cipherwatt")
        for module in MODULES:
            (package / module).parent.mkdir(parents=True, exist_ok=True)
            copyfile(PACKAGE / module, package / module)
        # smbus2 is pure Python, and its files carry its MIT licence.
        library = Path(smbus2.__file__).parent
        copytree(library, Path(folder, "smbus2"), ignore=ignore_patterns("__pycache__"))
        zipapp.create_archive(
            folder,
            target,
            interpreter="/usr/bin/env python3",
            main="cipherwatt.lab.meters.service:main",
            compressed=True,
        )
