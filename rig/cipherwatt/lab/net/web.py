"""Running a web server on a host, and reading its access log."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from cipherwatt.errors import TrialError
from cipherwatt.targets.host import Host, finish, run, start_service


@contextmanager
def listening(host: Host, name: str, command: Sequence[str], port: int) -> Iterator[None]:
    """A server that will not stop after the block ends with the connection to its host."""
    # Apache refuses to serve as root, and nginx would become a user who cannot read the site.
    is_root = run(host, "id", "-u").strip() == "0"
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if is_root else []
    server = start_service(host, *as_user, *command)
    try:
        deadline = time.monotonic() + 20
        while not run(host, "ss", "-Hltn", f"sport = :{port}"):
            if server.poll() is not None or time.monotonic() > deadline:
                raise TrialError(f"{name} did not start: {finish(server, name, timeout_s=5)}")
            time.sleep(0.05)
        yield
    finally:
        if server.returncode is None:
            with suppress(TrialError):
                finish(server, name, timeout_s=20)


def take_lines(host: Host, log: str, expected: int) -> Counter[str]:
    """Empty a log, once it holds `expected` lines: a server logs after it has answered."""
    deadline = time.monotonic() + 2
    while len(lines := host.get(log).decode().splitlines()) < expected:
        if time.monotonic() > deadline:
            break
        time.sleep(0.005)
    host.put({log: b""})
    return Counter(lines)
