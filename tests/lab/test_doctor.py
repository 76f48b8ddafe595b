import json
import os
import re
import shutil

import pytest

from cipherwatt.lab.doctor import hosts
from cipherwatt.lab.meters import check
from cipherwatt.lab.targets._ethernet import check_link
from cipherwatt.runs.writer import locked
from support.fake_adb import SERIAL, plug_in
from support.ina_chip import Ina219, steady
from support.ssh_boards import ROLES, TARGETS, needs_sshd, write_bench, write_program

METERED = {"gateway": {"targets": list(ROLES), "meters": ["supply"]}}
NAMESPACES = {
    "server": {"kind": "namespace", "core": 0},
    "client": {"kind": "namespace", "core": 0, "peer": "server"},
}


@pytest.fixture
def doctor(cli, project):
    """The messages of each status, as `part check: message` lines."""

    def examine(**bench):
        write_bench(project, **bench)
        answer = cli("doctor", "lab", "--json")
        report = json.loads(answer.out)
        said = dict.fromkeys(("ok", "unknown", "warn", "fail"), "")
        for found in report["checks"]:
            said[found["status"]] += "{part} {check}: {message}\n".format(**found)
        assert (answer.status, report["ok"]) == ((1, False) if said["fail"] else (0, True))
        assert len(report["warnings"]) == said["warn"].count("\n")
        return said

    return examine


@pytest.fixture(autouse=True)
def _any_sample_rate(monkeypatch):
    monkeypatch.setattr(check, "LEAST_RATE_HZ", 0)


def test_this_machine_is_fit_for_the_local_bench(cli, project):
    answer = cli("doctor")
    assert answer.status == 0, answer.out
    assert "the client reaches 198.18.0.1" in answer.out
    assert not (project / "data").exists()


@needs_sshd
def test_a_sound_lab_passes_but_is_told_that_its_meter_host_is_measured(doctor, boards, meter):
    said = doctor(meters={"supply": meter}, studies=METERED)
    assert said["fail"] == ""
    assert "client: ina219" in said["ok"]
    assert "0.5 A at 5 V" in said["ok"]
    assert "targets.server link: 10000 Mbit/s, full duplex" in said["ok"]
    assert "the meter host is client and server" in said["warn"]


@needs_sshd
def test_an_absent_board_fails_and_the_other_is_still_checked(doctor, boards):
    said = doctor(targets=TARGETS | {"client": {"kind": "ssh", "host": "absent-board"}})
    assert said["fail"].startswith("targets.client reachable: no link to absent-board")
    assert "all on server" in said["ok"]
    assert "there will be no joules" in said["warn"]


@needs_sshd
def test_a_board_that_may_not_capture_is_told_how(doctor, boards):
    write_program(boards.home("server") / "bin/dumpcap", "exit 1")
    try:
        assert "join the group wireshark" in doctor()["fail"]
    finally:
        shutil.rmtree(boards.home("server") / "bin")


def test_a_tshark_too_old_to_read_the_captures_fails(doctor, project, monkeypatch):
    write_program(project / "bin/tshark", "echo 'TShark (Wireshark) 3.2.3 (Git v3.2.3)'")
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)
    assert "needs tshark 3.4 or newer" in doctor(targets=NAMESPACES)["fail"]


def test_a_missing_program_is_named_by_its_package(doctor, project, monkeypatch):
    folder = project / "bin"
    folder.mkdir()
    for name in ("unshare", "nsenter", "ip", "tc", "ethtool", "sh", "cat", "grep", "sed", "ss"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    failed = doctor(targets=NAMESPACES)["fail"]
    assert "on this machine, run `sudo apt install tshark`" in failed
    assert "on client, run `sudo apt install openssl siege`" in failed
    studies = {"modern": {"targets": list(ROLES)}, "accel": {"targets": ["pc"]}}
    failed = doctor(targets=NAMESPACES | {"pc": {"kind": "native"}}, studies=studies)["fail"]
    assert (
        "modern tools: on server, run `sudo apt install nginx openssl wireshark-common`" in failed
    )
    assert re.search("accel tools: on this machine, run .* influxdb", failed)


def test_boards_without_a_cable_between_them_fail(doctor):
    apart = dict.fromkeys(ROLES, NAMESPACES["server"])
    assert "the client does not reach" in doctor(targets=apart)["fail"]


@pytest.mark.parametrize(
    ("chips", "message"),
    [
        ({0x40: Ina219(steady(0)), 0x41: Ina219(steady(0.5))}, "a USB cable bypasses it"),
        ({0x40: Ina219(steady(0.5))}, "0x41"),
    ],
)
def test_a_wiring_fault_fails(doctor, meter, message):
    assert message in doctor(targets=NAMESPACES, meters={"supply": meter}, studies=METERED)["fail"]


def test_a_serial_board_needs_its_line_its_port_and_its_flashing_tool(doctor, project):
    def examine(**board):
        studies = {"budget": {"targets": ["nuc"]}}
        return doctor(targets={"nuc": {"kind": "serial", **board}}, studies=studies)["fail"]

    ours, theirs = os.openpty()
    with os.fdopen(ours), os.fdopen(theirs):
        assert examine(device=os.ttyname(theirs), port="nucleo-l073rz", flash="true") == ""
    failed = examine(device=str(project / "tty"), port="nucleo-l073", flash="no-flasher {binary}")
    for message in ("plug the board in", "did you mean 'nucleo-l073rz'", "no no-flasher"):
        assert message in failed


@pytest.mark.parametrize(
    ("serial", "status", "message"), [(SERIAL, "ok", "arm64-v8a"), ("other", "fail", "adb devices")]
)
def test_a_phone_must_answer(doctor, tmp_path, monkeypatch, serial, status, message):
    plug_in(tmp_path / "phone", monkeypatch)
    phone = {"phone": {"kind": "adb", "serial": serial}}
    said = doctor(targets=phone, studies={"aead": {"targets": {"device": "phone"}}})
    assert message in said[status]


def test_a_misspelt_study_fails(doctor):
    said = doctor(targets={"pc": {"kind": "native"}}, studies={"budgte": {"targets": ["pc"]}})
    assert "did you mean 'budget'" in said["fail"]


def test_a_bench_that_is_recording_is_left_alone(cli, project):
    with locked(project / "data/raw/local", "busy"):
        answer = cli("doctor")
    assert (answer.status, answer.out) == (2, "")
    assert "is busy" in answer.err


@pytest.mark.parametrize(
    ("judge", "state", "status"),
    [
        (hosts.governor, {"policy0/scaling_governor": "performance"}, "ok"),
        (hosts.governor, {"0/scaling_governor": "performance", "4/scaling_governor": "x"}, "warn"),
        (hosts.governor, {}, "unknown"),
        (hosts.throttling, {"0/type": "cpufreq-cpu0", "0/cur_state": "2"}, "warn"),
        (hosts.throttling, {"0/type": "cpufreq-cpu0", "0/cur_state": "0"}, "ok"),
        (hosts.throttling, {"0/type": "pwm-fan", "0/cur_state": "2"}, "unknown"),
        (hosts.throttling, {"cpu0/package_throttle_count": "7"}, "warn"),
        (hosts.throttling, {"vcgencmd": "0x50000"}, "warn"),
        (hosts.load, {"/proc/loadavg": "0.08 2.00 2.00 1/99 7"}, "ok"),
        (hosts.load, {"/proc/loadavg": "1.20 0.10 0.00 1/99 7"}, "warn"),
    ],
)
def test_the_kernels_state_is_judged(judge, state, status):
    assert judge(state).status == status


@pytest.mark.parametrize(
    ("ethtool", "statuses"),
    [
        ("Speed: 100Mb/s\nDuplex: Full\ngeneric-receive-offload: off", ["ok"]),
        ("Speed: 100Mb/s\nDuplex: Full\ngeneric-receive-offload: on", ["ok", "warn"]),
        ("Speed: 100Mb/s\nDuplex: Half", ["fail"]),
        ("Speed: 10Mb/s\nDuplex: Full", ["fail"]),
        ("Speed: Unknown!\nDuplex: Unknown! (255)", ["warn"]),
    ],
)
def test_a_link_is_judged(ethtool, statuses):
    assert [finding.status for finding in check_link("eth0", ethtool)] == statuses
