"""An Orange Pi PC in QEMU: a Linux host whose cycles count, and whose wall time means nothing."""

import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from cipherwatt.base.errors import InputError
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.meters.clock import estimate_offset
from cipherwatt.lab.orangepi import image, packages
from cipherwatt.lab.orangepi.cable import Port
from cipherwatt.lab.orangepi.link import SerialLink
from cipherwatt.lab.orangepi.machine import Counts, Machine, powered, qemu_version
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import Process, RemoteFiles
from cipherwatt.runs.plan import TargetKind

_EXCHANGES = 20

KIND = TargetKind(
    "Orange Pi PC in QEMU", timed=False, stand_in=True, tool_list=image.TOOL_LIST, core="cortex-a7"
)


@dataclass(frozen=True)
class Settings:
    peer: str | None = None
    """The emulated board at the other end of its cable."""


class EmulatedBoard(RemoteFiles):
    name = "the emulated board"
    interface = "eth0"
    workdir = PurePosixPath("/work")
    cores = 1
    """Of the four, only one is booted: cycles add up alike on any of them."""

    def __init__(self, machine: Machine, port: Port, address: str) -> None:
        self._machine, self.port, self.address = machine, port, address

    @cached_property
    def _link(self) -> SerialLink:
        """Made on first use, so that two boards boot side by side."""
        return SerialLink(self._machine.serial)

    @cached_property
    def clock_offset_s(self) -> float:
        """It never changes, since QEMU derives the board's clock from ours."""
        return estimate_offset(self._link.ask_time() for _ in range(_EXCHANGES)).ahead_s

    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        return self._link.start([*variables, *argv])

    def counts(self) -> Counts:
        return Counts(*self._machine.counters)


def pinned_tools() -> dict[str, str]:
    """For the manifest of every run on such a board."""
    tools = {"qemu": qemu_version(), "cortex-a7 model": image.model_digest()}
    return tools | {f"armhf {p.name}": f"{p.version} {p.sha256}" for p in packages.pinned()}


def check_instead(settings: Settings) -> Findings:
    """For the doctor, which installs nothing. What runs on the board is pinned."""
    yield Finding("emulator", "ok", qemu_version())


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[EmulatedBoard]:
    with ExitStack() as stack:
        ours, theirs = map(stack.enter_context, socket.socketpair())
        port = Port(ours)
        if settings.peer:
            peer = rig.part("targets", settings.peer)
            if not isinstance(peer, EmulatedBoard) or peer.port.plugged:
                raise InputError(f"peer: {settings.peer!r} is no emulated board with a free port")
            port.plug_into(peer.port)
        # From the block that RFC 2544 sets aside for benchmarks.
        address = "198.18.0.2" if settings.peer else "198.18.0.1"
        yield EmulatedBoard(stack.enter_context(powered(address, theirs)), port, address)
