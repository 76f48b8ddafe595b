"""The host's end of firmware/apps/tls, on any board."""

import hashlib
import re
import socket
from functools import cache

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.firmware import mbedtls_source
from cipherwatt.lab.net.certificates import HOSTNAME
from cipherwatt.lab.net.tls.parties import GROUPS, TIMEOUT_S, Account, Address, DeviceStep, Tls
from cipherwatt.lab.targets.device import Argument, Device, Fields

APP = "tls"
WITHOUT_NIST_OPTIM = {"WITHOUT_NIST_OPTIM": 1}
"""The defines of an image that reduces modulo the NIST primes as it would modulo any other."""
_CHUNK_BYTES = 480
"""In hex, with its command, this fits the firmware's line."""
_LOW_LEVEL = 0x7F
"""An Mbed TLS error is the sum of a high-level code and a low-level one."""


class TlsNode:
    def __init__(self, device: Device, timeout_s: float = TIMEOUT_S) -> None:
        self.device = device
        joined = self.call("join", round(timeout_s * 1000))
        self.address = socket.inet_ntoa(bytes.fromhex(joined["address"]))

    def offer(self, tls: Tls | None, port: int, path: str, document: bytes) -> Address:
        self.call("role", "server", HOSTNAME)
        if tls:
            self._choose(tls, [tls.group])
            self.upload(tls.server.certificate, "certificate")
            self.upload(tls.server.key, "key")
        self.upload(document, "offer", port, path.encode())
        return Address(self.address, port)

    def aim(self, tls: Tls | None, address: Address, path: str, body: bytes | None = None) -> None:
        self.call("role", "client", HOSTNAME)
        if tls:
            # In TLS 1.2, the list must have the certificate's curve too.
            self._choose(tls, list(dict.fromkeys([tls.group, tls.server.curve or tls.group])))
            self.upload(tls.server.authority, "authority")
        where = socket.inet_aton(address.host), address.port, path.encode()
        self.upload(body or b"", "aim", *where, "GET" if body is None else "POST")

    def serve(self, count: int) -> Account:
        return _numbers(self.call("serve", count))

    def fetch(self, count: int) -> Account:
        return _numbers(self.call("fetch", count))

    def steps(self) -> list[DeviceStep]:
        """Of the last transaction. Ask outside a meter's window: a serial line is slow."""
        frames: list[Fields] = []
        self.device.call("steps", on_event=lambda _, fields: frames.append(fields))
        return [DeviceStep(fields.pop("name"), **_numbers(fields)) for fields in frames]

    def check_response(self, expected: bytes | None) -> None:
        response = self.call("response")
        if not response["status"].startswith("2"):
            raise TrialError(f"the server answered with the HTTP status {response['status']}")
        if expected is not None and response["sha256"] != hashlib.sha256(expected).hexdigest():
            raise TrialError("the response is not the document that was served")

    def upload(self, content: bytes, verb: str, *arguments: Argument) -> None:
        """Send the content, and then the command that uses it."""
        for offset in range(0, max(len(content), 1), _CHUNK_BYTES):
            self.call("upload", offset, content[offset : offset + _CHUNK_BYTES])
        self.call(verb, *arguments)

    def call(self, verb: str, *arguments: Argument) -> Fields:
        """As `Device.call`, with Mbed TLS's errors by name."""
        try:
            return self.device.call(verb, *arguments)
        except TrialError as error:
            named = re.sub(r"Mbed TLS error -0x(\w+)", lambda m: _name(int(m[1], 16)), str(error))
            raise TrialError(named) from None

    def _choose(self, tls: Tls, groups: list[str]) -> None:
        signature = "ECDSA" if tls.server.curve else "RSA"
        self.call("suite", f"TLS-ECDHE-{signature}-WITH-AES-128-GCM-SHA256")
        self.call("groups", *(GROUPS[group] for group in groups))


def _numbers(fields: Fields) -> dict[str, int]:
    return {key: int(value) for key, value in fields.items()}


def _name(code: int) -> str:
    parts = (code & ~_LOW_LEVEL, code & _LOW_LEVEL)
    return " + ".join(_error_names().get(part, f"-0x{part:04X}") for part in parts if part)


@cache
def _error_names() -> dict[int, str]:
    headers = sorted((mbedtls_source() / "include" / "mbedtls").glob("*.h"))
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    return {int(n, 16): name for name, n in re.findall(r"(MBEDTLS_ERR_\w+) +-0x(\w+)", text)}
