import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets import adb
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.aead import record as aead
from support.fake_adb import DUMP, SERIAL, plug_in
from support.studies import plan


def cell(cipher, path):
    return Cell({"cipher": cipher, "key_bits": 256, "path": path, "runs": 1})


def record(bench, trial):
    with Rig(load_bench(bench), "aead") as rig:
        rig.meters()
        session = aead.Recorder(rig)
        return session.run(trial, 0), session.tools


@pytest.fixture
def phone(tmp_path, monkeypatch):
    monkeypatch.setattr(aead, "PACKET_MIB", (1,))
    return plug_in(tmp_path, monkeypatch)


def test_standard_gives_100_runs_to_the_16_ciphers_and_to_hardware_aes():
    full = [c.params for c in plan("aead", "standard") if c.repeats * c.params["runs"] == 100]
    assert len({(params["cipher"], params["key_bits"]) for params in full}) == 16
    assert sum(params["cipher"] == "aes" for params in full) == 6


def test_a_host_trial_times_each_size_inside_a_metered_window():
    outcome, tools = record("local", cell("aes", "portable"))
    calls = [(row["packet_bytes"] >> 20, row["first_call"]) for row in outcome.rows]
    assert calls == [(1, True), (1, False), (5, False), (10, False)]
    assert (outcome.values["code_path"], outcome.values["accelerated"]) == ("C++", False)
    assert outcome.values["start_epoch_s"] < outcome.values["end_epoch_s"]
    assert list(outcome.attachments) == ["samples.cpu.device.csv"]
    assert tools["cryptopp"].startswith("8.")


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ({"code_path": "SSSE3", "fault": "wrong tag"}, "wrong tag"),
        ({"code_path": "C++", "fault": ""}, "same code as the portable path"),
    ],
)
def test_a_wrong_or_doubled_path_is_recorded_without_times(monkeypatch, answer, why):
    answer |= {"cryptopp": 870, "hash_path": "tables"}
    monkeypatch.setattr(aead, "_answer", lambda printed: answer)
    outcome, _ = record("local", cell("lea", "native"))
    assert (outcome.values["untimed"], outcome.rows) == (why, ())


def test_a_phone_trial_keeps_the_dump_and_the_shell_users_drain(phone):
    outcome, tools = record("android-phone", cell("aes", "native"))
    assert outcome.values["battery_drain_mah"] == pytest.approx(0.125)
    assert outcome.values["accelerated"]
    assert outcome.attachments["batterystats.txt"].startswith(DUMP.encode())
    assert tools["device"] == "arm64-v8a, Stand-in, Android 6.0.1"


def test_the_battery_is_reset_before_the_run_and_the_phone_left_as_found(phone):
    record("android-phone", cell("aes", "native"))
    assert "battery set usb 0" in phone.log[:-4]
    assert phone.log[-4:] == ["batterystats --reset", "run", "batterystats", "battery reset"]
    assert not list((phone.folder / "tmp").iterdir())


@pytest.mark.parametrize("dump", [DUMP.replace("Uid 2000", "Uid 1001"), DUMP.partition("\n")[0]])
def test_a_drain_too_small_to_be_listed_is_unknown_and_not_zero(phone, dump):
    (phone.folder / "dump").write_text(dump)
    outcome, _ = record("android-phone", cell("aes", "native"))
    assert outcome.values["battery_drain_mah"] is None


def test_android_5_gives_times_but_no_drain_and_says_so(phone, capsys):
    phone.run_android("5.0.2", sdk=21)
    outcome, _ = record("android-phone", cell("aes", "native"))
    assert (outcome.values["battery_drain_mah"], len(outcome.rows)) == (None, 2)
    assert "billed adb's shell for 0 s" in capsys.readouterr().err
    assert [finding.status for finding in adb.check_connected(adb.Phone(SERIAL))] == ["ok", "warn"]


def test_a_drain_that_android_shared_with_a_wake_lock_is_unknown(phone, capsys):
    device = adb.Phone(SERIAL)
    (phone.folder / "unbilled-ms").write_text("+ 950")
    assert aead._drain_mah(device.batterystats(), worked_s=1) == pytest.approx(0.125)
    (phone.folder / "wake-lock").touch()
    assert aead._drain_mah(device.batterystats(), worked_s=1) is None
    assert "wake lock" in capsys.readouterr().err


def test_work_from_before_a_reset_is_not_billed_after_it(phone):
    device = adb.Phone(SERIAL)
    (phone.folder / "unbilled-ms").write_text("+ 1500")
    device.reset_batterystats()
    (phone.folder / "unbilled-ms").write_text("+ 250")
    assert adb.shell_cpu_s(device.batterystats()) == 0.25


def test_the_shells_cpu_time_is_user_plus_system_and_no_other_users():
    others = "  u0a7:\n    Total cpu time: u=9s 0ms s=0ms\n"
    shell = "  2000:\n    Wake lock x realtime\n    Total cpu time: u=1m 2s 30ms s=470ms p=3mAh\n"
    assert adb.shell_cpu_s(others + shell + others) == pytest.approx(62.5)
    assert adb.shell_cpu_s("  2000:\n    (nothing executed)\n" + others) == 0


def test_a_phone_with_another_processor_is_refused(phone):
    (phone.folder / "abi").write_text("riscv64\n")
    with pytest.raises(InputError, match="riscv64"):
        record("android-phone", cell("aes", "native"))


def test_a_failure_is_noticed_although_old_adb_loses_the_status(phone):
    with pytest.raises(TrialError, match="exited with 3: broken"):
        adb.Phone(SERIAL).run("sh", "-c", "echo broken >&2; exit 3")


def test_arguments_reach_the_phone_as_text(phone):
    text = "a b; echo $(id) 'c'"
    assert adb.Phone(SERIAL).run("printf", "%s", text) == text


def test_a_dropped_cable_fails_the_trial(phone):
    (phone.folder / "cable-drops").touch()
    with pytest.raises(TrialError, match="went away"):
        adb.Phone(SERIAL).run("true")


def test_an_absent_phone_is_explained(phone):
    with pytest.raises(TrialError, match=r"'other' not found.*adb devices"):
        adb.Phone("other").run("true")


def test_a_missing_adb_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="adb is not installed"):
        record("android-phone", cell("aes", "native"))
