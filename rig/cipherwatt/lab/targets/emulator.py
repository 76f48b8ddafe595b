"""An emulated Cortex-M that runs the firmware. Its ticks are cycles, and they repeat exactly."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cipherwatt.base import catalog
from cipherwatt.base.cores import CORES
from cipherwatt.base.errors import TrialError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.schema import CoreName
from cipherwatt.lab.emulator import IDEAL_FLASH, Flash, Machine, Peripheral
from cipherwatt.lab.firmware.images import Defines, Image, build
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.plan import TargetKind

MAX_CYCLES = 20_000_000_000
"""For one command. A limit in seconds would make a hang depend on the host's load."""


KIND = TargetKind("emulated {core}", timed=False, stand_in=True, tool_list="firmware")


@dataclass(frozen=True)
class Settings:
    core: CoreName
    flash_wait_states: Annotated[int, Field(ge=0, le=31)] | None = None
    """Without them, those of the platform whose clock and power price this core's cycles."""


class EmulatorLink:
    """The UART of a machine that runs only inside `read`, and so in the reader's thread."""

    def __init__(self, image: Image, flash: Flash, peripherals: Sequence[Peripheral]) -> None:
        self._parts = image.elf, image.port, flash, peripherals
        self._machine: Machine | None = None

    @property
    def machine(self) -> Machine:
        if self._machine is None:
            raise TrialError("the emulator is switched off")
        return self._machine

    def reset(self) -> None:
        self._machine = Machine(*self._parts)

    def write(self, data: bytes) -> None:
        self.machine.uart.incoming += data

    def read(self, timeout_s: float) -> bytes:
        uart = self.machine.uart
        if not uart.outgoing:
            self.machine.run(MAX_CYCLES)
        if not uart.outgoing:
            raise TrialError("the emulated device went to sleep without an answer")
        data, uart.outgoing = bytes(uart.outgoing), bytearray()
        return data

    def close(self) -> None:
        self._machine = None


@dataclass(frozen=True)
class Emulator:
    core: str
    flash: Flash = IDEAL_FLASH

    def boot(
        self,
        app: str,
        optimisation: str = "-Os",
        defines: Defines | None = None,
        peripherals: Sequence[Peripheral] = (),
    ) -> Device:
        """Each call gives a machine of its own."""
        return start(build(app, self.core, optimisation, defines), self.flash, peripherals)


def start(image: Image, flash: Flash, peripherals: Sequence[Peripheral] = ()) -> Device:
    link = EmulatorLink(image, flash, peripherals)
    return Device(link, image, Provenance.EMULATED, timeout_s=math.inf)


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[Emulator]:
    wait_states = settings.flash_wait_states
    if wait_states is None:
        wait_states = catalog.platform(CORES[settings.core].platform).flash_wait_states
    yield Emulator(settings.core, Flash(wait_states))
