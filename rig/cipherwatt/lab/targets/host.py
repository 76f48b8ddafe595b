"""What a study may ask of a Linux machine, whether it is a namespace here or a board elsewhere."""

import io
import os
import select
import subprocess
import tarfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, Protocol, runtime_checkable

from cipherwatt.base.errors import TrialError

Process = subprocess.Popen[bytes]
_READY_TIMEOUT_S = 20
_TRANSFER_TIMEOUT_S = 300


@runtime_checkable
class Host(Protocol):
    address: str
    """Where the other hosts of the bench reach this one."""
    interface: str
    """The network interface that carries that address."""
    workdir: PurePosixPath
    """A scratch folder, where commands start. It is removed on disconnection."""
    cores: int

    @property
    def clock_offset_s(self) -> float:
        """This host's clock minus the recording machine's, as of now."""

    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        """Start a command with its three streams piped. It never outlives the connection."""

    def put(self, files: Mapping[str, bytes]) -> None:
        """Write files below `workdir`, making their folders and overwriting in place."""

    def get(self, name: str) -> bytes:
        """Read a file below `workdir`."""


class LocalFiles:
    """`put` and `get` for a host whose scratch folder is on this machine."""

    workdir: PurePosixPath

    def put(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = Path(self.workdir, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def get(self, name: str) -> bytes:
        return Path(self.workdir, name).read_bytes()


class RemoteFiles(ABC):
    """`put` and `get` for a host that can only be given commands."""

    name: str

    @abstractmethod
    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process: ...

    def put(self, files: Mapping[str, bytes]) -> None:
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        self._transfer(["tar", "-xmf", "-", "--overwrite"], archive.getvalue())

    def get(self, name: str) -> bytes:
        return self._transfer(["cat", f"./{name}"], b"")

    def _transfer(self, argv: Sequence[str], sent: bytes) -> bytes:
        with self.start(argv) as process:
            try:
                received, complaint = process.communicate(sent, _TRANSFER_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                process.kill()
                raise TrialError(f"{self.name}: a transfer stalled") from None
        if process.returncode != 0:
            raise TrialError(f"{self.name}: {complaint.decode(errors='replace').strip()[-400:]}")
        return received


def run(host: Host, *argv: str, env: Mapping[str, str] | None = None, timeout_s: float = 30) -> str:
    """Run a command to its end, and return all that it printed."""
    return finish(host.start(argv, env), argv[0], timeout_s)


def start_service(host: Host, *argv: str, env: Mapping[str, str] | None = None) -> Process:
    """Start a command that runs until its standard input closes, as `finish` makes it do.

    Unlike a signal, that crosses a namespace or an SSH link.
    """
    return host.start(until_input_closes(*argv), env)


def until_input_closes(*argv: str) -> list[str]:
    script = 'exec {input}<&0; "$@" & (read -r _ <&$input; kill $!) >&- 2>&- & wait %1'
    return ["bash", "-c", script, "service", *argv]


def read_until(process: Process, stream: IO[bytes] | None, marker: bytes, name: str) -> None:
    """Wait for a process to say that it is ready."""
    assert stream is not None
    said = b""
    while marker not in said:
        readable, _, _ = select.select([stream], [], [], _READY_TIMEOUT_S)
        if not (more := os.read(stream.fileno(), 4096) if readable else b""):
            process.kill()
            said += b"".join(process.communicate()) if readable else b""
            raise TrialError(f"{name} did not start: {said.decode(errors='replace').strip()}")
        said += more


def finish(process: Process, name: str, timeout_s: float) -> str:
    try:
        streams = process.communicate(timeout=timeout_s)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        raise TrialError(f"{name} did not finish within {timeout_s:g} s") from None
    printed = b"".join(streams).decode(errors="replace")
    if process.returncode != 0:
        raise TrialError(f"{name} exited with {process.returncode}: {printed.strip()[-400:]}")
    return printed
