import csv
import gzip
import io

import pytest

from cipherwatt.base.errors import InputError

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
