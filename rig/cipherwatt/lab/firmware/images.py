"""Runs firmware/Makefile, and keeps each image under a hash of all that went into it."""

import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from cipherwatt import project
from cipherwatt.errors import InputError, missing_tool
from cipherwatt.firmware import cache
from cipherwatt.firmware.mbedtls import CURRENT, mbedtls_source
from cipherwatt.names import unknown

FIRMWARE = project.SOURCE / "firmware"
PINNED_ARM_COMPILER = "12.2.1 20221205"
"""How Arm GNU Toolchain 12.2.Rel1 ends its version line, whoever packaged it."""

Defines = Mapping[str, str | int]


@dataclass(frozen=True)
class Image:
    app: str
    port: str
    elf: Path
    binary: Path
    compiler: str
    flags: str
    variables: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """What make was given."""

    @property
    def core(self) -> str:
        """As the compiler names it, or else the port."""
        return match[1] if (match := re.search(r"-mcpu=(\S+)", self.flags)) else self.port

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.binary.read_bytes()).hexdigest()

    @property
    def flash_bytes(self) -> int:
        return _flash_bytes(self.elf)

    def flash_bytes_of(self, symbol: str) -> int:
        """The code and constants that a global symbol needs, beyond the port's start-up code."""
        with_it, without = (self.elf.with_name(f"only-{s}.elf") for s in (symbol, "hal_init"))
        if not (with_it.exists() and without.exists()):
            with cache.locked(self.port):
                _make(self.variables, _for_make(with_it), _for_make(without))
        return _flash_bytes(with_it) - _flash_bytes(without)

    def describe(self) -> dict[str, str | int]:
        return {
            "app": self.app,
            "port": self.port,
            "compiler": self.compiler,
            "flags": self.flags,
            "mbedtls": CURRENT.version,
            "sha256": self.sha256,
            "flash_bytes": self.flash_bytes,
        }


@dataclass(frozen=True)
class Library:
    archive: Path
    """Cryptography, X.509 and TLS in one."""
    flags: tuple[str, ...]
    """What code that calls it must be compiled with: the core, the configuration, the headers."""


def apps() -> list[str]:
    return sorted(path.name for path in (FIRMWARE / "apps").iterdir() if path.is_dir())


def ports() -> list[str]:
    return sorted(path.stem for path in FIRMWARE.glob("ports/*/*.mk"))


def declared_ports(app: str) -> list[str]:
    return _make({"APP": f"apps/{app}"}, "ports").split()


def build(app: str, port: str, optimisation: str = "-Os", defines: Defines | None = None) -> Image:
    _require("application", app, apps())
    variables = _variables(port, optimisation) | {"APP": f"apps/{app}"}
    if defines:
        variables["EXTRA_DEFINES"] = shlex.join(f"-D{k}={v}" for k, v in sorted(defines.items()))
    compiler, flags, _, library = _describe(variables)
    out = cache.folder() / f"{app}-{port}-{_digest(compiler, flags, Path(library).parent.name)}"
    variables["OUT"] = _for_make(out)
    if not (out / "done").exists():
        with cache.locked(port):
            _make(variables, "image")
            (out / "done").touch()
    return Image(app, port, out / "image.elf", out / "image.bin", compiler, flags, variables)


def default_library(port: str, optimisation: str = "-Os") -> Library:
    """Mbed TLS as its makers configure it, less what needs an operating system."""
    variables = _variables(port, optimisation)
    _, flags, headers, archive = _describe(variables)
    with cache.locked(port):
        _make(variables, "library")
    words = shlex.split(f"{flags} {headers}")
    anywhere = (f"-I{(FIRMWARE / w[2:]).resolve()}" if w.startswith("-I") else w for w in words)
    return Library((FIRMWARE / archive).resolve(), tuple(anywhere))


def _require(what: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise InputError(f"firmware: {unknown(what, name, known)}")


def _variables(port: str, optimisation: str) -> dict[str, str]:
    _require("port", port, ports())
    _require("optimisation level", optimisation, ["-O0", "-O1", "-O2", "-O3", "-Os"])
    return {
        "PORT": port,
        "OPT": optimisation,
        "MBEDTLS": _for_make(mbedtls_source()),
        "LIBRARIES": _for_make(cache.folder()),
    }


def _describe(variables: Mapping[str, str]) -> list[str]:
    """The compiler's version, the code-generation flags, the header flags and the library."""
    lines = _make(variables, "describe").splitlines()
    if not lines[0]:
        raise InputError(missing_tool(f"The compiler for {variables['PORT']}", "firmware"))
    return lines


def _for_make(path: Path) -> str:
    """Relative, because make cannot take a space, and the checkout's path may well have one."""
    relative = os.path.relpath(path, FIRMWARE)
    if not re.fullmatch(r"[\w./+@-]+", relative):
        raise InputError(
            f"make cannot build in {path}. Set $CIPHERWATT_CACHE to a folder whose path has no "
            "spaces or punctuation."
        )
    return relative


def _digest(*settings: str) -> str:
    """Covers every file in firmware/, since a fragment may name any of them."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in sorted(FIRMWARE.rglob("*")):
        if path.is_file():
            digest.update(f"{path.relative_to(FIRMWARE)}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _make(variables: Mapping[str, str], *goals: str) -> str:
    command = ["make", "--silent", f"--jobs={len(os.sched_getaffinity(0))}", *goals]
    command += [f"{name}={value}" for name, value in variables.items()]
    # Nothing from the caller's environment, such as ARCH or CPATH, may change an image.
    kept = {k: v for k, v in os.environ.items() if k in ("PATH", "TMPDIR") or k.startswith("NIX_")}
    try:
        done = subprocess.run(command, cwd=FIRMWARE, env=kept, capture_output=True, text=True)
    except FileNotFoundError:
        raise InputError(missing_tool("make", "firmware")) from None
    if done.returncode:
        raise InputError(f"The firmware does not build. {shlex.join(command)} says:\n{done.stderr}")
    return done.stdout


def _flash_bytes(elf: Path) -> int:
    with elf.open("rb") as file:
        return sum(
            section["sh_size"]
            for section in ELFFile(file).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOBITS"
        )
