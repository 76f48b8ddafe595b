"""A microcontroller board on a serial line, flashed and reset by its maker's own tools."""

import os
import select
import shlex
import shutil
import subprocess
import termios
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import serial
from pydantic import AfterValidator, PositiveInt
from serial.tools.list_ports import comports

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.names import unknown
from cipherwatt.base.schema import Positive
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.firmware.images import Defines, Image, build, ports
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.device import Device
from cipherwatt.lab.targets.host import finish
from cipherwatt.runs.plan import TargetKind

TOOL_TIMEOUT_S = 300
RESET_PULSE_S = 0.1


def _command_line(text: str) -> str:
    if not shlex.split(text):
        raise ValueError("the command is empty")
    return text


CommandLine = Annotated[str, AfterValidator(_command_line)]
"""Split into words as a shell would, but never run by one."""


KIND = TargetKind("board on a serial port", tool_list="firmware")


@dataclass(frozen=True)
class Settings:
    device: str
    """The serial line, such as /dev/ttyACM0."""
    port: str
    """The firmware port to build, such as nucleo-l073rz."""
    flash: CommandLine
    """Writes the image. {binary}, {elf} and {device} stand for their paths."""
    reset: CommandLine | None = None
    """Restarts the board. Without it, RTS is pulsed, as ESP32 boards expect."""
    baud: PositiveInt = 115200
    timeout_s: Positive = 300.0
    """The longest that one command may take."""


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator["SerialBoard"]:
    yield SerialBoard(settings)


class SerialBoard:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def boot(self, app: str, optimisation: str = "-Os", defines: Defines | None = None) -> Device:
        return self.load(build(app, self.settings.port, optimisation, defines))

    def load(self, image: Image) -> Device:
        """Flashes before it opens the line, which some flashing tools need for themselves."""
        paths = {"binary": image.binary, "elf": image.elf, "device": self.settings.device}
        _run_tool("flash", self.settings.flash, paths)
        link = SerialLink(self.settings)
        return Device(link, image, Provenance.MEASURED, self.settings.timeout_s)


class SerialLink:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with self._explained("Check the cable, the path, and that you may use it (group dialout)"):
            self.line = serial.Serial(
                settings.device, settings.baud, write_timeout=settings.timeout_s, exclusive=True
            )

    def reset(self) -> None:
        with self._explained():
            self.line.reset_input_buffer()
        if self.settings.reset:
            # esptool locks the line too. Taking it back also restores our baud rate.
            self._lock(exclusive=False)
            _run_tool("reset", self.settings.reset, {"device": self.settings.device})
            self._lock(exclusive=True)
            return
        with self._explained("It cannot pulse RTS, so give the target a `reset` command"):
            self.line.dtr = False  # With DTR asserted, an ESP32 would start its boot loader.
            self.line.rts = True
            time.sleep(RESET_PULSE_S)
            self.line.rts = False

    def write(self, data: bytes) -> None:
        with self._explained():
            self.line.write(data)

    def read(self, timeout_s: float) -> bytes:
        with self._explained():
            waiting = select.select([self.line], [], [], timeout_s)[0]
            return self.line.read(self.line.in_waiting or 1) if waiting else b""

    def close(self) -> None:
        self.line.close()

    def _lock(self, exclusive: bool) -> None:
        with self._explained():
            self.line.exclusive = exclusive

    @contextmanager
    def _explained(self, advice: str = "Was the board unplugged?") -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, termios.error) as error:
            raise TrialError(f"serial line {self.settings.device}: {error}. {advice}") from None


def _run_tool(key: str, command: str, paths: Mapping[str, object]) -> None:
    words = shlex.split(command)
    for name, path in paths.items():
        words = [word.replace(f"{{{name}}}", str(path)) for word in words]
    try:
        tool = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError as error:
        raise InputError(
            f"cannot run {words[0]}: {error.strerror}. Install it, or change the target's `{key}`"
        ) from None
    finish(tool, f"the {key} command {words[0]}", TOOL_TIMEOUT_S)


def check_settings(settings: Settings) -> Findings:
    yield check_line(settings.device)
    if settings.port not in ports():
        yield Finding("port", "fail", unknown("firmware port", settings.port, ports()))
    yield from check_commands(flash=settings.flash, reset=settings.reset)


def check_line(device: str) -> Finding:
    if not os.access(device, os.F_OK):
        present = ", ".join(sorted(port.device for port in comports())) or "none"
        fix = f"plug the board in, or correct `device` (present: {present})"
        return Finding("serial line", "fail", f"there is no {device}; {fix}")
    try:
        serial.Serial(device, exclusive=True).close()
    except OSError as error:
        fix = "join the group dialout, close any terminal on it, and check `device`"
        return Finding("serial line", "fail", f"{device}: {error.strerror or error}; {fix}")
    return Finding("serial line", "ok", device)


def check_commands(**lines: str | None) -> Findings:
    for key, line in lines.items():
        if not line:
            continue
        if shutil.which(program := shlex.split(line)[0]):
            yield Finding(key, "ok", program)
        else:
            yield Finding(key, "fail", f"no {program}; install it, or change `{key}`")
