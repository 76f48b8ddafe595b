"""Files from this machine's own Debian mirror, with private lists: its apt state stays as it is."""

import hashlib
import subprocess
from pathlib import Path


def download(scratch: Path, kind: str, suite: str, *command: str, arch: str = "amd64") -> None:
    """Run an apt-get command that downloads into `scratch`. `kind` is deb or deb-src.

    No signature is checked, so that an older system needs no newer key: use `verified`.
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
    (scratch / "sources.list").write_text(f"{kind} [trusted=yes] {mirror} {suite} main\n")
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


def verified(file: Path, *sha256: str) -> Path:
    found = hashlib.sha256(file.read_bytes()).hexdigest()
    if found not in sha256:
        raise ValueError(f"{file} has the SHA-256 {found}, not {' or '.join(sha256)}")
    return file
