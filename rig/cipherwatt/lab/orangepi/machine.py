"""Starting QEMU, and reading what its plugin has counted."""

import mmap
import re
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from subprocess import PIPE
from typing import NamedTuple

from cipherwatt.base.errors import InputError
from cipherwatt.lab.orangepi.image import TOOL_LIST, build_image, build_plugin
from cipherwatt.lab.programs import missing, run_program
from cipherwatt.lab.targets.host import until_input_closes

QEMU = "qemu-system-arm"
_FIRST_RELEASE, _FIRST_WITHOUT_INLINE_ADD = (6, 0), (9, 0)
# Fixed addresses let QEMU keep its translations from one process to the next.
_KERNEL_OPTIONS = "console=ttyS0,115200 quiet panic=-1 maxcpus=1 norandmaps ipv6.disable=1"


class Counts(NamedTuple):
    """Since the board was powered, in the order of plugin.c."""

    user_cycles: int
    kernel_cycles: int
    instructions: int


@dataclass(frozen=True)
class Machine:
    serial: socket.socket
    counters: memoryview


def qemu_version() -> str:
    said = run_program(QEMU, "--version", absent=missing(QEMU, TOOL_LIST), failed=f"{QEMU} failed")
    version = said.stdout.partition("\n")[0]
    release = tuple(map(int, re.findall(r"\d+", version)[:2]))
    if not _FIRST_RELEASE <= release < _FIRST_WITHOUT_INLINE_ADD:
        raise InputError(
            f"{version}: the cycle model's plugin needs QEMU 6 to 8, such as Debian 12's 7.2, "
            "since release 9 changed the calls that it uses"
        )
    return version


@contextmanager
def powered(address: str, ethernet: socket.socket) -> Iterator[Machine]:
    """A board that is booting, with its cable plugged into one end of a socket pair."""
    image, plugin = build_image(), build_plugin()
    with ExitStack() as stack:
        ours, theirs = map(stack.enter_context, socket.socketpair())
        shared = stack.enter_context(tempfile.TemporaryFile())
        shared.truncate(8 * len(Counts._fields))
        counters = memoryview(mmap.mmap(shared.fileno(), 0)).cast("Q")
        mac = "02:00:" + socket.inet_aton(address).hex(":")
        options = {
            "-machine": "orangepi-pc",
            "-accel": "tcg,thread=single",
            "-display": "none",
            "-kernel": str(image.kernel),
            "-dtb": str(image.device_tree),
            "-initrd": str(image.root),
            "-append": f"{_KERNEL_OPTIONS} address={address}",
            "-chardev": f"socket,id=agent,fd={theirs.fileno()}",
            "-serial": "chardev:agent",
            "-nic": f"socket,fd={ethernet.fileno()},mac={mac}",
            "-plugin": f"{str(plugin).replace(',', ',,')},counters=/dev/fd/{shared.fileno()}",
        }
        words = [word for option in options.items() for word in option]
        process = subprocess.Popen(
            until_input_closes(QEMU, "-nodefaults", "-no-reboot", *words),
            stdin=PIPE,
            stdout=theirs.fileno(),
            stderr=theirs.fileno(),
            pass_fds=[theirs.fileno(), ethernet.fileno(), shared.fileno()],
            process_group=0,
        )
        stack.enter_context(process)
        theirs.close()
        yield Machine(ours, counters)
