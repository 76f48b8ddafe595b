"""A Linux board, reached with the system's `ssh` and the user's own configuration."""

import re
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.finding import Findings
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets import _ssh_link
from cipherwatt.lab.targets._ethernet import check_link
from cipherwatt.lab.targets._ssh_link import SshLink
from cipherwatt.lab.targets.host import Process, RemoteFiles, run
from cipherwatt.runs.plan import TargetKind

COMEBACK_S = 180
"""How long a board that we had reached may stay away: enough for a reboot."""
_RETRY_AFTER_S = 2

_outages: WeakKeyDictionary[Rig, list[str]] = WeakKeyDictionary()
_vacant_at: dict[str, float] = {}
"""For each host reached so far, when the last connection's processes have surely ended."""


KIND = TargetKind("Linux host over SSH", needs_meter=True)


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


class SshHost(RemoteFiles):
    def __init__(self, settings: Settings, link: SshLink) -> None:
        self.name, self._link = settings.host, link
        self.workdir = PurePosixPath(link.workdir)
        if noise := run(self, "true"):
            raise InputError(
                f"{self.name}: the login shell prints {noise.strip()[:80]!r} before every "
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
            f"{self.name}: {reached} is not one of its IPv4 addresses; "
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


def check_connected(host: SshHost) -> Findings:
    ask = 'ethtool "$0"; ethtool --show-features "$0"; true'
    return check_link(host.interface, run(host, "sh", "-c", ask, host.interface))


def _log_in(host: str, outages: list[str]) -> SshLink:
    """A host that was never reached gets one try: the fault is then in the set-up."""
    known = host in _vacant_at
    time.sleep(max(0, _vacant_at.get(host, 0) - time.monotonic()))
    deadline = time.monotonic() + COMEBACK_S
    while True:
        try:
            return SshLink(host, outages)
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
