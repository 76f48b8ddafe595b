"""A Linux board, reached with the system's `ssh` and the user's own configuration."""

import io
import re
import shutil
import subprocess
import tarfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary

from cipherwatt.errors import InputError, TrialError
from cipherwatt.rig import Rig
from cipherwatt.targets import _ssh_link
from cipherwatt.targets._ssh_link import Link
from cipherwatt.targets.host import Process, run

COMEBACK_S = 180
"""How long a board that we had reached may stay away: enough for a reboot."""
_RETRY_AFTER_S = 2
_TRANSFER_TIMEOUT_S = 300

_outages: WeakKeyDictionary[Rig, list[str]] = WeakKeyDictionary()
_vacant_at: dict[str, float] = {}
"""For each host reached so far, when the last connection's processes have surely ended."""


@dataclass(frozen=True)
class Settings:
    host: str
    """`name` or `user@name`. Ports, keys and jump hosts belong in ~/.ssh/config."""
    address: IPv4Address | None = None
    """Where the other boards reach this one, if not where ssh does."""

    def __post_init__(self) -> None:
        # A ProxyCommand hands both names to a shell.
        if not re.fullmatch(r"(\w[\w.-]*@)?\w[\w.:-]*", self.host, re.ASCII):
            raise ValueError("host must be NAME or USER@NAME; put all else in ~/.ssh/config")


class SshHost:
    def __init__(self, settings: Settings, link: Link) -> None:
        self._name, self._link = settings.host, link
        self.workdir = PurePosixPath(link.workdir)
        if noise := run(self, "true"):
            raise InputError(
                f"{self._name}: the login shell prints {noise.strip()[:80]!r} before every "
                "command; make its start-up files silent unless the shell is interactive"
            )
        self.cores = int(run(self, "nproc"))
        self.interface, self.address = self._find_address(settings.address)

    @property
    def clock_offset_s(self) -> float:
        """Estimated anew each time: two crystals drift apart by seconds a day."""
        return self._link.clock_offset().ahead_s

    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        return self._link.start([*variables, *argv])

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
                raise TrialError(f"{self._name}: a transfer stalled") from None
        if process.returncode != 0:
            raise TrialError(f"{self._name}: {complaint.decode(errors='replace').strip()[-400:]}")
        return received

    def _find_address(self, wanted: IPv4Address | None) -> tuple[str, str]:
        """If ssh came by IPv6, the IPv4 address of the same interface."""
        reached = str(wanted or run(self, "printenv", "SSH_CONNECTION").split()[2].split("%")[0])
        rows = re.findall(r"^\d+: (\S+) +inet6? ([^/ ]+)", run(self, "ip", "-o", "address"), re.M)
        interface = next((name for name, address in rows if address == reached), None)
        ipv4 = [(name, address) for name, address in rows if ":" not in address]
        for name, address in ipv4:
            if name == interface and (address == reached or ":" in reached):
                return name, address
        raise InputError(
            f"{self._name}: {reached} is not one of its IPv4 addresses; "
            f"set `address` to one of {', '.join(address for _, address in ipv4)}"
        )


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[SshHost]:
    if not shutil.which("ssh"):
        raise InputError("ssh is not installed; install OpenSSH's client (openssh-client)")
    link = _log_in(settings.host, _outages.setdefault(rig, []))
    try:
        yield SshHost(settings, link)
    finally:
        wait_s = 0 if link.close() else _ssh_link.SILENCE_S
        _vacant_at[settings.host] = time.monotonic() + wait_s


def _log_in(host: str, outages: list[str]) -> Link:
    """A host that was never reached gets one try: the fault is then in the set-up."""
    known = host in _vacant_at
    time.sleep(max(0, _vacant_at.get(host, 0) - time.monotonic()))
    deadline = time.monotonic() + COMEBACK_S
    while True:
        try:
            return Link(host, outages)
        except TrialError as error:
            if not known:
                raise InputError(
                    f"{error}. Make `ssh {host} true` work without a question or a password"
                ) from None
            if time.monotonic() > deadline:
                raise InputError(
                    f"{error}. It did not come back within {COMEBACK_S} s; "
                    "put that right, then repeat the command to go on"
                ) from None
        time.sleep(_RETRY_AFTER_S)
