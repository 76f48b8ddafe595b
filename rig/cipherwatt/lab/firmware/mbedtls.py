"""Mbed TLS's source: pinned by hash, fetched once, never kept in the repository."""

import os
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import cache, downloads

_MAKERS = "https://github.com/Mbed-TLS/mbedtls"
P256_M = "3rdparty/p256-m"
"""A P-256 library in the current archive, whose author published its times on a chip."""


@dataclass(frozen=True)
class Release:
    version: str
    url: str
    sha256: tuple[str, ...]
    """Of the makers' archive, and of Debian's if that is another."""
    debian_suite: str
    override: str
    """The environment variable that can name a copy of the archive."""


CURRENT = Release(
    "3.6.6",
    f"{_MAKERS}/releases/download/mbedtls-3.6.6/mbedtls-3.6.6.tar.bz2",
    ("8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a",),
    "trixie",
    "CIPHERWATT_MBEDTLS",
)
NEAREST_TO_NIST = Release(
    "2.28.3",
    f"{_MAKERS}/archive/refs/tags/v2.28.3.tar.gz",
    (
        "bdf7c5bbdc338da3edad89b2885d4f8668f9a6fffeba6ec17a60333e36dade6f",
        "3b4953aa55a681e084d31892d9904cc5328d6b4958ea57b90ae4b4f94ae69a8d",
    ),
    "bookworm",
    "CIPHERWATT_MBEDTLS_2",
)


def mbedtls_source(release: Release = CURRENT, part: str = "library") -> Path:
    """The folder that holds include/ and library/. It is filled again if it lacks `part`."""
    source = cache.folder() / f"mbedtls-{release.version}"
    with cache.locked(source.name):
        if not (source / part).is_dir():
            with tempfile.TemporaryDirectory(dir=cache.folder()) as scratch:
                unpacked = _unpack(_archive(release, Path(scratch)), Path(scratch, "source"))
                if source.exists():
                    source.rename(Path(scratch, "incomplete"))
                unpacked.rename(source)
    return source


def _archive(release: Release, scratch: Path) -> Path:
    if given := os.environ.get(release.override):
        try:
            return downloads.verified(Path(given), *release.sha256)
        except (OSError, ValueError) as error:
            raise InputError(
                f"${release.override}: {error}. Set it to a copy of {release.url}"
            ) from None
    failures = []
    for origin, download in (("Debian", _from_debian), ("GitHub", _from_makers)):
        try:
            return downloads.verified(download(release, scratch), *release.sha256)
        except (OSError, ValueError, HTTPException, subprocess.SubprocessError) as error:
            failures.append(f"{origin}: {error}")
    raise InputError(
        f"Cannot download Mbed TLS {release.version} ({'; '.join(failures)}). "
        f"Fetch {release.url} some other way, and set ${release.override} to that file."
    )


def _from_makers(release: Release, scratch: Path) -> Path:
    return downloads.from_url(f"Mbed TLS {release.version}", release.url, scratch / "archive")


def _from_debian(release: Release, scratch: Path) -> Path:
    source, command = f"deb-src {{}} {release.debian_suite} main", ("source", "--download-only")
    downloads.from_debian(f"Mbed TLS {release.version}", scratch, source, *command, "mbedtls")
    return scratch / f"mbedtls_{release.version}.orig.tar{Path(release.url).suffix}"


def _unpack(archive: Path, source: Path) -> Path:
    with tarfile.open(archive, "r|*") as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            wanted = name.startswith(("include/", "library/", f"{P256_M}/", "LICENSE"))
            if wanted and (content := tar.extractfile(member)):
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(content.read())
    return source
