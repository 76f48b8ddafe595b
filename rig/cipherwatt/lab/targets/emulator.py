"""An emulated Cortex-M that runs the firmware. Its ticks are cycles, and they repeat exactly."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from cipherwatt.emulator import IDEAL_FLASH, Flash, Machine, Peripheral
from cipherwatt.errors import TrialError
from cipherwatt.firmware.images import Defines, Image, build
from cipherwatt.labels import Provenance
from cipherwatt.rig import Rig
from cipherwatt.targets.device import Device

MAX_CYCLES = 20_000_000_000
"""For one command. A limit in seconds would make a hang depend on the host's load."""


@dataclass(frozen=True)
class Settings:
    core: Literal["cortex-m0plus", "cortex-m4"]
    flash_wait_states: Annotated[int, Field(ge=0, le=31)] = 0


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
    yield Emulator(settings.core, Flash(settings.flash_wait_states))
