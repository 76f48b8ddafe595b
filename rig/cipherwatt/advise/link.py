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


def send(radio: Radio, size_bytes: float, tcp: bool, uplink: bool = True) -> Air:
    """One write, by the device or to it. TCP acknowledges every second segment, and the last."""
    if (link := radio.link) is None:
        return _one(8 * size_bytes / radio.throughput_bit_s, uplink)
    room_bytes = link.payload_bytes - _inner_header(link, tcp)
    full, rest = divmod(size_bytes, room_bytes)
    air = _packet(radio, room_bytes, tcp, uplink) * full
    if rest:
        air += _packet(radio, rest, tcp, uplink)
    acknowledgements = math.ceil((full + bool(rest)) / 2) if tcp else 0
    return air + _packet(radio, 0, tcp, not uplink) * acknowledgements


def exchange(radio: Radio, sent: Iterable[float], received: Iterable[float], tcp: bool) -> Air:
    """A handshake's flights, and the opening and closing of its connection."""
    air = sum((send(radio, size, tcp) for size in sent), Air())
    empty_up, empty_down = (_packet(radio, 0, tcp, uplink) for uplink in (True, False))
    for size in received:
        flight = send(radio, size, tcp, uplink=False)
        air += flight
        if radio.link and radio.link.downlink == "after-uplink":
            # The flight before lets one packet come down. Each other needs an uplink of its own.
            air += empty_up * (flight.received_packets - 1)
    if tcp:
        air += empty_up * _TCP_OPEN_AND_CLOSE[0] + empty_down * _TCP_OPEN_AND_CLOSE[1]
    return air


def lora_airtime_s(
    size_bytes: float, spreading_factor: int, bandwidth_hz: float, uplink: bool = True
) -> float:
    """As in Semtech's LoRaMac-node, at coding rate 4/5 with an explicit header."""
    crc_bits = 16 if uplink else 0
    symbol_s = float(2**spreading_factor / bandwidth_hz)
    bits_a_symbol = spreading_factor - (2 if symbol_s > 0.016 else 0)
    blocks = math.ceil(
        (8 * size_bytes - 4 * spreading_factor + 28 + crc_bits) / (4 * bits_a_symbol)
    )
    return (_LORA_PREAMBLE_SYMBOLS + 8 + 5 * max(blocks, 0)) * symbol_s


def _inner_header(link: RadioLink, tcp: bool) -> int:
    return (link.tcp_header_bytes or 0) if tcp else link.udp_header_bytes


def _packet(radio: Radio, content_bytes: float, tcp: bool, uplink: bool) -> Air:
    if (link := radio.link) is None:
        return Air()
    size = link.header_bytes + _inner_header(link, tcp) + content_bytes
    if link.lora_spreading_factor:
        rate = link.lora_spreading_factor, link.lora_bandwidth_hz
        return _one(lora_airtime_s(size, *rate, uplink), uplink)
    return _one(8 * size / radio.throughput_bit_s, uplink)


def _one(airtime_s: float, uplink: bool) -> Air:
    return Air(1, airtime_s) if uplink else Air(received_packets=1, received_s=airtime_s)
