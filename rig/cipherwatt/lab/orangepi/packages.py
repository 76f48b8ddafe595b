"""The board's Debian packages, pinned in packages.lock. Run as a module, it pins them anew."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import cache, downloads

LOCK = Path(__file__).with_name("packages.lock")
MIRROR = "CIPHERWATT_DEBIAN_MIRROR"
"""The address of a Debian mirror, for a machine whose own apt has none."""
_SOURCE = "deb {} bookworm main"


class Package(NamedTuple):
    name: str
    version: str
    sha256: str
    pool_path: str

    @property
    def file(self) -> Path:
        return cache.folder() / "armhf" / self.pool_path.rpartition("/")[2]


def pinned() -> list[Package]:
    return [Package(*line.split()) for line in LOCK.read_text().splitlines()]


def fetched() -> list[Package]:
    """The pinned packages, each with its `file` in the cache and its hash checked."""
    packages = pinned()
    with cache.locked("armhf"):
        try:
            if absent := [package for package in packages if not package.file.exists()]:
                _fetch(absent)
            for package in packages:
                downloads.verified(package.file, package.sha256)
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise InputError(
                f"Cannot get the emulated board's packages ({error}). Set ${MIRROR} to a Debian "
                f"mirror, or put the files that {LOCK} lists in {packages[0].file.parent}"
            ) from None
    return packages


def _fetch(packages: list[Package]) -> None:
    packages[0].file.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.folder()) as folder:
        scratch = Path(folder)
        if mirror := os.environ.get(MIRROR):
            for package in packages:
                url = f"{mirror.rstrip('/')}/{package.pool_path}"
                downloads.from_url(package.name, url, scratch / f"{package.name}_.deb")
        else:
            _apt(scratch, "download", *(f"{p.name}={p.version}" for p in packages))
        for package in packages:
            (file,) = scratch.glob(f"{package.name}_*.deb")
            downloads.verified(file, package.sha256).rename(package.file)


def _apt(scratch: Path, *command: str) -> None:
    what = "the emulated board's packages"
    downloads.from_debian(what, scratch, _SOURCE, *command, arch="armhf")


def _relock() -> None:
    names = [line.split()[0] for line in LOCK.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        _apt(Path(folder), "download", *names)
        LOCK.write_text("".join(sorted(map(_pin, Path(folder).glob("*.deb")))))


def _pin(file: Path) -> str:
    fields = "${Package} ${Version} ${Architecture} ${source:Package}"
    asked = ["dpkg-deb", "--show", f"--showformat={fields}", str(file)]
    name, version, arch, source = subprocess.check_output(asked, text=True).split()
    shelf = source[:4] if source.startswith("lib") else source[0]
    path = f"pool/main/{shelf}/{source}/{name}_{version.rpartition(':')[2]}_{arch}.deb"
    return f"{name} {version} {hashlib.sha256(file.read_bytes()).hexdigest()} {path}\n"


if __name__ == "__main__":
    _relock()
