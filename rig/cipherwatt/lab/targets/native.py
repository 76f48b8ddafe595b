"""The firmware as a process on this machine. Its ticks are nanoseconds of wall time."""

import os
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base.errors import TrialError
from cipherwatt.base.labels import Provenance
from cipherwatt.lab.firmware.images import Defines, build
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.plan import TargetKind

KIND = TargetKind(
    "firmware built for the host", stand_in=True, accelerators=("aes", "mpi"), tool_list="firmware"
)


@dataclass(frozen=True)
class Settings:
    pass


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator["Native"]:
    yield Native()


class Native:
    def boot(self, app: str, optimisation: str = "-Os", defines: Defines | None = None) -> Device:
        image = build(app, "host", optimisation, defines)
        return Device(ProcessLink(image.elf), image, Provenance.MEASURED)


class ProcessLink:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.process: subprocess.Popen[bytes] | None = None

    def reset(self) -> None:
        self.close()
        self.process = subprocess.Popen(
            [self.program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def write(self, data: bytes) -> None:
        assert self.process
        assert self.process.stdin
        try:
            self.process.stdin.write(data)
            self.process.stdin.flush()
        except BrokenPipeError:
            raise _ended(self.process) from None

    def read(self, timeout_s: float) -> bytes:
        assert self.process
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], timeout_s)[0]:
            return b""
        if data := os.read(self.process.stdout.fileno(), 65536):
            return data
        raise _ended(self.process)

    def close(self) -> None:
        if self.process:
            with suppress(BrokenPipeError), self.process:
                self.process.kill()
            self.process = None


def _ended(process: subprocess.Popen[bytes]) -> TrialError:
    status = process.wait()
    how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
    return TrialError(f"the firmware's process {how}")
