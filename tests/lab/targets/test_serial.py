import dataclasses
import json
import shlex
import sys
import termios

import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.firmware import build
from cipherwatt.lab.targets.device import frame
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.serial import SerialBoard, Settings
from cipherwatt.studies.across.recording import find_campaign, load_bench
from cipherwatt.studies.budget import design as budget
from support.pty_board import PtyBoard


@pytest.fixture
def board(tmp_path):
    board = PtyBoard(tmp_path)
    yield board
    board.unplug()


def boot(board, **keys):
    return SerialBoard(Settings(**board.keys | keys)).boot("budget")


@pytest.fixture
def device(board):
    with boot(board) as device:
        yield device


def hashed(device):
    device.prepare("sha256", b"abc")
    return device.run(), device.result()


def write_bench(project, keys):
    bench = {
        "targets": {"nuc": {"kind": "serial", **keys}},
        "studies": {"budget": {"targets": ["nuc"]}},
    }
    (project / "rig" / "benches" / "lab.yaml").write_text(json.dumps(bench))


def test_a_flashed_board_answers_as_the_emulator_does_despite_boot_noise(board, device):
    assert board.flash.read_bytes() == device.image.elf.read_bytes()
    with Emulator(board.core).boot("budget") as direct:
        assert hashed(device) == hashed(direct)


def test_reset_restarts_the_firmware(device):
    device.prepare("sha256", b"abc")
    device.reset()
    with pytest.raises(TrialError, match="bad-argument"):
        device.run()


def test_a_pulse_on_rts_restarts_a_board_wired_as_an_esp32_kit(board, monkeypatch):
    board.wire_modem_lines(monkeypatch)
    with boot(board, reset=None, timeout_s=10) as device:
        device.reset()
        assert hashed(device)[1].hex().startswith("ba7816bf")
    assert board.boots == 2


def test_a_reset_command_may_lock_the_line_and_change_its_speed_as_esptool_does(board):
    script = "import serial, subprocess, sys; serial.Serial(sys.argv[1], 460800, exclusive=True)"
    tool = shlex.join([sys.executable, "-c", f"{script}; subprocess.run(sys.argv[2:])", "{device}"])
    with boot(board, reset=f"{tool} {board.keys['reset']}") as device:
        assert termios.tcgetattr(device.link.line)[5] == termios.B115200


def test_what_the_last_life_was_saying_is_skipped_at_boot(board, device):
    stale = frame("ok", "pong=1") + b"@cw ok ticks=12\n"
    board.to_host = lambda data: stale + data if b"ready" in data else data
    device.reset()
    assert device.call("ping", 5) == {"pong": "5"}


def test_a_second_boot_during_start_up_is_not_taken_for_a_crash(board):
    board.reboot_on = b"ping"
    with boot(board) as device:
        assert hashed(device)[1].hex().startswith("ba7816bf")
    assert board.boots == 2


def test_a_reboot_during_a_command_is_noticed(board, device):
    board.reboot_on = b"run"
    with pytest.raises(TrialError, match="rebooted during 'run'"):
        hashed(device)


@pytest.mark.parametrize(("old", "new"), [(b"ticks=", b"ticks=1"), (b"@", b"\xc0"), (b"*", b"")])
def test_a_garbled_reply_is_noticed(board, device, old, new):
    board.to_host = lambda data: data.replace(old, new)
    with pytest.raises(TrialError, match="garbled line"):
        hashed(device)


def test_a_garbled_command_is_refused_by_the_board(board, device):
    board.to_board = lambda data: data.replace(b"616263", b"616264")
    with pytest.raises(TrialError, match="'prepare': garbled"):
        hashed(device)


def test_log_lines_and_carriage_returns_change_nothing(board, device):
    clean = hashed(device)
    board.to_host = lambda data: (b"I (312) wifi: user@host\n" + data).replace(b"\n", b"\r\n")
    assert hashed(device) == clean


def test_a_silent_board_times_out(board, device):
    board.to_host = lambda data: b""
    device.timeout_s = 0.05
    with pytest.raises(TrialError, match=r"did not answer within 0\.05 s"):
        hashed(device)


def test_a_board_at_another_baud_rate_is_explained(board):
    board.to_host = lambda data: bytes(byte ^ 0x80 for byte in data)
    with pytest.raises(TrialError, match="check the baud rate"):
        boot(board, timeout_s=0.2)


def test_an_unplugged_board_is_noticed(board, device):
    board.unplug()
    with pytest.raises(TrialError, match="unplugged"):
        hashed(device)


def test_a_board_that_runs_another_application_is_refused(board):
    image = dataclasses.replace(build("budget", board.core), app="other")
    with pytest.raises(TrialError, match=r"runs 'budget'.*not 'other'"):
        SerialBoard(Settings(**board.keys)).load(image)


def test_a_line_that_is_in_use_is_refused(board, device):
    with pytest.raises(TrialError, match="exclusively lock"):
        boot(board)


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ({"flash": "sh -c 'echo no ST-LINK; exit 3'"}, TrialError, "exited with 3: no ST-LINK"),
        ({"flash": "no-such-flasher {binary}"}, InputError, "cannot run no-such-flasher"),
        ({"device": "/nonexistent/ttyACM0"}, TrialError, "Check the cable"),
        ({"reset": None}, TrialError, "give the target a `reset` command"),
        ({"port": "nucleo"}, InputError, "nucleo-l073rz"),
    ],
)
def test_a_wrong_setting_is_explained(board, keys, error, message):
    with pytest.raises(error, match=message):
        boot(board, **keys)


@pytest.mark.parametrize("keys", [{"flash": ""}, {"reset": "echo 'open"}, {"baud": 0}])
def test_a_bench_file_with_a_bad_value_names_the_key(board, project, keys):
    write_bench(project, board.keys | keys)
    with pytest.raises(InputError, match=f"targets.nuc.{next(iter(keys))}"):
        load_bench("lab")


def test_a_campaign_flashes_again_after_a_reboot_and_loses_no_cell(board, project, monkeypatch):
    monkeypatch.setitem(budget.INPUTS, "smoke", 1)
    write_bench(project, board.keys)
    board.reboot_on = b"prepare aes-gcm"
    run = find_campaign("lab", "budget", "smoke").record()
    assert [trial.cell["operation"] for trial in run.journal() if trial.error] == ["aes-gcm"]
    assert len(list(run.trials())) == 11
