"""Running a server on a host, and reading a web server's access log."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.targets.host import Host, finish, run, start_service

_TIMEOUT_S = 20
_START_TIMEOUT_S = 180
"""An emulated board on a busy machine is slow. A server that dies is seen at once."""


@contextmanager
def serving(
    host: Host, name: str, command: Sequence[str], ready: Callable[[], object]
) -> Iterator[None]:
    """A server for the length of the block, which begins once it is `ready`.

    One that will not stop afterwards ends with the connection to its host.
    """
    server = start_service(host, *command)
    try:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while not ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise TrialError(f"{name} did not start: {finish(server, name, timeout_s=5)}")
            time.sleep(0.05)
        yield
    finally:
        if server.returncode is None:
            with suppress(TrialError):
                finish(server, name, _TIMEOUT_S)


def listening(
    host: Host, name: str, command: Sequence[str], port: int
) -> AbstractContextManager[None]:
    """A web server. Apache refuses to be root, and nginx would become a user with no access."""
    is_root = run(host, "id", "-u").strip() == "0"
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if is_root else []
    return serving(
        host, name, [*as_user, *command], lambda: run(host, "ss", "-Hltn", f"sport = :{port}")
    )


def nginx(host: Host, port: int, program: str = "nginx") -> AbstractContextManager[None]:
    """With the nginx.conf in the host's scratch folder."""
    # No -e, which nginx 1.18 lacks. An alert that it cannot open its own log is harmless.
    command = program, "-p", str(host.workdir), "-c", "nginx.conf"
    return listening(host, "nginx", command, port)


def nginx_version(host: Host, program: str = "nginx") -> str:
    return run(host, program, "-v").partition(": ")[2].strip()


def take_lines(host: Host, log: str, expected: int) -> Counter[str]:
    """Empty a log, once it holds `expected` lines: a server logs after it has answered."""
    deadline = time.monotonic() + 2
    while len(lines := host.get(log).decode().splitlines()) < expected:
        if time.monotonic() > deadline:
            break
        time.sleep(0.005)
    host.put({log: b""})
    return Counter(lines)
