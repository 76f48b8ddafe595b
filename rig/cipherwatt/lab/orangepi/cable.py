"""The Ethernet between two emulated boards, which also tells when a TCP connection opens."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

_IPV4, _TCP, _SYN = b"\x08\x00", 6, 0x02
_IP_AT = 14


class Port:
    """Our end of a board's socket, on which QEMU sends each frame after its length."""

    def __init__(self, end: socket.socket) -> None:
        self._end = end
        self.plugged = False
        self.on_connection: list[Callable[[], object]] = []

    def plug_into(self, other: "Port") -> None:
        self.plugged = other.plugged = True
        for sender, receiver in ((self, other), (other, self)):
            threading.Thread(target=sender._carry_to, args=[receiver], daemon=True).start()

    def _carry_to(self, other: "Port") -> None:
        with suppress(OSError), self._end.makefile("rb") as frames:
            while length := frames.read(4):
                frame = frames.read(int.from_bytes(length))
                if opens_connection(frame):
                    for listener in (*self.on_connection, *other.on_connection):
                        listener()
                other._end.sendall(length + frame)


def opens_connection(frame: bytes) -> bool:
    packet = frame[_IP_AT:]
    if frame[_IP_AT - 2 : _IP_AT] != _IPV4 or packet[9] != _TCP:
        return False
    return packet[4 * (packet[0] & 0xF) + 13] == _SYN
