"""The host's end of the firmware's line protocol, which firmware/common/protocol.h defines."""

import binascii
import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from cipherwatt.base.errors import TrialError
from cipherwatt.base.labels import Provenance
from cipherwatt.lab.firmware import Image

PROTOCOL_VERSION = "1"
BOOT_TIMEOUT_S = 20.0
START = b"@cw "
FRAME = re.compile(rb"@cw ([ -~]+)\*([0-9a-f]{4})\r?$")
ENDING = re.compile(rb"\*[0-9a-f]{4}\r?$")

Argument = str | int | bytes
Fields = dict[str, str]


class Link(Protocol):
    """Bytes to and from one firmware image. Its methods raise TrialError once that is gone."""

    def reset(self) -> None:
        """Start the firmware from its beginning, and drop any bytes still unread."""

    def write(self, data: bytes) -> None: ...

    def read(self, timeout_s: float) -> bytes:
        """Whatever has arrived, waiting for at least one byte. Empty if none came in time."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Cost:
    ticks: float
    """Of one call, less the timer's overhead. A tick is a cycle, or a nanosecond on the host."""
    calls: int
    stack_bytes: int
    heap_bytes: int


def frame(*words: Argument) -> bytes:
    text = " ".join((w.hex() or "-") if isinstance(w, bytes) else str(w) for w in words).encode()
    return b"%s%s*%04x\n" % (START, text, binascii.crc_hqx(text, 0))


class Device:
    """A booted image. After a TrialError its state is unknown until reset()."""

    def __init__(
        self, link: Link, image: Image, provenance: Provenance, timeout_s: float = 300.0
    ) -> None:
        self.link = link
        self.image = image
        self.provenance = provenance
        self.timeout_s = timeout_s
        try:
            self.reset()
        except BaseException:
            link.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.link.close()

    def reset(self) -> None:
        self.link.reset()
        self._unread = b""
        self.clock_hz = int(self._await_boot()["tick_hz"])

    def call(
        self, verb: str, *arguments: Argument, on_event: Callable[[str, Fields], None] | None = None
    ) -> Fields:
        """Run a command. Frames that come before its reply go to `on_event`, which may send()."""
        self.send(verb, *arguments)
        while True:
            kind, fields = self._receive()
            if kind == "ok":
                return fields
            if kind == "error":
                cause = fields.get("reason") or f"Mbed TLS error -0x{int(fields['code']):04X}"
                raise TrialError(f"the device failed {verb!r}: {cause}")
            if kind == "ready":
                raise TrialError(f"the device rebooted during {verb!r}: check its power supply")
            if on_event is None:
                raise TrialError(f"the device answered {verb!r} with {kind!r}")
            on_event(kind, fields)

    def send(self, *words: Argument) -> None:
        self.link.write(frame(*words))

    def prepare(self, workload: str, *arguments: Argument) -> None:
        self.call("prepare", workload, *arguments)

    def run(self, at_least_s: float = 0.0) -> Cost:
        """Time the prepared workload: once, or in a loop that is long enough for a meter."""
        fields = self.call("run", math.ceil(at_least_s * self.clock_hz))
        calls = int(fields["calls"])
        ticks = max(int(fields["ticks"]) - self.overhead_ticks, 0) / calls
        return Cost(ticks, calls, int(fields["stack_bytes"]), int(fields["heap_bytes"]))

    def result(self) -> bytes:
        return bytes.fromhex(self.call("result")["output"])

    @property
    def labels(self) -> dict[str, str]:
        """What a trial on it says of where its counts come from."""
        return {"core": self.image.core, "provenance": self.provenance}

    @cached_property
    def overhead_ticks(self) -> int:
        """What timing an empty function gives."""
        return int(self.call("overhead")["ticks"])

    def _await_boot(self) -> Fields:
        """Skips a boot loader's output, and whatever the last life was still saying.

        Flashing starts a board too, so the first `ready` may be stale. The life that answers a
        ping is the present one.
        """
        deadline = time.monotonic() + min(BOOT_TIMEOUT_S, self.timeout_s)
        complaint = "did not announce itself: check the baud rate, and that it was flashed"
        lives: list[Fields] = []
        while True:
            kind, fields = _parse(self._line(deadline, complaint)) or ("noise", {})
            if kind == "ready":
                self._check_identity(fields)
                lives.append(fields)
                self.send("ping", len(lives))
                complaint = f"announced itself {len(lives)} times, but does not answer"
            elif kind == "ok" and lives and fields.get("pong") == str(len(lives)):
                return lives[-1]

    def _check_identity(self, ready: Fields) -> None:
        app, protocol = ready.get("app"), ready.get("protocol")
        if (app, protocol) != (self.image.app, PROTOCOL_VERSION):
            raise TrialError(
                f"the device runs {app!r} with protocol {protocol}, not {self.image.app!r} "
                f"with protocol {PROTOCOL_VERSION}: check that flashing works"
            )

    def _receive(self) -> tuple[str, Fields]:
        """Skips log lines, but nothing that still has either end of a frame."""
        deadline = time.monotonic() + self.timeout_s
        while True:
            line = self._line(deadline, f"did not answer within {self.timeout_s:g} s")
            if parsed := _parse(line):
                return parsed
            if START in line or ENDING.search(line):
                raise TrialError(f"the device sent a garbled line: {line[:80]!r}")

    def _line(self, deadline: float, complaint: str) -> bytes:
        while b"\n" not in self._unread:
            left_s = deadline - time.monotonic()
            if left_s <= 0 or not (data := self.link.read(left_s)):
                partial = f"; its last bytes were {self._unread[-80:]!r}" if self._unread else ""
                raise TrialError(f"the device {complaint}{partial}")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return line


def _parse(line: bytes) -> tuple[str, Fields] | None:
    match = FRAME.match(line, max(line.rfind(START), 0))
    if not match or binascii.crc_hqx(match[1], 0) != int(match[2], 16):
        return None
    kind, *fields = match[1].decode().split(" ")
    return kind, {key: value for key, _, value in (field.partition("=") for field in fields)}
