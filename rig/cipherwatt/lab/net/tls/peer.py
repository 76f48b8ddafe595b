"""Runs on a gateway, with the standard library alone: an HTTP or HTTPS server, or a client.

Each line of input is a JSON object that names a method of `Peer`, and gets one in answer.
"""

import hashlib
import http.client
import json
import os
import queue
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


class Peer:
    def __init__(self, timeout_s: float) -> None:
        socket.setdefaulttimeout(timeout_s)
        self.listener = socket.socket()
        self.context: ssl.SSLContext | None = None
        self.body = b""

    def versions(self) -> Settings:
        return {"python": sys.version.split()[0], "openssl": ssl.OPENSSL_VERSION}

    def offer(self, tls: Settings | None, host: str, port: int, path: str, file: str) -> None:
        self.context = _context(ssl.PROTOCOL_TLS_SERVER, tls["suite"]) if tls else None
        if tls and self.context:
            self.context.load_cert_chain(f"{tls['identity']}.crt", f"{tls['identity']}.key")
            self.context.set_ecdh_curve(tls["group"])
        self.path, self.document = path, Path(file).read_bytes()
        self.listener.close()
        self.listener = socket.create_server((host, port))

    def aim(self, tls: Settings | None, host: str, port: int, name: str, file: str) -> None:
        self.context = _context(ssl.PROTOCOL_TLS_CLIENT, tls["suite"]) if tls else None
        if tls and self.context:
            self.context.load_verify_locations(f"{tls['identity']}.authority.crt")
        self.address, self.name, self.request = (host, port), name, Path(file).read_bytes()

    def serve(self, count: int) -> Settings:
        return _timed(self._serve_one, count)

    def fetch(self, count: int) -> Settings:
        return _timed(self._fetch_one, count)

    def response(self) -> Settings:
        return {"sha256": hashlib.sha256(self.body).hexdigest()}

    def _serve_one(self) -> None:
        with self._secured(self.listener.accept()[0], None) as connection:
            with connection.makefile("rb") as stream:
                found = stream.readline().split()[1:2] == [self.path.encode()]
                stream.read(int(http.client.parse_headers(stream).get("Content-Length", 0)))
            status, body = ("200 OK", self.document) if found else ("404 Not Found", b"")
            head = f"HTTP/1.0 {status}\r\nContent-Type: application/json\r\n"
            connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
            _say_goodbye(connection)

    def _fetch_one(self) -> None:
        with self._secured(socket.create_connection(self.address), self.name) as connection:
            connection.sendall(self.request)
            with http.client.HTTPResponse(connection) as response:
                response.begin()
                self.body = response.read()
            _say_goodbye(connection)
        if response.status // 100 != 2:
            raise http.client.HTTPException(f"the HTTP status is {response.status}")

    def _secured(self, plain: socket.socket, server_name: str | None) -> socket.socket:
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if not self.context:
            return plain
        return self.context.wrap_socket(plain, not server_name, server_hostname=server_name)


def _context(side: Any, suite: str) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.options |= ssl.OP_NO_TICKET
    context.set_ciphers(f"{suite}:@SECLEVEL=0")  # The weak keys are under study too.
    return context


def _say_goodbye(connection: socket.socket) -> None:
    if isinstance(connection, ssl.SSLSocket):
        with suppress(OSError):
            connection.unwrap()


def _timed(transact: Callable[[], None], count: int) -> Settings:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    for _ in range(count):
        transact()
    return {"wall_s": time.perf_counter() - wall_s, "cpu_s": time.process_time() - cpu_s}


def _read_input(lines: queue.SimpleQueue[str]) -> None:
    """The end of the input ends the process, even while it waits for a client."""
    for line in sys.stdin:
        lines.put(line)
    os._exit(0)


def main() -> None:
    peer = Peer(float(sys.argv[1]))
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read_input, args=[lines], daemon=True).start()
    while True:
        arguments = json.loads(lines.get())
        try:
            answer = getattr(peer, arguments.pop("verb"))(**arguments) or {}
        except (OSError, http.client.HTTPException) as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
