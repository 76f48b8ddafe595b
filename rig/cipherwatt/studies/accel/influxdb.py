"""An empty InfluxDB 1.x for one trial, on this machine's loopback or on a host."""

import http.client
import json
import os
import socket
import ssl
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.identities import Identity
from cipherwatt.lab.net.tls import Address
from cipherwatt.lab.net.tls.sockets import sockets_in
from cipherwatt.lab.net.web import serving
from cipherwatt.lab.targets.host import Host, LocalFiles, Process, run
from cipherwatt.lab.targets.namespace import Namespace

NAME = "accel"
_PORTS_ON_A_HOST = 18086, 18088
_TIMEOUT_S = 20
_CONFIG = """\
reporting-enabled = false # Debian's name for the next line.
reporting-disabled = true
bind-address = "127.0.0.1:{backup_port}"
[meta]
dir = "{folder}/meta"
[data]
dir = "{folder}/data"
wal-dir = "{folder}/wal"
query-log-enabled = false
[monitor]
store-enabled = false
[logging]
level = "error"
[http]
bind-address = "{address.host}:{address.port}"
log-enabled = false
https-enabled = {secure}
https-certificate = "{folder}/server.crt"
https-private-key = "{folder}/server.key"
"""


@dataclass(frozen=True)
class Database:
    address: Address
    identity: Identity | None
    """None for plain HTTP."""
    new_socket: Callable[[], socket.socket]
    """Makes one that can reach the address."""

    def create(self) -> bool:
        """False until the server answers."""
        try:
            self.query(f"CREATE DATABASE {NAME}")
        except TrialError:
            return False
        return True

    def query(self, statement: str) -> list[dict[str, Any]]:
        """The rows of the answer."""
        try:
            with (
                self.new_socket() as plain,
                closing(http.client.HTTPConnection(*self.address)) as connection,
            ):
                connection.sock = self._connected(plain)
                connection.request("POST", "/query?" + urlencode({"db": NAME, "q": statement}))
                answer = json.load(connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise TrialError(f"InfluxDB did not answer {statement!r}: {error}") from None
        result = answer.get("results", [answer])[0]
        if "error" in result:
            raise TrialError(f"InfluxDB refused {statement!r}: {result['error']}")
        return [
            dict(zip(series["columns"], values, strict=True))
            for series in result.get("series", [])
            for values in series["values"]
        ]

    def _connected(self, plain: socket.socket) -> socket.socket:
        plain.settimeout(_TIMEOUT_S)
        plain.connect(self.address)
        if not self.identity:
            return plain
        context = ssl.create_default_context(cadata=self.identity.authority)
        context.check_hostname = False  # We reach it by its address.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context.wrap_socket(plain)


@contextmanager
def influxdb(host: Host | None, identity: Identity | None) -> Iterator[Database]:
    with ExitStack() as stack:
        port, backup_port = _PORTS_ON_A_HOST if host else _free_ports()
        host = host or stack.enter_context(_loopback())
        inside = stack.enter_context(sockets_in(host)) if isinstance(host, Namespace) else None
        database = Database(Address(host.address, port), identity, inside or socket.socket)
        folder = run(host, "mktemp", "-d", "influxdb-XXXXXX").strip()
        config = _CONFIG.format(
            folder=folder,
            address=database.address,
            backup_port=backup_port,
            secure=json.dumps(bool(identity)),
        )
        files = {f"{folder}/influxdb.conf": config.encode()}
        if identity:
            pem = identity.pem()
            files |= {f"{folder}/server.{e}": pem[f"{identity.name}.{e}"] for e in ("crt", "key")}
        host.put(files)
        command = "influxd", "-config", f"{folder}/influxdb.conf"
        stack.enter_context(serving(host, "InfluxDB", command, database.create))
        yield database


def version(host: Host | None) -> str:
    with ExitStack() as stack:
        return run(host or stack.enter_context(_loopback()), "env", "influxd", "version").strip()


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


class _Loopback(LocalFiles):
    """This machine as a `Host`: the one place that the `host` port can reach."""

    address, interface, cores, clock_offset_s = "127.0.0.1", "lo", 1, 0.0

    def __init__(self, folder: str) -> None:
        self.workdir = PurePosixPath(folder)

    def start(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
        # Only PATH, because an INFLUXDB_* variable would overrule the configuration.
        env = {"PATH": os.environ["PATH"], "HOME": str(self.workdir), **(env or {})}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            argv, cwd=self.workdir, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        )


@contextmanager
def _loopback() -> Iterator[Host]:
    with tempfile.TemporaryDirectory(prefix="cipherwatt-") as folder:
        yield _Loopback(folder)
