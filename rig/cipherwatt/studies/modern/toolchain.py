"""An OpenSSL with ML-KEM and ML-DSA, and an nginx built on it: a host's own, or conda-forge's."""

import platform
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import cache
from cipherwatt.lab.firmware.downloads import announce
from cipherwatt.lab.programs import run_program
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.lab.targets.namespace import Namespace

PINNED = ("openssl=3.6.5=h781a0a9_0", "nginx=1.31.1=h18e71d9_0")
"""Builds for x86-64."""
_OLDEST = (3, 5)
_NEED = "the modern study needs OpenSSL 3.5 or later"
NO_MICROMAMBA = (
    f"{_NEED}. Use `nix develop`, or put micromamba on PATH so that it can be fetched from "
    "conda-forge: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
)


@dataclass(frozen=True)
class Toolchain:
    openssl: str = "openssl"
    nginx: str = "nginx"
    compiler_flags: tuple[str, ...] = ()


def is_recent(version_line: str) -> bool:
    found = re.search(r"OpenSSL (\d+)\.(\d+)", version_line)
    return found is not None and (int(found[1]), int(found[2])) >= _OLDEST


def needs_fetching(host: Host) -> bool:
    """Whether the host's own OpenSSL is too old. Only this machine's can be made up for."""
    if is_recent(run(host, "sh", "-c", "openssl version || true")):
        return False
    if not isinstance(host, Namespace):
        raise InputError(f"{_NEED} on {host.address}, with its headers. Debian 13 has it")
    return True


def toolchain(host: Host) -> Toolchain:
    if not needs_fetching(host):
        return Toolchain()
    prefix = _fetched()
    flags = f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"
    return Toolchain(f"{prefix}/bin/openssl", f"{prefix}/sbin/nginx", flags)


def _fetched() -> Path:
    folder = project.cache_dir().resolve() / "conda-forge"
    prefix = folder / "-".join(PINNED).replace("=", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with cache.locked(folder.name):
        if not (prefix / "done").exists():
            _create(prefix)
            (prefix / "done").touch()
    return prefix


def _create(prefix: Path) -> None:
    if not shutil.which("micromamba"):
        raise InputError(NO_MICROMAMBA)
    if platform.machine() != "x86_64":
        raise InputError(f"{_NEED}, and the pinned builds are for x86-64. Use `nix develop`")
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", *PINNED]
    announce(builds := " and ".join(PINNED), "conda-forge, as micromamba is set up to reach it")
    run_program(*command, failed=f"micromamba could not fetch {builds}")
