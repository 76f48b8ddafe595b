"""Sockets that live in a network namespace, for use in this process. It needs no root."""

import socket
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.targets.namespace import Namespace

_MAKER = """
import socket, sys
line = socket.socket(socket.AF_UNIX)
line.connect(sys.argv[1])
while kind := line.recv(64):
    with socket.socket(*map(int, kind.split())) as made:
        socket.send_fds(line, [b"."], [made.fileno()])
"""
_TIMEOUT_S = 20


class SocketMaker:
    """A socket stays in the namespace where it was made, whoever holds it."""

    def __init__(self, line: socket.socket) -> None:
        self._line = line

    def __call__(
        self, family: int = socket.AF_INET, kind: int = socket.SOCK_STREAM
    ) -> socket.socket:
        self._line.sendall(b"%d %d" % (family, kind))
        descriptors = socket.recv_fds(self._line, 1, 1)[1]
        if not descriptors:
            raise TrialError("the namespace gave no socket")
        return socket.socket(fileno=descriptors[0])


@contextmanager
def sockets_in(namespace: Namespace) -> Iterator[SocketMaker]:
    name = uuid.uuid4().hex[:8]
    with socket.create_server(str(namespace.workdir / name), family=socket.AF_UNIX) as listener:
        listener.settimeout(_TIMEOUT_S)
        with namespace.start([sys.executable, "-I", "-S", "-c", _MAKER, name]):
            try:
                line = listener.accept()[0]
            except TimeoutError:
                raise TrialError("Python did not start in the namespace") from None
            with line:
                yield SocketMaker(line)
