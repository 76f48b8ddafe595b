import csv
import gzip
import io

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Unconnected

CLIENT, SERVER = "192.0.2.1", "192.0.2.2"
TITLES = ["No.", "Time", "Source", "Destination", "Protocol", "Length", "Info"]
PACKETS = [
    (CLIENT, "TCP", 58, "50000  >  8883 [SYN] Seq=0 Win=5760 Len=0 MSS=1436"),
    (SERVER, "TCP", 58, "8883  >  50000 [SYN, ACK] Seq=0 Ack=1 Win=900 Len=0 MSS=1460"),
    (CLIENT, "TLSv1.2", 200, "Client Hello (SNI=device.test)"),
    (SERVER, "TCP", 1490, "8883  >  50000 [ACK] Seq=1 Ack=147 Win=900 Len=1436 [TCP PDU]"),
    (SERVER, "TLSv1.2", 300, "Server Hello, Certificate, Server Hello Done"),
    (
        CLIENT,
        "TLSv1.2",
        180,
        "Client Key Exchange, Change Cipher Spec, Encrypted Handshake Message",
    ),
    (SERVER, "TLSv1.2", 105, "Change Cipher Spec, Encrypted Handshake Message"),
    (CLIENT, "TLSv1.2", 100, "Application Data"),
    (CLIENT, "TCP", 100, "[TCP Retransmission] 50000  >  8883 [PSH, ACK] Seq=273 Ack=9 Len=46"),
    (SERVER, "TLSv1.2", 90, "Application Data"),
    (CLIENT, "DNS", 70, "Standard query 0x0001 A device.test"),
    (CLIENT, "TCP", 54, "50000 → secure-mqtt(8883) [FIN, ACK] Seq=319 Ack=9 Win=5760 Len=0"),
]


def export(packets=PACKETS, time=lambda s: f"{s:.6f}", order=list, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"quoting": csv.QUOTE_ALL, **dialect})
    writer.writerow(order(TITLES))
    for i, (source, *rest) in enumerate(packets):
        destination = SERVER if source == CLIENT else CLIENT
        writer.writerow(order([i + 1, time(i / 4), source, destination, *rest]))
    return text.getvalue()


def test_an_export_gives_totals_and_connections(read):
    capture = read(export().encode())
    (c,) = capture.connections
    assert (capture.frames, capture.wire_bytes, capture.warnings) == (12, 2805, [])
    assert (c.client, c.server_port, c.frames) == ("192.0.2.1:50000", 8883, 11)
    assert (c.tls_version, c.cipher_suite, c.resumed) == ("TLS 1.2", None, False)
    assert (c.handshake_bytes, c.payload_bytes, c.retransmitted_bytes) == (2391, 190, 100)
    assert (c.client_hello_to_server_hello_s, c.handshake_s, c.payload_s) == (0.5, 1.75, 0.5)


def across_midnight(seconds):
    return f"23:59:{59 + seconds:09.6f}" if seconds < 1 else f"00:00:{seconds - 1:09.6f}"


SPELLINGS = {
    "utf-16": export().encode("utf-16"),
    "gzip": gzip.compress(export().encode()),
    "semicolons": export(time=lambda s: f"{s}".replace(".", ","), delimiter=";").encode(),
    "tabs": export(delimiter="\t", quoting=csv.QUOTE_MINIMAL).encode(),
    "columns reversed": export(order=reversed).encode(),
    "title and empty rows": ("Bench 3\n\n" + export().replace("\r\n", "\n,,,\n")).encode(),
    "units and a total": (export().replace("\r\n", "\n,s,,,,B,\n", 1) + "Total,,,,,2805,").encode(),
    "pasted in Markdown": f"```\n{export()}```\n".encode(),
    "time of day": export(time=across_midnight).encode(),
    "date": export(time=lambda s: f"2024-03-01 12:00:{s:09.6f}").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_result(read, spelling):
    assert read(SPELLINGS[spelling]) == read(export().encode())


def test_a_last_line_cut_short_is_left_out(read):
    capture = read(export().encode()[:-30])
    assert capture.frames == 11
    assert "line 13, the last, is cut short" in capture.warnings[0]


def test_a_bad_number_is_refused_with_its_line(read):
    with pytest.raises(InputError, match="line 4: 'big' is not a whole number"):
        read(export().replace('"200"', '"big"').encode())


def test_rows_that_fit_two_open_connections_are_reported(read):
    second = (CLIENT, "TCP", 58, "50001  >  8883 [SYN] Seq=0 Win=5760 Len=0")
    capture = read(export([second, *PACKETS]).encode())
    assert "name no ports" in capture.warnings[0]


def test_a_reused_port_starts_a_new_connection(read):
    assert [c.frames for c in read(export(PACKETS * 2).encode()).connections] == [11, 11]


def test_an_export_that_starts_mid_connection_is_one_connection(read):
    (c,) = read(export(PACKETS[7:]).encode()).connections
    assert (c.client_port, c.client_frames, c.server_frames) == (50000, 3, 1)


def test_time_that_steps_back_is_reported(read):
    assert "steps back at line 6" in read(export(time=lambda s: s % 1).encode()).warnings[0]


def test_a_tcp_row_without_ports_joins_its_connection(read):
    packets = [*PACKETS[:3], (SERVER, "TCP", 1490, "[TCP segment of a reassembled PDU]")]
    assert read(export(packets + PACKETS[4:]).encode()) == read(export().encode())


def test_an_echoed_row_is_a_duplicate_but_a_repeated_ack_is_not(read):
    ack = (SERVER, "TCP", 54, "[TCP Dup ACK 7#1] 8883  >  50000 [ACK] Seq=9 Ack=273 Len=0")
    packets = [*PACKETS[:7], ack, ack, *PACKETS[7:]]
    (c,) = read(export(packets, time=lambda s: f"{s / 1e4:.6f}").encode()).connections
    assert (c.ack_frames, c.duplicate_frames, c.retransmitted_frames) == (2, 1, 0)


def test_a_syn_is_known_by_its_info_under_any_protocol(read):
    for protocol in ("MQTT", "TLSv1.2", "see notes"):
        packets = [(CLIENT, protocol, *PACKETS[0][2:]), *PACKETS[1:]]
        assert read(export(packets).encode()).connections == read(export().encode()).connections


@pytest.mark.parametrize(
    ("row", "protocol", "said"),
    [(0, "TCP", "other text in Info"), (0, "?", "but no SYN"), (11, "TCP", "other text in Info")],
)
def test_a_row_that_was_typed_over_is_reported_and_makes_no_connection(read, row, protocol, said):
    packets = list(PACKETS)
    packets[row] = (CLIENT, protocol, 58, "see notes")
    capture = read(export(packets).encode())
    assert [c.frames for c in capture.connections] == [10]
    assert {each.protocol for each in capture.remainder} == {"dns", protocol.lower()}
    assert said in capture.warnings[0]


def test_keep_alive_probes_are_not_payload(read):
    probe = (CLIENT, "TCP", 55, "[TCP Keep-Alive] 50000  >  8883 [ACK] Seq=318 Ack=9 Len=1")
    (c,) = read(export([*PACKETS[:10], probe, *PACKETS[10:]]).encode()).connections
    assert (c.payload_bytes, c.ack_bytes) == (190, 55)


def test_udp_flows_stay_apart_from_tcp_between_the_same_hosts(read):
    coap = [
        (CLIENT, "CoAP", 53, "CON, MID:7, POST, /t"),
        (SERVER, "CoAP", 46, "ACK, MID:7, Empty Message"),
    ]
    capture = read(export([*PACKETS[:3], *coap, *PACKETS[3:]]).encode(), udp_flows=True)
    tls, flow = capture.connections
    assert (tls.frames, flow.protocol, flow.payload_bytes, flow.ack_bytes) == (11, "CoAP", 53, 46)
    assert (capture.remainder, capture.warnings) == ([Unconnected("dns", 1, 70)], [])


def test_dtls_that_wireshark_did_not_read_joins_its_session_with_a_warning(read):
    packets = [
        (CLIENT, "DTLSv1.2", 168, "Client Hello"),
        (SERVER, "DTLSv1.2", 153, "Server Hello"),
        (SERVER, "UDP", 78, "11111  >  40001 Len=36"),
        (CLIENT, "UDP", 108, "40001  >  11111 Len=66"),
    ]
    capture = read(export(packets).encode())
    assert [(c.frames, c.client_frames) for c in capture.connections] == [(4, 2)]
    assert ["(from frame 3) of DTLS" in warning for warning in capture.warnings] == [True]


def test_an_export_of_a_radio_says_that_it_counts_the_sniffers_header(read):
    capture = read(export([*PACKETS, (SERVER, "802.11", 70, "Acknowledgement")]).encode())
    assert ["radiotap" in warning for warning in capture.warnings] == [True]
