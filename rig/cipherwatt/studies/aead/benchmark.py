"""Builds the cipher benchmark in firmware/aead/: for this machine, or statically for ARM."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.lab.firmware import cache, downloads
from cipherwatt.lab.orangepi.packages import MIRROR
from cipherwatt.lab.programs import run_program
from cipherwatt.studies.aead.design import MACHINES

SOURCES = project.SOURCE / "firmware" / "aead"
FLAGS = ("-std=c++17", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror")
DEBIAN_SUITE = "bookworm"
DEBIAN_VERSION = "8.7.0+git220824-1"


@dataclass(frozen=True)
class CrossPort:
    triple: str
    debian_arch: str
    package_sha256: str
    flags: tuple[str, ...] = ()


CROSS_PORTS = {
    "armv7": CrossPort(
        "arm-linux-gnueabihf",
        "armhf",
        "587816d6c31ea70b11a5ebe9dd74f4e51b6cf6c23a8f5f45a635a557a9cee905",
        ("-Wno-psabi",),
    ),
    "armv8": CrossPort(
        "aarch64-linux-gnu",
        "arm64",
        "d918eb944bbfcf077f3d349915c4f52858b01cb3baf63915072abbdb21135662",
    ),
}


@dataclass(frozen=True)
class Benchmark:
    program: Path
    compiler: str


def build_benchmark(port: str = "host") -> Benchmark:
    """`host` links the installed Crypto++. The others need nothing on the device but a kernel."""
    compiler, flags = _toolchain(port)
    version = _compile(compiler, "--version").partition("\n")[0]
    sources = sorted(SOURCES.iterdir())
    inputs = [version.encode(), " ".join(flags).encode(), *(p.read_bytes() for p in sources)]
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()[:12]
    program = cache.folder() / f"aead-{port}-{digest}"
    with cache.locked(f"aead-{port}"):
        if not program.exists():
            draft = program.with_suffix(".draft")
            units = [path.name for path in sources if path.suffix == ".cpp"]
            _compile(compiler, *units, *flags, "-lcryptopp", "-s", "-o", str(draft))
            draft.rename(program)
    return Benchmark(program, version)


def port_of(machine: str) -> str:
    for name, machines in MACHINES.items():
        if machine in machines:
            return name
    raise InputError(f"the device is {machine!r}; the cipher benchmark builds for ARMv7 and 8")


def _toolchain(port: str) -> tuple[str, tuple[str, ...]]:
    if port == "host":
        return "g++", FLAGS
    if port not in CROSS_PORTS:
        raise InputError(unknown("port", port, ["host", *CROSS_PORTS]))
    cross = CROSS_PORTS[port]
    if not shutil.which(compiler := f"{cross.triple}-g++"):
        raise InputError(f"{compiler} is not installed. Debian's package g++-{cross.triple} has it")
    usr = _cryptopp(cross) / "usr"
    library = (f"-isystem{usr}/include", f"-L{usr}/lib/{cross.triple}")
    return compiler, (*FLAGS, *cross.flags, *library, "-static", "-Wl,--gc-sections")


def _cryptopp(port: CrossPort) -> Path:
    """Debian's build for another architecture, unpacked in the cache and never installed."""
    name = f"libcrypto++-dev_{DEBIAN_VERSION}_{port.debian_arch}"
    unpacked = cache.folder() / name
    package = cache.folder() / f"{name}.deb"
    with cache.locked(name):
        if unpacked.is_dir():
            return unpacked
        with tempfile.TemporaryDirectory(dir=cache.folder()) as folder:
            scratch = Path(folder)
            try:
                if not package.exists():
                    _download(package := scratch / package.name, port.debian_arch)
                downloads.verified(package, port.package_sha256)
            except (OSError, ValueError, HTTPException, subprocess.SubprocessError) as error:
                raise InputError(
                    f"Cannot get Crypto++ for {port.debian_arch} ({error}). Set ${MIRROR} to a "
                    f"Debian mirror, or put Debian's {package.name} in {cache.folder()}"
                ) from None
            absent = "dpkg-deb is not installed. The package dpkg has it"
            extract = "dpkg-deb", "--extract", package, scratch / name
            run_program(*extract, absent=absent, failed=f"dpkg-deb cannot unpack {package.name}")
            return (scratch / name).rename(unpacked)


def _download(package: Path, arch: str) -> None:
    if mirror := os.environ.get(MIRROR):
        url = f"{mirror.rstrip('/')}/pool/main/libc/libcrypto++/{package.name}"
        downloads.from_url(package.stem, url, package)
    else:
        command = "download", f"libcrypto++-dev={DEBIAN_VERSION}"
        source = f"deb {{}} {DEBIAN_SUITE} main"
        downloads.from_debian(package.stem, package.parent, source, *command, arch=arch)


def _compile(compiler: str, *arguments: str) -> str:
    absent = f"{compiler} is not installed. Debian's package g++ has it"
    failed = f"{SOURCES}: {compiler} failed. It needs Crypto++ (libcrypto++-dev)"
    return run_program(compiler, *arguments, absent=absent, failed=failed, cwd=SOURCES).stdout
