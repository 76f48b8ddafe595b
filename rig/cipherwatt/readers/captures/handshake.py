"""Follows one TLS or DTLS session: its messages, and what each record is for."""

from collections.abc import Sequence
from dataclasses import dataclass

from cipherwatt.readers.captures import hidden_types
from cipherwatt.readers.captures.frame import (
    ALERT,
    APPLICATION_DATA,
    CHANGE_CIPHER_SPEC,
    HANDSHAKE,
    FrameRecords,
    Message,
    Purpose,
    Record,
    Side,
)
from cipherwatt.readers.captures.hidden_types import Hidden

_PURPOSE: dict[int | None, Purpose] = {APPLICATION_DATA: "payload", ALERT: "close"}
_FULL_HANDSHAKE = {"Certificate", "ServerKeyExchange", "ServerHelloDone", "ClientKeyExchange"}


@dataclass
class Negotiated:
    version: str | None = None
    cipher_suite: str | None = None
    group: str | None = None
    resumed: bool | None = None
    decrypted: bool = False
    estimated: bool = False
    """Some records' purposes were judged from their sizes and order."""


def follow(parts: Sequence[FrameRecords]) -> Negotiated:
    """Fills in each part's purposes and messages."""
    session = _negotiated(parts)
    readable = {p.sender for p in parts for m in p.tls.messages if m.name == "Finished"}
    session.decrypted = bool(readable)
    is_tls13 = (session.version or "").endswith("1.3")
    hidden: dict[Side, list[Hidden]] = {"client": [], "server": []}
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
            elif not is_tls13 and part.sender in awaiting_finished:
                awaiting_finished.remove(part.sender)
                _name_finished(part, index)
            elif record.content_type is None and (answered if is_tls13 else part.is_datagram):
                hidden[part.sender].append(Hidden(part, index, order))
    if hidden["client"] or hidden["server"]:
        session.estimated = True
        has_epochs = any(r.epoch is not None for records in hidden.values() for r in records)
        if not is_tls13:
            hidden_types.sort_dtls12(hidden, parts)
        elif has_epochs:
            hidden_types.sort_dtls13(hidden, session.cipher_suite or "", readable)
        else:
            hidden_types.sort_tls13(hidden, session.cipher_suite or "", readable)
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
