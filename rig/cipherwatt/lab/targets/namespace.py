"""A network namespace on one core of this machine, standing in for a single-board computer.

The namespaces have no names and belong to a process that waits on a pipe from us. However this
process ends, even by `kill -9`, the pipe closes and the kernel removes them and all that ran there.
"""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import Field

from cipherwatt.base.errors import InputError
from cipherwatt.lab.programs import missing
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import LocalFiles, Process, run
from cipherwatt.runs.plan import TargetKind

_OFFLOADS = ("tso", "gso", "gro", "tx", "rx", "sg")
_MTU = 1500
_ETHERNET_HEADER = 14


KIND = TargetKind("network namespace on one core", stand_in=True, tool_list="network")


@dataclass(frozen=True)
class Settings:
    core: Annotated[int, Field(ge=0)]
    """Counted among the cores that this process may use."""
    peer: str | None = None
    """The namespace at the other end of the link."""
    link_mbit: Annotated[float, Field(gt=0)] = 100


class Namespace(LocalFiles):
    interface = "eth0"
    cores = 1
    clock_offset_s = 0.0

    def __init__(self, holder: Process, workdir: Path, core: int, address: str) -> None:
        self.holder_pid = holder.pid
        self.workdir = PurePosixPath(workdir)
        self.address = address
        # Every command is forked from this one thread, and so inherits its core, and any
        # CPU-time counter that a meter has attached to it.
        self.launcher = ThreadPoolExecutor(
            1, initializer=os.sched_setaffinity, initargs=(0, {core})
        )
        self.launcher_id = self.launcher.submit(threading.get_native_id).result()

    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        enter = [*_enter(self.holder_pid), f"--pid=/proc/{self.holder_pid}/ns/pid_for_children"]
        inherited = {
            name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ
        }
        return self.launcher.submit(
            lambda: subprocess.Popen(
                [*enter, *argv],
                cwd=self.workdir,
                env={**inherited, "HOME": str(self.workdir), **(env or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                process_group=0,
            )
        ).result()


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[Namespace]:
    cores = sorted(os.sched_getaffinity(0))
    if settings.core >= len(cores):
        raise InputError(f"no core {settings.core}: this machine offers {len(cores)}, from core 0")
    peer = rig.part("targets", settings.peer) if settings.peer else None
    if peer is not None and not isinstance(peer, Namespace):
        raise InputError(f"peer: {settings.peer!r} is not a namespace")
    with ExitStack() as stack:
        workdir = Path(
            stack.enter_context(
                tempfile.TemporaryDirectory(prefix="cipherwatt-", ignore_cleanup_errors=True)
            )
        )
        holder = stack.enter_context(_hold_namespace(peer, workdir))
        # From the block that RFC 2544 sets aside for benchmarks.
        address = "198.18.0.2" if peer else "198.18.0.1"
        namespace = Namespace(holder, workdir, cores[settings.core], address)
        stack.callback(namespace.launcher.shutdown)
        run(namespace, "ip", "link", "set", "lo", "up")
        if peer:
            _link(namespace, peer, settings.link_mbit)
        yield namespace


def _hold_namespace(peer: Namespace | None, workdir: Path) -> Process:
    """Start a namespace's owner. A peer's user namespace is shared, as a link needs one owner."""
    for tool in ("unshare", "nsenter", "ip", "tc", "ethtool"):
        if not shutil.which(tool):
            raise InputError(missing(tool, "network"))
    command = ["unshare", "--net", "--pid", "--fork", "--kill-child"]
    if peer:
        command = [*_enter(peer.holder_pid), *command]
    elif os.geteuid() != 0:
        command.append("--map-root-user")
    wait = 'echo ready; read -r _; kill -KILL -1; rm -rf "$0"'
    holder = subprocess.Popen(
        [*command, "sh", "-c", wait, workdir],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
    )
    assert holder.stdout is not None
    if (said := holder.stdout.readline()) != b"ready\n":
        holder.communicate()
        raise InputError(
            f"cannot make a network namespace ({said.decode().strip()}). Run as root, or allow "
            "user namespaces; on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        )
    return holder


def _enter(holder_pid: int) -> list[str]:
    as_user = ["--user", "--preserve-credentials"] if os.geteuid() != 0 else []
    return ["nsenter", f"--target={holder_pid}", "--net", *as_user]


def _link(near: Namespace, far: Namespace, mbit: float) -> None:
    """An Ethernet cable: frames no larger than the MTU, at the link's rate, and nothing else."""
    name = near.interface
    far_end = ["peer", "name", name, "netns", f"/proc/{far.holder_pid}/ns/net"]
    run(near, "ip", "link", "add", name, "type", "veth", *far_end)
    for end, other in ((near, far), (far, near)):
        run(end, "ethtool", "--offload", name, *(word for o in _OFFLOADS for word in (o, "off")))
        two_frames = str(2 * (_MTU + _ETHERNET_HEADER))
        shaper = ["tbf", "rate", f"{mbit}mbit", "burst", two_frames, "limit", "1500000"]
        run(end, "tc", "qdisc", "replace", "dev", name, "root", *shaper)
        # With no IPv6 address and no ARP, the counters hold the study's frames only.
        link = "address", _mac(end), "mtu", str(_MTU), "addrgenmode", "none"
        run(end, "ip", "link", "set", name, *link)
        run(end, "ip", "address", "add", f"{end.address}/24", "dev", name)
        run(end, "ip", "link", "set", name, "up")
        run(end, "ip", "neighbour", "add", other.address, "lladdr", _mac(other), "dev", name)


def _mac(end: Namespace) -> str:
    return "02:00:" + ":".join(f"{int(octet):02x}" for octet in end.address.split("."))
