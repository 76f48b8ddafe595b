import struct

import pytest

from support import wire

RADIOTAP = struct.pack("<BxHIQ", 0, 16, 1, 0)
WIFI = b"\x08\x01\0\0" + b"\2\0\0\0\0\1" * 3 + b"\0\0\xaa\xaa\3\0\0\0"
WIFI_ACK = b"\xd4\0\0\0\2\0\0\0\0\1"
LORAWAN = b"\x40" + bytes(22)
WPAN_ACK = b"\2\0\7\0\0"
BLE = b"\xd6\xbe\x89\x8e\2\6" + bytes(9)
ZEP = b"EX\2\1\x0b\0\0\1" + bytes(23) + bytes([len(WPAN_ACK)])

SNIFFERS = {  # the link type, the sniffer's header, and the frame
    "PPI": (192, struct.pack("<BBHI", 0, 0, 8, 105), WIFI_ACK),
    "Prism": (119, struct.pack("<II", 0x44, 144).ljust(144, b"\0"), WIFI_ACK),
    "AVS": (163, struct.pack(">II", 0x80211001, 64).ljust(64, b"\0"), WIFI_ACK),
    "LoRaTap": (270, struct.pack(">BxHIBB4xB", 0, 15, 868_100_000, 1, 7, 0x34), LORAWAN),
    "802.15.4 TAP": (283, struct.pack("<BxHHHB3x", 0, 12, 0, 1, 1), WPAN_ACK),
    "Bluetooth LE": (256, bytes(10), BLE),
    "nRF Sniffer": (272, struct.pack("<BHBHBBBBBHI", 0, 25, 3, 1, 2, 10, 1, 37, 60, 0, 0), BLE),
    "ZEP": (1, wire.udp(("192.0.2.1", 17754), ("192.0.2.2", 17754), ZEP + WPAN_ACK)[:-5], WPAN_ACK),
}


@pytest.mark.parametrize("sniffer", SNIFFERS)
def test_a_sniffers_own_header_is_not_counted_as_sent(read, sniffer):
    link, header, frame = SNIFFERS[sniffer]
    capture = read(wire.pcap([header + frame], link=link), udp_flows=True)
    assert (capture.wire_bytes, capture.pseudo_header_bytes) == (len(frame), len(header))
    assert [each.wire_bytes for each in capture.remainder] == [len(frame)]


def test_a_connection_over_wifi_counts_its_frames_without_radiotap(cli, tmp_path):
    sent = [WIFI + frame[12:] for frame in wire.http()]
    (path := tmp_path / "air.pcap").write_bytes(wire.pcap([RADIOTAP + f for f in sent], link=127))
    result = cli("frames", path, "--json").json
    assert result["wire_bytes"] == result["connections"][0]["wire_bytes"] == sum(map(len, sent))
    assert (result["pseudo_header_bytes"], result["warnings"]) == (160, [])
    assert "160 bytes of sniffer headers" in cli("frames", path).out
