"""What devices and gateways have in common as the two ends of a connection."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import NamedTuple, Protocol

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.identities import Identity

GROUPS = {
    "secp192k1": 18,
    "secp192r1": 19,
    "secp224k1": 20,
    "secp224r1": 21,
    "secp256k1": 22,
    "secp256r1": 23,
    "secp384r1": 24,
    "secp521r1": 25,
    "brainpoolP256r1": 26,
}
"""IANA's numbers."""
TIMEOUT_S = 120.0
"""For one wait. It must outlast a peer's slowest step, also when that peer is emulated."""
_LAST_WORDS_S = 2.0

Account = Mapping[str, float]
"""One side's account of a series of transactions. A device gives `ticks`, `stack_bytes` and
`heap_bytes`, and a gateway `wall_s` and `cpu_s`."""


class Address(NamedTuple):
    host: str
    port: int


@dataclass(frozen=True)
class Tls:
    """TLS 1.2 with ECDHE and AES-128-GCM. A server takes no other suite and no other group."""

    server: Identity
    group: str = "secp256r1"


@dataclass(frozen=True)
class DeviceStep:
    """One message that a device wrote or read, or the opening or closing of the connection."""

    name: str
    ticks: int
    """Spent computing."""
    network_ticks: int
    """Spent in the network's driver and stack, or waiting for the peer. Few in an emulator."""
    sent_bytes: int
    received_bytes: int

    def row(self) -> dict[str, str | float]:
        """For a trial's rows."""
        return {
            "message": self.name,
            "cycles": self.ticks,
            "network_cycles": self.network_ticks,
            "sent_bytes": self.sent_bytes,
            "received_bytes": self.received_bytes,
        }


class Party(Protocol):
    """One end of HTTPS, or without `tls` of HTTP. Each transaction has its own connection."""

    def offer(self, tls: Tls | None, port: int, path: str, document: bytes) -> Address:
        """Become a server, and listen."""

    def serve(self, count: int) -> Account: ...

    def aim(self, tls: Tls | None, address: Address, path: str, body: bytes | None = None) -> None:
        """Become a client that GETs, or POSTs if there is a body."""

    def fetch(self, count: int) -> Account: ...

    def check_response(self, expected: bytes | None) -> None:
        """Fail unless the last response was a success, with the `expected` body if one is given."""


def exchange(client: Party, server: Party, count: int = 1) -> tuple[Account, Account]:
    """Run both ends at once. If the client fails, the error has what the server says too."""
    served: Future[Account] = Future()

    def serve() -> None:
        try:
            served.set_result(server.serve(count))
        except BaseException as error:
            served.set_exception(error)

    # A daemon, because a server whose client never came waits for its whole timeout.
    Thread(target=serve, daemon=True).start()
    try:
        fetched = client.fetch(count)
    except TrialError as error:
        try:
            cause = served.exception(_LAST_WORDS_S)
        except TimeoutError:
            cause = None
        raise TrialError(f"client: {error}" + (f"; server: {cause}" if cause else "")) from None
    try:
        return fetched, served.result()
    except TrialError as error:
        raise TrialError(f"server: {error}") from None
