"""A peripheral that does TCP for the firmware, with real sockets. See ports/emulated/net.c.

A command blocks the emulator until it is done, so waiting for a peer costs no cycles.
"""

import socket
from collections.abc import Callable

from cipherwatt.lab.emulator.peripherals import Bus

# Mbed TLS's error codes, which firmware/common/net.h asks for.
_TIMEOUT, _RESET = -0x6800, -0x50
_SOCKET_FAILED, _CONNECT_FAILED, _BIND_FAILED, _ACCEPT_FAILED = -0x42, -0x44, -0x46, -0x4A
_RECEIVE_FAILED, _SEND_FAILED, _NOT_OPEN = -0x4C, -0x4E, -0x45


class Network:
    """By default on loopback. Only sockets made in a namespace should get another `address`."""

    base = 0x40200000
    _POINTER, _NUMBER, _COMMANDS = 0x0, 0x4, 0x8

    def __init__(
        self, new_socket: Callable[[], socket.socket] = socket.socket, address: str = "127.0.0.1"
    ) -> None:
        self._new_socket, self._address = new_socket, address
        self._pointer = self._number = 0
        self._timeout_s = 0.0
        self._listener: socket.socket | None = None
        self._connection: socket.socket | None = None

    def store(self, bus: Bus, offset: int, value: int) -> None:
        if offset == self._POINTER:
            self._pointer = value
        elif offset == self._NUMBER:
            self._number = value

    def load(self, bus: Bus, offset: int) -> int:
        commands = (
            (self._start, _SOCKET_FAILED),
            (self._listen, _BIND_FAILED),
            (self._accept, _ACCEPT_FAILED),
            (self._connect, _CONNECT_FAILED),
            (self._send, _SEND_FAILED),
            (self._receive, _RECEIVE_FAILED),
            (self._hang_up, _SOCKET_FAILED),
        )
        command, failure = commands[(offset - self._COMMANDS) // 4]
        try:
            result = command(bus)
        except TimeoutError:
            result = _TIMEOUT
        except (ConnectionResetError, BrokenPipeError):
            result = _RESET
        except OSError:
            result = failure
        return result & 0xFFFFFFFF

    def close(self) -> None:
        for each in (self._connection, self._listener):
            if each:
                each.close()
        self._connection = self._listener = None

    def _start(self, bus: Bus) -> int:
        self._timeout_s = self._number / 1000
        bus.write(self._pointer, socket.inet_aton(self._address))
        return 0

    def _listen(self, bus: Bus) -> int:
        self.close()
        self._listener = self._tuned(self._new_socket())
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._listener.bind((self._address, self._number))
        self._listener.listen(1)
        return 0

    def _accept(self, bus: Bus) -> int:
        if not self._listener:
            return _NOT_OPEN
        self._connection = self._tuned(self._listener.accept()[0])
        return 0

    def _connect(self, bus: Bus) -> int:
        self._connection = self._tuned(self._new_socket())
        self._connection.connect((socket.inet_ntoa(bus.read(self._pointer, 4)), self._number))
        return 0

    def _send(self, bus: Bus) -> int:
        if not self._connection:
            return _NOT_OPEN
        self._connection.sendall(bus.read(self._pointer, self._number))
        return self._number

    def _receive(self, bus: Bus) -> int:
        if not self._connection:
            return _NOT_OPEN
        data = self._connection.recv(self._number)
        bus.write(self._pointer, data)
        return len(data)

    def _hang_up(self, bus: Bus) -> int:
        if self._connection:
            self._connection.close()
        self._connection = None
        return 0

    def _tuned(self, new: socket.socket) -> socket.socket:
        new.settimeout(self._timeout_s)
        new.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return new
