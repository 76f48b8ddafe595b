"""The real tshark, behind a script that makes it behave as it does on other systems."""

import os
import shutil

import pytest

from cipherwatt.readers.captures import read_capture
from support import wire

REAL = shutil.which("tshark")

# 3.4.10 takes a column's `:U` for `:R`, and so prints Handshake for 22.
OLD = """
[[ $1 == --version ]] && exec echo 'TShark (Wireshark) {version} (Git v{version})'
set -- "${{@//:0:U/:0:R}}"
"""
# AppArmor also checks the files that a program inherits.
CONFINED = """
if [[ "$* $(readlink /proc/$$/fd/*)" == *{folder}* ]]; then
  echo "tshark: You don't have permission to read the file." >&2; exit 2
fi
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(behaviour):
        (program := tmp_path / "tshark").write_text(
            f'#!/usr/bin/env bash{behaviour}exec {REAL} "$@"'
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


@pytest.mark.parametrize("name", ["https.pcap", "dtls13-cid.pcap"])
def test_ubuntu_2204s_tshark_gives_the_same_result(install, recorded, name):
    expected = read_capture(recorded / name)
    install(OLD.format(version="3.6.2"))
    assert read_capture(recorded / name) == expected


def test_an_old_tshark_is_not_trusted_with_segments_out_of_order(install, read):
    frames = wire.http()
    frames[4], frames[5] = frames[5], frames[4]
    install(OLD.format(version="3.6.2"))
    (warning,) = read(wire.pcap(frames, step_us=20)).warnings
    assert "(from frame 6) out of order" in warning


def test_an_older_tshark_is_refused_with_the_version_needed(install, cli, recorded):
    install(OLD.format(version="3.2.3"))
    answer = cli("frames", recorded / "https.pcap")
    assert answer.status == 2
    assert "needs tshark 3.4 or newer" in answer.err
    assert "is 3.2" in answer.err


def test_a_tshark_kept_out_of_the_users_folders_still_reads_the_capture(install, recorded):
    install(CONFINED.format(folder=recorded))
    assert len(read_capture(recorded / "https.pcap").connections) == 2
