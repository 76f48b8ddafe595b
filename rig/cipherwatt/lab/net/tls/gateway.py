"""Python and OpenSSL on a Linux host, as a device's peer. peer.py is the half that runs there."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.certificates import HOSTNAME
from cipherwatt.lab.net.openssl import SUITES, openssl_conf
from cipherwatt.lab.net.tls.parties import GROUPS, TIMEOUT_S, Account, Address, Tls
from cipherwatt.lab.targets.host import Host

_OPENSSL_NAMES = {"secp192r1": "prime192v1", "secp256r1": "prime256v1"}
# Python can name only one group, and a client must also offer that of the server's certificate.
_OPENSSL_CONF = openssl_conf(Groups=":".join(_OPENSSL_NAMES.get(g, g) for g in GROUPS))


class Gateway:
    def __init__(self, host: Host, timeout_s: float = TIMEOUT_S) -> None:
        self.host = host
        script = Path(__file__).with_name("peer.py").read_bytes()
        host.put({"peer.py": script, "peer.cnf": _OPENSSL_CONF})
        self._process = host.start(
            ["python3", "-I", "peer.py", str(timeout_s)], {"OPENSSL_CONF": "peer.cnf"}
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process:
            self._process.stdin.close()  # Unlike a signal, this crosses a namespace or SSH.

    def versions(self) -> dict[str, str]:
        return self._call("versions")

    def offer(self, tls: Tls | None, port: int, path: str, document: bytes) -> Address:
        self.host.put({"document": document})
        address = Address(self.host.address, port)
        self._call("offer", tls=self._put(tls), **address._asdict(), path=path, file="document")
        return address

    def aim(self, tls: Tls | None, address: Address, path: str, body: bytes | None = None) -> None:
        """The request is the same as a device's."""
        method, length = (
            ("GET", "") if body is None else ("POST", f"Content-Length: {len(body)}\r\n")
        )
        head = f"{method} {path} HTTP/1.0\r\nHost: {HOSTNAME}\r\n{length}\r\n"
        self.host.put({"request": head.encode() + (body or b"")})
        self._call("aim", tls=self._put(tls), **address._asdict(), name=HOSTNAME, file="request")

    def serve(self, count: int) -> Account:
        return self._call("serve", count=count)

    def fetch(self, count: int) -> Account:
        return self._call("fetch", count=count)

    def check_response(self, expected: bytes | None) -> None:
        """`fetch` has checked the status."""
        digest = self._call("response")["sha256"]
        if expected is not None and digest != hashlib.sha256(expected).hexdigest():
            raise TrialError("the response is not the document that was served")

    def _put(self, tls: Tls | None) -> dict[str, str] | None:
        if not tls:
            return None
        self.host.put(tls.server.pem())
        return {
            "identity": tls.server.name,
            "suite": SUITES["ecdsa" if tls.server.curve else "rsa"],
            "group": _OPENSSL_NAMES.get(tls.group, tls.group),
        }

    def _call(self, verb: str, **arguments: object) -> dict[str, Any]:
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin
        assert stdout
        assert stderr
        with suppress(BrokenPipeError):
            stdin.write(json.dumps({"verb": verb, **arguments}).encode() + b"\n")
            stdin.flush()
        if not (line := stdout.readline()):
            said = stderr.read().decode(errors="replace").strip()[-400:]
            raise TrialError(f"the gateway's Python ended during {verb!r}. {said}".strip())
        answer: dict[str, Any] = json.loads(line)
        if "error" in answer:
            raise TrialError(f"the gateway failed {verb!r}: {answer['error']}")
        return answer
