"""The meter host: start, stop and fetch windows over HTTP. docs/meters.md lists the requests."""

from __future__ import annotations

import argparse
import hmac
import ipaddress
import json
import os
import re
import shutil
import socket
import socketserver
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.meters import access, ina_driver
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.windows import Windows

MAX_BODY_BYTES = 8192
MAX_THREADS = 64
"""For connections that have yet to show the token. They must not use up a small board's memory."""
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)


class RefusedError(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Service(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = MAX_THREADS

    def __init__(self, bind: str, port: int, windows: Windows, token: str | None) -> None:
        self.windows, self.token = windows, token
        self._unproven: list[socket.socket] = []
        self._lock = threading.Lock()
        try:
            address = ipaddress.ip_address(access.LOOPBACK if bind == "localhost" else bind)
        except ValueError:
            raise InputError(f"--bind {bind}: not an IP address; try 0.0.0.0") from None
        if not (token or address.is_loopback):
            raise InputError(f"--bind {bind}: this address needs a token; {access.HOW_TO_SET}")
        self.address_family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        try:
            super().__init__((str(address), port), Handler)
        except (OSError, OverflowError) as error:
            raise InputError(f"{bind}, port {port}: {error}; change --bind or --port") from error
        host = f"[{address}]" if address.version == 6 else address
        self.url = f"http://{host}:{self.server_address[1]}"

    def process_request(self, request: Any, client_address: Any) -> None:
        """The connection that has idled longest gives way, so that none can lock a client out."""
        with self._lock, suppress(OSError):
            self._unproven.append(request)
            if len(self._unproven) > MAX_THREADS:
                self._unproven.pop(0).shutdown(socket.SHUT_RDWR)
        super().process_request(request, client_address)

    def stop_counting(self, request: socket.socket) -> None:
        with self._lock, suppress(ValueError):
            self._unproven.remove(request)

    def shutdown_request(self, request: Any) -> None:
        self.stop_counting(request)
        super().shutdown_request(request)

    def server_close(self) -> None:
        super().server_close()
        self.windows.close()


class Handler(BaseHTTPRequestHandler):
    server: Service
    timeout = 10
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # The client will ask again.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """A line on a serial console takes longer than a sample."""

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """http.server's own refusals, which would be HTML."""
        self._json({"error": message or HTTPStatus(code).phrase}, HTTPStatus(code))

    def answer(self) -> None:
        try:
            body = self._body()
            self._authorise()
            self.server.stop_counting(self.request)
            self._route(body)
        except RefusedError as error:
            self._json({"error": str(error)}, error.status)
        except InputError as error:
            self._json({"error": str(error)}, HTTPStatus.BAD_REQUEST)
        except TrialError as error:
            self._json({"error": str(error)}, HTTPStatus.CONFLICT)
        except FileNotFoundError:
            self._json({"error": "no such finished window or target"}, HTTPStatus.NOT_FOUND)
        except (ConnectionError, socket.timeout):  # noqa: UP041 (no TimeoutError before 3.10)
            return
        except OSError as error:
            self._json({"error": str(error)}, HTTPStatus.INTERNAL_SERVER_ERROR)

    do_GET = do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > MAX_BODY_BYTES:
            message = f"Content-Length must be from 0 to {MAX_BODY_BYTES}"
            raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return self.rfile.read(int(length))

    def _authorise(self) -> None:
        if token := self.server.token:
            given = self.headers.get("Authorization", "")
            if not hmac.compare_digest(given.encode(), f"Bearer {token}".encode()):
                message = f"the token is missing or wrong; {access.HOW_TO_SET}"
                raise RefusedError(HTTPStatus.UNAUTHORIZED, message)
        elif not _LOOPBACK_HOST.fullmatch(self.headers.get("Host", "localhost")):
            # A web page can reach loopback under a name of its own.
            message = f"without a token, address this service as {access.LOOPBACK}"
            raise RefusedError(HTTPStatus.FORBIDDEN, message)

    def _route(self, body: bytes) -> None:
        windows = self.server.windows
        parts = self.path.split("/")[1:]
        request = self.command, parts[:1], len(parts)
        if request == ("GET", ["clock"], 1):
            self._json({"time_s": windows.clock.now()})
        elif request == ("GET", ["host"], 1):
            self._json({"boot_id": _BOOT_ID.read_text().strip()})
        elif request == ("PUT", ["windows"], 2):
            windows.start(parts[1], _settings(body))
            self._json({})
        elif request == ("POST", ["windows"], 3) and parts[2] == "stop":
            self._json({"targets": windows.stop(parts[1])})
        elif request == ("GET", ["windows"], 3):
            with windows.samples(parts[1], parts[2]) as file:
                self._head(HTTPStatus.OK, "text/csv", os.fstat(file.fileno()).st_size)
                shutil.copyfileobj(file, self.wfile)
        elif request == ("DELETE", ["windows"], 2):
            windows.delete(parts[1])
            self._json({})
        else:
            raise RefusedError(HTTPStatus.NOT_FOUND, "no such request; see docs/meters.md")

    def _json(self, answer: dict[str, object], status: HTTPStatus = HTTPStatus.OK) -> None:
        body = json.dumps(answer).encode()
        self._head(status, "application/json", len(body))
        self.wfile.write(body)

    def _head(self, status: HTTPStatus, content_type: str, length: int) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(length))
        self.end_headers()


def _settings(body: bytes) -> ina_driver.Settings:
    try:
        given = json.loads(body)
        sensors = {target: ina_driver.Shunt(**shunt) for target, shunt in given["sensors"].items()}
        return ina_driver.Settings(given["bus"], sensors)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as why:
        raise InputError(f"the body must be JSON with `bus` and `sensors`: {why}") from why


def serve(bind: str, port: int, folder: Path) -> None:
    windows = Windows(folder.expanduser(), Clock())
    with Service(bind, port, windows, access.read_token()) as service, suppress(KeyboardInterrupt):
        print(f"serving {service.url} with windows in {windows.folder}", flush=True)
        service.serve_forever()


def main() -> None:
    """`cipherwatt meter serve` for the bundle, which has no Typer."""
    parser = argparse.ArgumentParser(description="Serve this host's INA219 and INA226 sensors.")
    parser.add_argument("--bind", default=access.LOOPBACK, help="any but loopback needs a token")
    parser.add_argument("--port", type=int, default=access.PORT)
    parser.add_argument("--folder", type=Path, default=access.FOLDER, help="keeps the windows")
    try:
        serve(**vars(parser.parse_args()))
    except (InputError, OSError) as error:
        print(f"cipherwatt: {error}", file=sys.stderr)
        sys.exit(2)
