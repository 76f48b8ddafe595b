"""One frame, as much as a capture file or Wireshark's CSV export tells of it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Side = Literal["client", "server"]
Purpose = Literal["handshake", "payload", "close"]

FIN, SYN, RST, ACK = 0x01, 0x02, 0x04, 0x10
CHANGE_CIPHER_SPEC, ALERT, HANDSHAKE, APPLICATION_DATA = 20, 21, 22, 23

MESSAGE_NAMES = {
    1: "ClientHello",
    2: "ServerHello",
    3: "HelloVerifyRequest",
    4: "NewSessionTicket",
    5: "EndOfEarlyData",
    8: "EncryptedExtensions",
    11: "Certificate",
    12: "ServerKeyExchange",
    13: "CertificateRequest",
    14: "ServerHelloDone",
    15: "CertificateVerify",
    16: "ClientKeyExchange",
    20: "Finished",
    22: "CertificateStatus",
    24: "KeyUpdate",
    25: "CompressedCertificate",
}


class Endpoint(NamedTuple):
    address: str
    port: int
    """0 where an export does not tell."""

    def __str__(self) -> str:
        if not self.port:
            return self.address
        return f"[{self.address}]:{self.port}" if ":" in self.address else ":".join(map(str, self))


class Record(NamedTuple):
    """A TLS or DTLS record. Its type is None where encryption hides it."""

    content_type: int | None
    length: int | None
    epoch: int | None = None
    """Which of a DTLS session's keys protect it. Version 1.3 sends only the last two bits."""


class Message(NamedTuple):
    name: str
    size_bytes: int | None


@dataclass(slots=True)
class TlsContent:
    """The records and handshake messages that end in one frame, and what they negotiate."""

    records: Sequence[Record]
    messages: Sequence[Message]
    version: str | None = None
    cipher_suite: str | None = None
    group: str | None = None
    offers_ticket: bool = False
    accepts_psk: bool | None = None


@dataclass(slots=True)
class FrameRecords:
    """The records that end in one frame, with their purposes and messages."""

    sender: Side
    tls: TlsContent
    is_datagram: bool
    purposes: list[Purpose] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)


@dataclass(slots=True)
class Segment:
    """What a TCP segment or a UDP datagram adds to its frame."""

    stream: Hashable
    source: Endpoint
    destination: Endpoint
    is_datagram: bool = False
    flags: int = 0
    data_bytes: int = 0
    """The application's, so 0 for a keep-alive probe."""
    max_segment_bytes: int | None = None
    application: str | None = None
    tls: TlsContent | None = None
    reassembled: bool = False
    """IP split it over several frames."""
    earlier_fragments: Sequence["Frame"] = ()
    acks_unseen_data: bool = False
    out_of_order: bool = False
    retransmitted: bool = False
    duplicate: bool = False


@dataclass(slots=True)
class Frame:
    number: int
    time_ns: int
    wire_bytes: int
    segment: Segment | None = None
    snapped: bool = False
    protocol: str = ""
    """Wireshark's name for it, in lower case."""
    pseudo_header_bytes: int = 0
    """What the sniffer put before the frame. They are not in `wire_bytes`."""


def nanoseconds(seconds: str) -> int:
    """Exact, where a float would lose the nanoseconds of a Unix time."""
    whole, _, fraction = seconds.partition(".")
    return int(whole + fraction[:9].ljust(9, "0"))
