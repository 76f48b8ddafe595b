"""An Android phone, through the system's `adb`: run a program, and read what Android says it drew.

Before Android 7, `adb shell` loses the exit status and ends lines with CR LF. The papers' phones
are that old, so every command prints its own status.
"""

import re
import secrets
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.rig import Rig
from cipherwatt.readers.batterystats import seconds
from cipherwatt.runs.plan import TargetKind

SHELL_UID = "2000"
"""Android charges whatever `adb shell` starts to this user."""
_STATUS = "cipherwatt-status="
_FIRST_SDK_TO_BILL_USERS = 23
"""Android 6. Earlier ones look at live processes now and then, and bill none that has ended."""
_SHELL_CPU = re.compile(rf"(?m)^  {SHELL_UID}:\n(?:(?!  \w+:$).*\n)*? +Total cpu time: (.*)")


KIND = TargetKind("Android phone")


@dataclass(frozen=True)
class Settings:
    serial: str | None = None
    """As `adb devices` lists it. It may be left out where only one phone is attached."""


class Phone:
    def __init__(self, serial: str | None) -> None:
        self._adb = ["adb", *(["-s", serial] if serial else [])]
        self.workdir = PurePosixPath("/data/local/tmp", f"cipherwatt-{secrets.token_hex(4)}")

    def run(self, *argv: str, timeout_s: float = 60) -> str:
        """Run a command to its end, and return all that it printed."""
        line = f"{shlex.join(argv)} 2>&1; echo {_STATUS}$?"
        answer = self._call("shell", line, timeout_s=timeout_s).replace("\r", "")
        printed, finished, status = answer.rpartition(_STATUS)
        if not finished:
            raise TrialError(f"the phone went away while it ran {argv[0]}")
        if status.strip() != "0":
            raise TrialError(f"{argv[0]} exited with {status.strip()}: {printed.strip()[-400:]}")
        return printed

    def install(self, program: Path, name: str) -> str:
        """Push a program into the scratch folder, and return its path there."""
        path = str(self.workdir / name)
        self._call("push", str(program), path)
        self.run("chmod", "755", path)
        return path

    def prop(self, name: str) -> str:
        return self.run("getprop", name).strip()

    def reset_batterystats(self) -> None:
        # Android counts only while it believes that it is on battery, and adb's cable charges.
        for charger in ("ac", "usb", "wireless"):
            self.run("dumpsys", "battery", "set", charger, "0")
        # Twice: a reset goes on to bill the CPU time since Android last asked the kernel.
        for _ in range(2):
            self.run("dumpsys", "batterystats", "--reset")

    def batterystats(self) -> str:
        return self.run("dumpsys", "batterystats")

    def _call(self, *arguments: str, timeout_s: float = 60) -> str:
        try:
            done = subprocess.run(
                [*self._adb, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout_s,
            )
        except subprocess.TimeoutExpired:
            raise TrialError(f"adb {arguments[0]} did not finish within {timeout_s:g} s") from None
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()[-400:]
            raise TrialError(
                f"adb {arguments[0]} failed: {said}. Check the cable, and that `adb devices` lists "
                "the phone as `device`"
            )
        return done.stdout.decode(errors="replace")


def shell_cpu_s(batterystats: str) -> float:
    """The kernel's count of the shell's CPU time, as far as Android has billed it to the shell."""
    total = _SHELL_CPU.search(batterystats)
    return seconds(total[1]) if total else 0


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[Phone]:
    if not shutil.which("adb"):
        raise InputError("adb is not installed. Debian's package adb has it")
    phone = Phone(settings.serial)
    phone.run("mkdir", "-p", str(phone.workdir))
    try:
        yield phone
    finally:
        for undo in (("dumpsys", "battery", "reset"), ("rm", "-r", str(phone.workdir))):
            with suppress(TrialError):
                phone.run(*undo, timeout_s=10)


def check_connected(phone: Phone) -> Findings:
    yield Finding(
        "adb", "ok", f"{phone.prop('ro.product.model')}, {phone.prop('ro.product.cpu.abi')}"
    )
    if int(phone.prop("ro.build.version.sdk")) < _FIRST_SDK_TO_BILL_USERS:
        message = "before Android 6 the shell's work is not billed, so drain will be unknown"
        yield Finding("battery", "warn", f"{message}; for energy, add a meter")
