"""What it takes to move bytes over a radio: packets, headers, acknowledgements and time on air."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from cipherwatt.base.catalog import Radio, RadioLink

_TCP_OPEN_AND_CLOSE = (4, 3)
"""Empty segments sent (SYN, ACK, FIN, ACK) and received (SYN-ACK, ACK, FIN)."""
_LORA_PREAMBLE_SYMBOLS = 12.25


@dataclass(frozen=True)
class Air:
    sent_packets: float = 0
    sent_s: float = 0
    received_packets: float = 0
    received_s: float = 0

    def __add__(self, other: "Air") -> "Air":
        return Air(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    def __mul__(self, times: float) -> "Air":
        return Air(*(amount * times for amount in vars(self).values()))

    @property
    def mirrored(self) -> "Air":
        return Air(self.received_packets, self.received_s, self.sent_packets, self.sent_s)


def send(radio: Radio, size_bytes: float, tcp: bool) -> Air:
    """One write. TCP acknowledges every second segment, and the last."""
    if (link := radio.link) is None:
        return Air(1, 8 * size_bytes / radio.throughput_bit_s)
    full, rest = divmod(size_bytes, link.payload_bytes - _inner_header(link, tcp))
    air = _packet(radio, link.payload_bytes - _inner_header(link, tcp), tcp) * full
    if rest:
        air += _packet(radio, rest, tcp)
    acknowledgements = math.ceil(air.sent_packets / 2) if tcp else 0
    return air + _packet(radio, 0, tcp).mirrored * acknowledgements


def exchange(radio: Radio, sent: Iterable[float], received: Iterable[float], tcp: bool) -> Air:
    """A handshake's flights, and the opening and closing of its connection."""
    air = sum((send(radio, size, tcp) for size in sent), Air())
    empty = _packet(radio, 0, tcp)
    for size in received:
        flight = send(radio, size, tcp).mirrored
        air += flight
        if radio.link and radio.link.downlink == "after-uplink":
            # The flight before lets one packet come down. Each other needs an uplink of its own.
            air += empty * (flight.received_packets - 1)
    if tcp:
        air += empty * _TCP_OPEN_AND_CLOSE[0] + empty.mirrored * _TCP_OPEN_AND_CLOSE[1]
    return air


def lora_airtime_s(size_bytes: float, spreading_factor: int, bandwidth_hz: float) -> float:
    """As in Semtech's LoRaMac-node, at coding rate 4/5 with an explicit header and a CRC."""
    symbol_s = float(2**spreading_factor / bandwidth_hz)
    bits_a_symbol = spreading_factor - (2 if symbol_s > 0.016 else 0)
    blocks = math.ceil((8 * size_bytes - 4 * spreading_factor + 28 + 16) / (4 * bits_a_symbol))
    return (_LORA_PREAMBLE_SYMBOLS + 8 + 5 * max(blocks, 0)) * symbol_s


def _inner_header(link: RadioLink, tcp: bool) -> int:
    return (link.tcp_header_bytes or 0) if tcp else link.udp_header_bytes


def _packet(radio: Radio, content_bytes: float, tcp: bool) -> Air:
    if (link := radio.link) is None:
        return Air()
    size = link.header_bytes + _inner_header(link, tcp) + content_bytes
    if link.lora_spreading_factor:
        return Air(1, lora_airtime_s(size, link.lora_spreading_factor, link.lora_bandwidth_hz))
    return Air(1, 8 * size / radio.throughput_bit_s)
