"""Fetching pinned files, from this machine's own Debian mirror where possible, and saying so."""

import hashlib
import os
import subprocess
import sys
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

MIRRORS_ONLY = "CIPHERWATT_MIRRORS_ONLY"
"""If this variable is set, nothing is asked of any host but the machine's package mirrors."""


def announce(what: str, origin: str) -> None:
    print(f"cipherwatt: fetching {what} from {origin}", file=sys.stderr, flush=True)


def from_debian(what: str, scratch: Path, source: str, *command: str, arch: str = "amd64") -> None:
    """Run an apt-get command that downloads into `scratch`, with lists of its own.

    `source` is a line of sources.list, with `{}` for the mirror. No signature is checked, so that
    an older system needs no newer key: use `verified`.
    """

    def apt(*arguments: str) -> str:
        done = subprocess.run(
            ["apt-get", *arguments], cwd=scratch, capture_output=True, text=True, timeout=180
        )
        if done.returncode:
            raise ValueError(done.stderr.strip().rpartition("\n")[2])
        return done.stdout

    mirrors = apt("indextargets", "--no-release-info", "--format", "$(REPO_URI)").split()
    mirror = next((uri for uri in mirrors if uri.rstrip("/").endswith("/debian")), None)
    if mirror is None:
        raise ValueError("apt has no Debian mirror")
    # The whole address may hold a password.
    announce(what, f"this machine's Debian mirror, {urlsplit(mirror).hostname or mirror}")
    (scratch / "sources.list").write_text(source.format(f"[trusted=yes] {mirror}") + "\n")
    (scratch / "lists" / "partial").mkdir(parents=True)
    private = [
        f"-oDir::Etc::SourceList={scratch}/sources.list",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={scratch}/lists",
        "-oDir::State::status=/dev/null",
        f"-oDir::Cache={scratch}",
        f"-oAPT::Architecture={arch}",
        f"-oAPT::Architectures={arch}",
        "-oAcquire::Languages=none",
        "-oAcquire::http::Timeout=15",
    ]
    apt(*private, "update")
    apt(*private, *command)


def from_url(what: str, url: str, file: Path) -> Path:
    if os.environ.get(MIRRORS_ONLY):
        raise ValueError(f"not asked, as ${MIRRORS_ONLY} is set")
    announce(what, url)
    with urllib.request.urlopen(url, timeout=15) as response:
        file.write_bytes(response.read())
    return file


def verified(file: Path, *sha256: str) -> Path:
    found = hashlib.sha256(file.read_bytes()).hexdigest()
    if found not in sha256:
        raise ValueError(f"{file} has the SHA-256 {found}, not {' or '.join(sha256)}")
    return file
