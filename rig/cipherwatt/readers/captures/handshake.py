"""Follows one TLS or DTLS session: its messages, and what each record is for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from cipherwatt.readers.captures.frame import (
    ALERT,
    APPLICATION_DATA,
    CHANGE_CIPHER_SPEC,
    HANDSHAKE,
    Message,
    Record,
    TlsContent,
)

Side = Literal["client", "server"]
Purpose = Literal["handshake", "payload", "close"]

_PURPOSE: dict[int | None, Purpose] = {APPLICATION_DATA: "payload", ALERT: "close"}
_FULL_HANDSHAKE = {"Certificate", "ServerKeyExchange", "ServerHelloDone", "ClientKeyExchange"}
_CLIENT_FLIGHT_RECORDS = 4  # EndOfEarlyData or Certificate (in two), CertificateVerify, Finished
_TICKET_BYTES = range(50, 2048)


@dataclass(slots=True)
class FrameRecords:
    """The records that end in one frame, with their purposes and messages."""

    sender: Side
    tls: TlsContent
    purposes: list[Purpose] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)


@dataclass
class Negotiated:
    version: str | None = None
    cipher_suite: str | None = None
    group: str | None = None
    resumed: bool | None = None
    decrypted: bool = False
    estimated: bool = False
    """Some records' purposes were judged from their sizes and order."""


@dataclass(slots=True)
class _Hidden:
    part: FrameRecords
    index: int
    order: int

    @property
    def length(self) -> int | None:
        return self.part.tls.records[self.index].length

    def label(self, purpose: Purpose, name: str) -> None:
        self.part.purposes[self.index] = purpose
        self.part.messages.append(Message(name, self.length))


def follow(parts: Sequence[FrameRecords]) -> Negotiated:
    """Fills in each part's purposes and messages."""
    session = _negotiated(parts)
    readable = {p.sender for p in parts for m in p.tls.messages if m.name == "Finished"}
    session.decrypted = bool(readable)
    is_tls13 = (session.version or "").endswith("1.3")
    hidden: dict[Side, list[_Hidden]] = {"client": [], "server": []}
    awaiting_finished: set[Side] = set()
    answered = False
    for order, part in enumerate(parts):
        answered |= part.tls.version is not None
        part.messages = list(part.tls.messages)
        for index, record in enumerate(part.tls.records):
            part.purposes.append(_purpose(record))
            if record.content_type == CHANGE_CIPHER_SPEC:
                part.messages.insert(_place_of_change(part, index), Message("ChangeCipherSpec", 1))
                awaiting_finished.add(part.sender)
            elif is_tls13 and record.content_type is None and answered:
                hidden[part.sender].append(_Hidden(part, index, order))
            elif not is_tls13 and part.sender in awaiting_finished:
                awaiting_finished.remove(part.sender)
                _name_finished(part, index)
    if hidden["client"] or hidden["server"]:
        session.estimated = True
        _estimate(hidden["client"], hidden["server"], session.cipher_suite or "", readable)
    return session


def _purpose(record: Record) -> Purpose:
    if record.content_type is None:
        return "payload"
    return _PURPOSE.get(record.content_type, "handshake")


def _negotiated(parts: Sequence[FrameRecords]) -> Negotiated:
    hello = next((part.tls for part in parts if part.tls.version), None)
    if hello is None:
        return Negotiated()
    group = next((part.tls.group for part in parts if part.tls.group), None)
    session = Negotiated(hello.version, hello.cipher_suite, group)
    if (hello.version or "").endswith("1.3"):
        if hello.accepts_psk is not None:
            session.resumed = hello.accepts_psk and any(part.tls.offers_ticket for part in parts)
        return session
    for part in parts:
        if any(message.name in _FULL_HANDSHAKE for message in part.tls.messages):
            session.resumed = False
            break
        if any(record.content_type == CHANGE_CIPHER_SPEC for record in part.tls.records):
            # Only in an abbreviated handshake does the server switch keys first.
            session.resumed = part.sender == "server"
            break
    return session


def _place_of_change(part: FrameRecords, record_index: int) -> int:
    """ChangeCipherSpec comes before the first message that is sent encrypted."""
    if record_index == 0:
        return 0
    names = [message.name for message in part.messages]
    encrypted = (i for i, name in enumerate(names) if name in ("Finished", "EncryptedExtensions"))
    return next(encrypted, len(names))


def _name_finished(part: FrameRecords, index: int) -> None:
    """Up to version 1.2, the record after ChangeCipherSpec is Finished, readable or not."""
    record = part.tls.records[index]
    if record.content_type in (HANDSHAKE, None):
        part.purposes[index] = "handshake"
        if all(message.name != "Finished" for message in part.messages):
            part.messages.append(Message("Finished", record.length))


def _estimate(
    client: list[_Hidden], server: list[_Hidden], suite: str, readable: set[Side]
) -> None:
    """TLS 1.3 encrypts the record type, but Finished and alerts have sizes that the suite fixes."""
    overhead = 1 + (8 if "CCM_8" in suite else 16)
    finished_length = 4 + (48 if suite.endswith("SHA384") else 32) + overhead
    for records in (client, server):
        if records and records[-1].length == 2 + overhead:
            last = records.pop()
            last.part.purposes[last.index] = "close"
    if "server" not in readable:
        flight = [r for r in server if not client or r.order < client[0].order]
        server = server[_label_flight(flight, finished_length, len(flight)) :]
    if "client" not in readable:
        client = client[_label_flight(client[:_CLIENT_FLIGHT_RECORDS], finished_length, 1) :]
    for ticket in _tickets(server, client):
        ticket.label("handshake", "NewSessionTicket")


def _label_flight(records: list[_Hidden], finished_length: int, otherwise: int) -> int:
    """Labels the records up to Finished, or `otherwise` many if none has its size."""
    ends = (i + 1 for i, record in enumerate(records) if record.length == finished_length)
    flight = records[: next(ends, otherwise)]
    for record in flight:
        is_finished = record is flight[-1] and record.length in (finished_length, None)
        record.label("handshake", "Finished" if is_finished else "EncryptedHandshake")
    return len(flight)


def _tickets(server: list[_Hidden], client: list[_Hidden]) -> list[_Hidden]:
    """As soon as the handshake ends, a server sends one ticket, or two of one size in a row."""
    if len(server) > 1 and (server[0].length or 0) in _TICKET_BYTES:
        first, second = server[:2]
        asked = [r for r in client if r.order < second.order]
        two_answers = len(asked) > 1 and asked[-1].order > first.order > asked[0].order
        if first.length == second.length and not two_answers:
            return [first, second]
    return [r for r in server[:1] if client and r.order < client[0].order]
