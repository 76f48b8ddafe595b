import csv
import gzip
import json
import os
import random

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import container, read_capture
from support import wire


@pytest.mark.parametrize("write", [wire.pcap, wire.pcapng])
def test_joined_files_keep_their_sections_and_connections_apart(read, tmp_path, write):
    peers = wire.Peers(tmp_path, "1.2")
    parts = [peers.download(), [], peers.download()[:-3], peers.download()]
    capture = read(b"".join(gzip.compress(write(frames)) for frames in parts))
    assert capture.warnings == []
    assert [(c.section, c.frames, c.tls_version, c.protocol) for c in capture.connections] == [
        (section, len(parts[section]), "TLS 1.2", "TLS") for section in (0, 2, 3)
    ]


def test_a_late_frame_still_joins_its_closed_connection(read):
    first = wire.http()
    others = [frame for port in range(120) for frame in wire.http(client_port=40000 + port)]
    told = []
    data = wire.pcapng([*first[:-1], *others, first[-1]])
    capture = read(data, progress=lambda *counts: told.append(counts))
    assert (capture.connections[0].frames, capture.connections[0].protocol) == (10, "HTTP")
    assert told == [(1024, 1210)]


def test_raw_ip_needs_no_link_header(read):
    frames = [frame[14:] for frame in wire.http(ipv6=True)]
    (c,) = read(wire.pcap(frames, link=101)).connections
    assert (c.client, c.protocol) == ("[2001:db8::1]:50000", "HTTP")
    assert c.wire_bytes == sum(map(len, frames))


@pytest.mark.parametrize("write", [wire.pcap, wire.pcapng])
def test_a_file_cut_mid_frame_keeps_what_is_whole(read, write):
    frames = wire.http()
    capture = read(write(frames)[:-20])
    assert (capture.frames, capture.wire_bytes) == (9, sum(map(len, frames[:9])))
    assert ["cut short or damaged after frame 9" in w for w in capture.warnings] == [True]


def test_gzip_data_cut_short_keeps_what_is_whole(read):
    capture = read(gzip.compress(wire.pcap(wire.http()), compresslevel=0)[:-30])
    assert capture.frames == 9
    assert "cut short" in capture.warnings[0]


def test_a_snapped_capture_keeps_its_totals_and_warns(read, tmp_path):
    frames = wire.Peers(tmp_path, "1.2").download()
    capture = read(wire.pcap(frames, snap=96))
    assert capture.connections[0].wire_bytes == sum(map(len, frames))
    assert ["(from frame 4) snapped" in warning for warning in capture.warnings] == [True]


def test_only_a_segment_above_the_announced_size_is_offload(read):
    merged, jumbo = wire.Tcp(50001, mss=1460), wire.Tcp(50002, mss=8960)
    for tcp in (merged, jumbo):
        tcp.segment("server", data=bytes(4000))
    capture = read(wire.pcap(merged.frames + jumbo.frames))
    assert [c.oversized_frames for c in capture.connections] == [1, 0]
    assert ["offload" in warning for warning in capture.warnings] == [True]


def test_a_mirror_ports_duplicates_are_not_retransmissions(read, tmp_path):
    peers = wire.Peers(tmp_path, "1.2")
    sessions = [peers.download(), peers.download(ipv6=True)]
    capture = read(wire.pcap([f for frames in sessions for f in frames for _ in "12"], step_us=20))
    for c, frames in zip(capture.connections, sessions, strict=True):
        assert (c.duplicate_frames, c.duplicate_bytes) == (len(frames), sum(map(len, frames)))
        assert (c.retransmitted_frames, c.payload_frames, len(c.steps)) == (0, 4, 17)
    assert ["captured twice" in warning for warning in capture.warnings] == [True]


def test_repeated_acks_over_ipv6_are_not_duplicates(read):
    tcp = wire.Tcp(ipv6=True).send("server", b"data")
    for _ in range(3):
        tcp.segment("client")
    capture = read(wire.pcap(tcp.frames, step_us=20))
    assert (capture.connections[0].ack_frames, capture.warnings) == (4, [])


def test_a_reset_device_that_repeats_its_sequence_number_is_reported(read):
    frames = wire.http()
    capture = read(wire.pcap(frames[:7] + frames, step_us=20_000))
    assert ["(from frame 8) opening" in warning for warning in capture.warnings] == [True]


def test_a_missed_syn_is_reported(read):
    assert ["but no SYN" in w for w in read(wire.pcap(wire.http()[1:])).warnings] == [True]


def test_frames_that_the_capture_missed_are_reported(read):
    frames = wire.http()
    del frames[6]
    assert ["capture missed" in w for w in read(wire.pcap(frames)).warnings] == [True]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 8, "binary"),
        (b'{"frames": 3}', "neither pcap"),
        (b"time,current\n0,1\n", "neither pcap"),
        (b"\x1f\x8bnot gzip at all", "gzip"),
        (wire.pcap([]), "no whole frame"),
        (wire.pcap([])[:10], "tshark cannot read"),
        (gzip.compress(wire.pcap([]) + bytes(2**20)) + gzip.compress(bytes(2**20)) * 70, "unpacks"),
        (wire.pcap([bytes(60)]) + wire.pcap([bytes(60)], link=101), "link type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_capture_gets_status_2_and_the_cause(cli, tmp_path, data, cause):
    (path := tmp_path / "x.pcap").write_bytes(data)
    answer = cli("frames", path)
    assert (answer.status, answer.out) == (2, "")
    assert cause in answer.err.partition("x.pcap")[2]


@pytest.mark.parametrize("limit", ["MAX_FRAMES", "MAX_BYTES"])
def test_a_file_past_a_limit_is_refused_before_tshark_runs(read, monkeypatch, limit):
    monkeypatch.setattr(container, limit, 5)
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(InputError, match="editcap -c"):
        read(wire.pcapng(wire.http()))


def test_a_missing_tshark_is_named(read, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(InputError, match="needs tshark"):
        read(wire.pcap(wire.http()))


def test_a_key_log_saved_on_windows_still_opens_the_capture(read, tmp_path):
    peers = wire.Peers(tmp_path, "1.3")
    data = wire.pcap(peers.download())
    (saved := tmp_path / "saved.txt").write_text(peers.keylog.read_text(), "utf-16", newline="\r\n")
    assert read(data, keylog=saved).connections[0].decrypted


def test_a_wrong_key_log_is_reported(recorded, tmp_path):
    (keylog := tmp_path / "keys").write_text(f"CLIENT_RANDOM {'0' * 64} {'0' * 96}\n")
    assert "open no connection" in read_capture(recorded / "https.pcap", keylog).warnings[0]
    keylog.write_text("shopping list\n")
    with pytest.raises(InputError, match="no TLS secret"):
        read_capture(recorded / "https.pcap", keylog)


def test_the_command_lists_connections_and_draws_them(cli, recorded, tmp_path):
    answer = cli("frames", recorded / "https.pcap", "--plot", tmp_path / "timeline.svg")
    assert "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384" in answer.out
    assert "TLS 1.3" in answer.out
    assert "ServerKeyExchange (365 B)" in (tmp_path / "timeline.svg").read_text()


def test_the_command_details_one_connection(cli, recorded):
    answer = cli("frames", recorded / "https.pcap", "--connection", 2)
    assert "NewSessionTicket" in answer.out
    assert "--keylog" in answer.out


def assert_adds_up(result, name):
    parts = result["connections"] + result["remainder"]
    for key in ("frames", "wire_bytes"):
        assert sum(part[key] for part in parts) == result[key], name


def test_every_recorded_frame_is_in_a_connection_or_the_remainder(cli, recorded, tmp_path):
    frames = [f for path in sorted(recorded.iterdir()) for f in wire.frames_of(path.read_bytes())]
    shuffled = random.Random(1).sample(frames, len(frames))
    cut = [frame[: random.Random(i).randrange(len(frame))] for i, frame in enumerate(frames)]
    for name, data in {"whole": frames, "shuffled": shuffled, "cut": cut}.items():
        (path := tmp_path / name).write_bytes(wire.pcap(data))
        result = cli("frames", path, "--json").json
        assert (result["frames"], result["wire_bytes"]) == (len(data), sum(map(len, data)))
        assert_adds_up(result, name)


def test_reported_captures_give_their_right_results(cli, samples):
    for row in csv.DictReader((samples / "reports.csv").read_text().splitlines()):
        if row["command"] == "frames":
            result = cli("frames", samples / "reports" / row["file"], "--json").json
            assert_adds_up(result, row["file"])
            found = result["connections"]
            ours = {"connections": len(found), "file_wire_bytes": result["wire_bytes"]}
            ours |= found[0] if found else {}
            right = dict(item.split("=") for item in row["right_result"].split("; "))
            assert {key: str(ours[key]) for key in right} == right, row["file"]


def test_third_party_captures_give_their_known_answers(cli, samples):
    for name, expected in json.loads((samples / "captures.json").read_text()).items():
        result = cli("frames", samples / "captures" / name, "--json").json
        assert_adds_up(result, name)
        if name == "tcp-radiotap.pcap":  # its known answer counts the radiotap header
            for counts in (expected, *expected["connections"]):
                counts["wire_bytes"] -= 41
        assert [result[key] for key in ("frames", "wire_bytes")] == [
            expected[key] for key in ("frames", "wire_bytes")
        ], name
        assert [expected.get("warns", "?") in w for w in result["warnings"]] == (
            [True] if "warns" in expected else []
        ), name
        wanted = expected.get("connections", [{}] * len(result["connections"]))
        for ours, theirs in zip(result["connections"], wanted, strict=True):
            assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=1e-6), name
