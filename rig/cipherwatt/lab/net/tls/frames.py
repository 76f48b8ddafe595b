"""TCP frames from a packet socket, and a pcapng file of them with the times that we choose."""

import socket
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from cipherwatt.base.errors import TrialError

_ALL_PROTOCOLS, _IPV4, _TCP = 0x0003, b"\x08\x00", 6
_ETHERNET_BYTES = 14
_FIN, _SYN, _RESET, _ACK = 0x01, 0x02, 0x04, 0x10
_SOL_PACKET, _PACKET_STATISTICS = 263, 6
_BUFFER_BYTES = 1 << 22
_CLOSING_S = 5.0


@dataclass(frozen=True)
class TappedSegment:
    """Offsets count the bytes of a direction's stream. A SYN ends at 0, and a FIN takes up one."""

    frame: bytes
    from_client: bool
    end: int
    payload_bytes: int
    acknowledges: int | None
    closes: bool


class Tap:
    """Unlike dumpcap it starts and stops at once. It keeps no times, and suits one connection."""

    def __init__(self, packet_socket: socket.socket, interface: str) -> None:
        self._socket = packet_socket
        packet_socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        packet_socket.settimeout(_CLOSING_S)
        packet_socket.bind((interface, _ALL_PROTOCOLS))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._socket.close()

    def connection(self) -> list[TappedSegment]:
        """The next connection, from its SYN until both FINs are acknowledged, or it is reset."""
        segments: list[TappedSegment] = []
        first: dict[bool, int] = {}
        ports = None
        while not _is_over(segments):
            frame = self._next_tcp_frame()
            tcp = _ETHERNET_BYTES + 4 * (frame[_ETHERNET_BYTES] & 0xF)
            source, to, sequence, ack, words, flags = struct.unpack_from("!HHIIBB", frame, tcp)
            ports = ports or ((source, to) if flags & (_SYN | _ACK) == _SYN else None)
            if ports not in ((source, to), (to, source)):
                continue
            client = ports == (source, to)
            first.setdefault(client, sequence + 1)
            (ip_bytes,) = struct.unpack_from("!H", frame, _ETHERNET_BYTES + 2)
            payload = _ETHERNET_BYTES + ip_bytes - tcp - 4 * (words >> 4)
            end = (sequence + payload + bool(flags & (_SYN | _FIN)) - first[client]) % 2**32
            acknowledges = (ack - first[not client]) % 2**32 if flags & _ACK else None
            closes = bool(flags & (_FIN | _RESET))
            segments.append(TappedSegment(frame, client, end, payload, acknowledges, closes))
            if flags & _RESET:
                break
        if struct.unpack("II", self._socket.getsockopt(_SOL_PACKET, _PACKET_STATISTICS, 8))[1]:
            raise TrialError("the capture dropped frames")
        return segments

    def _next_tcp_frame(self) -> bytes:
        while True:
            try:
                frame = self._socket.recv(65536)
            except TimeoutError:
                raise TrialError("the captured connection did not close") from None
            if frame[12:14] == _IPV4 and frame[_ETHERNET_BYTES + 9] == _TCP:
                return frame


def without_repeats(segments: Iterable[TappedSegment]) -> list[TappedSegment]:
    """The segments less retransmissions, which on this link only real timers cause."""
    reached = {True: -1, False: -1}
    kept = []
    for segment in segments:
        is_new = segment.end > reached[segment.from_client]
        if is_new or not (segment.payload_bytes or segment.closes):
            kept.append(segment)
        reached[segment.from_client] = max(reached[segment.from_client], segment.end)
    return kept


def pcapng(frames: Iterable[tuple[float, bytes]], comment: bytes) -> bytes:
    """One section of Ethernet frames, each with its time in seconds, kept to the microsecond."""
    option = struct.pack("<HH", 1, len(comment)) + comment
    blocks = [
        _block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1) + option),
        _block(1, struct.pack("<HHI", 1, 0, 0)),
    ]
    for time_s, frame in frames:
        stamp = divmod(round(time_s * 1e6), 2**32)
        blocks.append(_block(6, struct.pack("<5I", 0, *stamp, len(frame), len(frame)) + frame))
    return b"".join(blocks)


def _is_over(segments: list[TappedSegment]) -> bool:
    closed = {
        fin.from_client
        for fin in segments
        if fin.closes
        and any(s.from_client != fin.from_client and s.acknowledges == fin.end for s in segments)
    }
    return len(closed) == 2


def _block(kind: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 4)
    length = struct.pack("<I", len(body) + 12)
    return struct.pack("<I", kind) + length + body + length
