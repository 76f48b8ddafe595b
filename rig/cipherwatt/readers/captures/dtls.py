"""DTLS as it stands in a datagram (RFC 6347, 9146 and 9147).

tshark knows version 1.3's records only from 4.4 on, and Connection IDs only if it saw the hellos.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cipherwatt.readers.captures.frame import HANDSHAKE, Record

CLIENT_HELLO, SERVER_HELLO = 1, 2
CONNECTION_ID = 54
"""The extension in which each side names the ID that it wants to receive."""

_WITH_ID = 25
_CLASSIC_TYPES = range(20, 27)
_UNIFIED, _ID_BIT, _SEQUENCE_BIT, _LENGTH_BIT = range(0x20, 0x40), 0x10, 0x08, 0x04
_LEAST_CIPHERTEXT_BYTES = 9


class Parsed(NamedTuple):
    record: Record
    body: bytes
    connection_id: bytes
    sized: bool
    """Whether it states its length. Version 1.3's last record need not."""


class Fragment(NamedTuple):
    """All or part of a handshake message that is sent in the clear."""

    kind: int
    message_bytes: int
    sequence: int
    offset: int
    fragment_bytes: int
    body: bytes


class Hello(NamedTuple):
    version: bytes
    random: bytes
    suites: bytes
    extensions: dict[int, bytes]


class _Cursor:
    """Past the end of the data, as in a snapped frame, it reads nothing and zeros."""

    def __init__(self, data: bytes) -> None:
        self._data, self.position = data, 0

    def __bool__(self) -> bool:
        return self.position < len(self._data)

    def take(self, count: int) -> bytes:
        self.position += count
        return self._data[self.position - count : self.position]

    def number(self, count: int) -> int:
        return int.from_bytes(self.take(count))

    def vector(self, length_bytes: int) -> bytes:
        return self.take(self.number(length_bytes))


def id_start(datagram: bytes) -> int | None:
    """Where the first record's Connection ID starts, if it has one. No header tells its length."""
    first = int.from_bytes(datagram[:1])
    if first in _UNIFIED and first & _ID_BIT:
        return 1
    return 11 if first == _WITH_ID else None


def records(datagram: bytes, size: int, id_bytes: int) -> list[Parsed]:
    """The records that fill exactly `size` bytes, or none. A snapped `datagram` is shorter."""
    cursor, found = _Cursor(datagram), []
    while cursor:
        first = cursor.number(1)
        if first in _UNIFIED:
            connection_id = cursor.take(id_bytes if first & _ID_BIT else 0)
            cursor.take(2 if first & _SEQUENCE_BIT else 1)
            sized = bool(first & _LENGTH_BIT)
            record = Record(None, cursor.number(2) if sized else size - cursor.position, first & 3)
        elif first in _CLASSIC_TYPES and cursor.take(2)[:1] == b"\xfe":
            epoch, _ = cursor.number(2), cursor.take(6)
            connection_id, sized = cursor.take(id_bytes if first == _WITH_ID else 0), True
            record = Record(None if first == _WITH_ID else first, cursor.number(2), epoch)
        else:
            return []
        length = record.length or 0
        if record.content_type is None and length < _LEAST_CIPHERTEXT_BYTES:
            return []
        found.append(Parsed(record, cursor.take(length), connection_id, sized))
    return found if len(datagram) <= cursor.position <= size else []


def fragments(parsed: Sequence[Parsed]) -> Iterator[Fragment]:
    for record, body, _, _ in parsed:
        cursor = _Cursor(body if (record.content_type, record.epoch) == (HANDSHAKE, 0) else b"")
        while cursor:
            kind, whole, sequence, offset, size = map(cursor.number, (1, 3, 2, 3, 3))
            yield Fragment(kind, whole, sequence, offset, size, cursor.take(size))


def hello(fragment: Fragment) -> Hello | None:
    """As much of a hello as its first fragment holds."""
    if fragment.kind not in (CLIENT_HELLO, SERVER_HELLO) or fragment.offset:
        return None
    cursor = _Cursor(fragment.body)
    version, random, _session = cursor.take(2), cursor.take(32), cursor.vector(1)
    if fragment.kind == CLIENT_HELLO:
        _cookie, suites, _compressions = cursor.vector(1), cursor.vector(2), cursor.vector(1)
    else:
        suites, _compression = cursor.take(2), cursor.take(1)
    cursor, extensions = _Cursor(cursor.vector(2)), {}
    while cursor:
        kind = cursor.number(2)
        extensions[kind] = cursor.vector(2)
    return Hello(version, random, suites, extensions)
