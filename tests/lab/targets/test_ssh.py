import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets import _ssh_link, ssh
from cipherwatt.lab.targets.host import Host, finish, read_until, run
from cipherwatt.studies.across.recording import load_bench
from support.ssh_boards import TARGETS, needs_sshd, wait_until, write_bench

pytestmark = needs_sshd
STUBBORN = ["sh", "-c", "trap '' TERM HUP PIPE; sleep 300 & echo up; sleep 300"]


@pytest.fixture
def rig(project, boards):
    def make(**server):
        write_bench(project, targets=TARGETS | {"server": TARGETS["server"] | server})
        return Rig(load_bench("lab"), "gateway")

    return make


@pytest.fixture
def host(rig):
    with rig() as connected:
        yield connected.target("server", Host)


def start_stubborn(host):
    process = host.start(STUBBORN)
    read_until(process, process.stdout, b"up", "sh")
    return process


def test_the_board_tells_its_address_and_interface(host):
    assert (host.address, host.interface, host.cores) == ("198.18.0.1", "eth0", 1)


def test_words_and_variables_arrive_as_they_are(host):
    word = "-a 'b' \"c\" $(id) `id` ; * \\ é\n!"
    assert run(host, "printf", "%s|", word, "") == f"{word}||"
    assert run(host, "printenv", "X", env={"X": word}) == f"{word}\n"


def test_a_silent_command_prints_nothing_however_soon_it_ends(host):
    assert {run(host, "true") for _ in range(20)} == {""}


def test_a_failure_keeps_its_status_and_its_words(host):
    with pytest.raises(TrialError, match=r"exited with 3: no$"):
        run(host, "sh", "-c", "echo no >&2; exit 3")
    with pytest.raises(TrialError, match=r"absent.*No such file"):
        host.get("absent")


def test_files_cross_unchanged_and_are_overwritten_in_place(host):
    name, content = "-a b/$(c)", bytes(range(256)) * 1000
    host.put({name: content, "log": b"old"})
    run(host, "ln", "log", "same")
    host.put({"log": b""})
    assert (host.get(name), host.get("same")) == (content, b"")


def test_all_commands_share_one_connection(host):
    assert len({run(host, "printenv", "SSH_CONNECTION") for _ in range(3)}) == 1


def test_the_clock_offset_follows_a_drift(host, monkeypatch):
    for behind_s in (100, 200):
        slow = SimpleNamespace(time=lambda s=behind_s: time.time() - s, monotonic=time.monotonic)
        monkeypatch.setattr(_ssh_link, "time", slow)
        assert host.clock_offset_s == pytest.approx(behind_s, abs=0.5)


def test_nothing_outlives_the_connection(rig, boards):
    with rig() as connected:
        start_stubborn(connected.target("server"))
        assert "sleep" in boards.leftovers()
    wait_until(lambda: not boards.leftovers())


def test_nothing_outlives_a_killed_recorder(rig, boards):
    rig()
    script = (
        "from cipherwatt.rig import Rig; from cipherwatt.bench import load_bench\n"
        "with Rig(load_bench('lab'), 'gateway') as rig:\n"
        f"    rig.target('server').start({STUBBORN}).wait()"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as recorder:
        wait_until(lambda: boards.leftovers().count("sleep") == 2)
        recorder.kill()
    wait_until(lambda: not boards.leftovers())


def test_a_dropped_link_ends_the_work_on_both_boards_and_the_wait_is_bounded(
    rig, boards, monkeypatch
):
    with rig() as connected:
        processes = [start_stubborn(connected.target(role)) for role in ("client", "server")]
        boards.cable("down")
        for process in processes:
            with pytest.raises(TrialError, match="no link to server-board"):
                finish(process, "sh", timeout_s=60)
    wait_until(lambda: not boards.leftovers())
    monkeypatch.setattr(ssh, "COMEBACK_S", 0)
    with rig() as again, pytest.raises(InputError, match="did not come back"):
        again.target("server")


def test_connecting_clears_what_a_power_cut_left_but_not_a_live_connection(rig, host):
    stale = Path(host.workdir).with_name("cipherwatt-ssh-stale")
    stale.mkdir()
    os.mkfifo(stale / ".lifeline")
    with rig() as second:
        folders = {host.workdir.name, second.target("server").workdir.name}
        assert set(run(host, "ls", "..").split()) == folders


def test_a_login_shell_that_talks_is_explained(rig, boards):
    startup = boards.home("server") / ".bashrc"
    startup.write_text("echo Welcome")
    try:
        with rig() as connected, pytest.raises(InputError, match="prints 'Welcome'"):
            connected.target("server")
    finally:
        startup.unlink()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"host": "absent-board"}, r"Connection refused.*`ssh absent-board true`"),
        ({"address": "198.18.0.9"}, r"set `address` to one of .*198\.18\.0\.1"),
    ],
)
def test_a_wrong_setting_is_explained(rig, keys, message):
    with rig(**keys) as connected, pytest.raises(InputError, match=message):
        connected.target("server")


@pytest.mark.parametrize("name", ["-V", "a b", "a;b", "$(a)", "-l@a", "a@-V", "a\n", "a%d", ""])
def test_a_host_that_is_no_plain_name_is_refused_on_loading(project, name):
    write_bench(project, targets=TARGETS | {"server": {"kind": "ssh", "host": name}})
    with pytest.raises(InputError, match=r"targets\.server: .*host must be"):
        load_bench("lab")
