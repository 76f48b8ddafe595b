"""Running commands on the board through agent.c, many at once over its one serial port.

A message is a kind, a command's slot and a payload. We send `S`tart, `I`nput (empty to close it)
and `K`ill, and get `O`utput, `E`rror and e`X`it. `T` asks and answers the board's time.
"""

import os
import queue
import socket
import struct
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.meters.clock import RoundTrip
from cipherwatt.lab.targets.host import Process

_HEADER = struct.Struct("<cBH")
_SLOTS = 32
_READY = b"agent ready\n"
_BOOT_TIMEOUT_S = 300
_ANSWER_TIMEOUT_S = 30
_LOST = 255


class SerialLink:
    def __init__(self, port: socket.socket) -> None:
        """Waits for the board to boot."""
        self._port, self._incoming = port, port.makefile("rb")
        self._commands: dict[int, _Command] = {}
        self._times: queue.SimpleQueue[float] = queue.SimpleQueue()
        self._lock = threading.RLock()
        self._await_agent()
        threading.Thread(target=self._listen, daemon=True).start()

    def start(self, words: Sequence[str]) -> Process:
        """`words` are the variables, as NAME=VALUE, and then the command."""
        with self._lock:
            slot = min(set(range(_SLOTS)) - self._commands.keys())
            self.send(b"S", slot, "".join(f"{word}\0" for word in words).encode())
            self._commands[slot] = _Command(self, slot)
            return self._commands[slot]

    def ask_time(self) -> RoundTrip:
        sent_s = time.time()
        self.send(b"T", 0)
        try:
            return RoundTrip(sent_s, self._times.get(timeout=_ANSWER_TIMEOUT_S), time.time())
        except queue.Empty:
            raise TrialError("the emulated board does not answer") from None

    def send(self, kind: bytes, slot: int, payload: bytes = b"") -> None:
        with self._lock:
            try:
                self._port.sendall(_HEADER.pack(kind, slot, len(payload)) + payload)
            except OSError:
                raise TrialError("the emulated board has stopped") from None

    def tell(self, command: "_Command", kind: bytes, payload: bytes = b"") -> None:
        """Send, unless the command has ended, and its slot may be another's."""
        with self._lock, suppress(TrialError):
            if self._commands.get(command.slot) is command:
                self.send(kind, command.slot, payload)

    def _await_agent(self) -> None:
        said = b""
        self._port.settimeout(_BOOT_TIMEOUT_S)
        with suppress(OSError):
            while not said.endswith(_READY) and (line := self._incoming.readline()):
                said += line
        if not said.endswith(_READY):
            raise TrialError(f"the board did not boot: {said.decode(errors='replace')[-400:]}")
        self._port.settimeout(None)

    def _listen(self) -> None:
        with self._incoming, suppress(OSError, struct.error):
            while True:
                kind, slot, length = _HEADER.unpack(self._incoming.read(_HEADER.size))
                if kind not in b"OEXT":  # The last words of QEMU, or of the kernel.
                    break
                payload = self._incoming.read(length)
                if kind == b"T":
                    self._times.put(*struct.unpack("<d", payload))
                    continue
                with self._lock:
                    command = self._commands.pop(slot) if kind == b"X" else self._commands[slot]
                command.deliver(kind, payload)
        for command in list(self._commands.values()):
            command.deliver(b"E", b"the emulated board has stopped")
            command.deliver(b"X", bytes([_LOST]))


class _Command(Process):
    """A local process that ends as the board's command does, with that command's streams."""

    def __init__(self, link: SerialLink, slot: int) -> None:
        super().__init__(["sh", "-c", f"read -r code; exit ${{code:-{_LOST}}}"], stdin=PIPE)
        assert self.stdin is not None
        self._link, self.slot, self._status = link, slot, self.stdin
        typed, out, err = os.pipe(), os.pipe(), os.pipe()
        self.stdin = os.fdopen(typed[1], "wb")
        self.stdout, self.stderr = os.fdopen(out[0], "rb"), os.fdopen(err[0], "rb")
        self._outputs = {b"O": out[1], b"E": err[1]}
        threading.Thread(target=self._forward_input, args=[typed[0]], daemon=True).start()

    def send_signal(self, sig: int) -> None:
        self._link.tell(self, b"K")

    def deliver(self, kind: bytes, payload: bytes) -> None:
        with suppress(BrokenPipeError):
            if kind in self._outputs:
                os.write(self._outputs[kind], payload)
                return
            for output in self._outputs.values():
                os.close(output)
            with self._status:
                self._status.write(b"%d\n" % payload[0])

    def _forward_input(self, typed: int) -> None:
        while data := os.read(typed, 4096):
            self._link.tell(self, b"I", data)
        os.close(typed)
        self._link.tell(self, b"I")
