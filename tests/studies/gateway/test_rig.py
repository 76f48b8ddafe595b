"""The real servers, Siege and dumpcap, in real namespaces."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cipherwatt.analysis.energy import integrate
from cipherwatt.base.errors import TrialError
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import run
from cipherwatt.readers.captures import read_capture
from cipherwatt.readers.traces import open_trace
from cipherwatt.runs.plan import Cell
from cipherwatt.runs.store import Run
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.gateway import record as gateway
from cipherwatt.studies.gateway.servers import PORTS
from support.studies import plan


@pytest.fixture(scope="module")
def rig():
    with Rig(load_bench("local"), "gateway") as rig:
        rig.meters()
        yield rig


@pytest.fixture(scope="module")
def session(rig):
    return gateway.Recorder(rig)


def cell(test, server="nginx", security="rsa", size=512, **more):
    factors = {"server": server, "security": security, "gzip": False, "payload_bytes": size}
    return Cell({"test": test, **factors, "clients": 2, **more})


def interface_counters(host):
    (line,) = (row for row in run(host, "cat", "/proc/net/dev").splitlines() if "eth0" in row)
    counts = [int(word) for word in line.split()[1:]]
    return counts[1] + counts[9], counts[0] + counts[8]


@pytest.mark.parametrize(("server", "size"), [("nginx", 512), ("apache", 131072)])
def test_captured_frames_and_bytes_equal_the_kernels_counters(rig, session, tmp_path, server, size):
    frames_before, bytes_before = interface_counters(rig.target("server"))
    outcome = session.run(cell("frames", server, size=size), 0)
    frames_after, bytes_after = interface_counters(rig.target("server"))
    (tmp_path / "capture").write_bytes(outcome.attachments["capture.pcapng"])
    capture = read_capture(tmp_path / "capture")
    assert sum(c.frames for c in capture.connections) == frames_after - frames_before
    assert sum(c.wire_bytes for c in capture.connections) == bytes_after - bytes_before
    assert capture.warnings == []
    assert capture.connections[1].cipher_suite == "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"


def test_a_load_is_sized_once_and_then_kept_however_fast(session):
    first, again = (session.run(cell("load", size=64, aim_s=0.1), n).values for n in range(2))
    assert first["pilot_loads"] >= 1
    assert (again["pilot_loads"], again["requests"]) == (0, first["requests"])


def test_a_loads_traffic_is_that_of_the_interface(rig, session):
    before = interface_counters(rig.target("client"))
    values = session.run(cell("load", size=131072, requests_per_client=2), 0).values
    after = interface_counters(rig.target("client"))
    assert values["down_bytes"] > 4 * 131072 > values["up_bytes"]
    assert values["down_bytes"] + values["up_bytes"] == pytest.approx(after[1] - before[1], abs=500)


def test_a_load_lies_inside_the_meters_window(session):
    outcome = session.run(cell("load", aim_s=0.1), 0)
    trace = open_trace(outcome.attachments["samples.cpu.server.csv"])
    start_s, end_s = (outcome.values[f"{edge}_epoch_s"] for edge in ("start", "end"))
    opened_s = float(trace.metadata["epoch_s"])
    assert opened_s < start_s < end_s
    assert end_s < opened_s + trace.load().time_s[-1]
    assert trace.provenance == "modelled"


def test_the_meter_turns_a_known_cpu_time_into_the_profiles_joules(rig):
    spin = "import time\nwhile time.process_time() < 0.3: pass"
    with rig.metered() as files:
        run(rig.target("client"), sys.executable, "-S", "-c", spin)
    busy, idle = (
        integrate(open_trace(files[f"samples.cpu.{r}.csv"])) for r in ("client", "server")
    )
    # The task clock also counts time that a hypervisor takes away, which process_time does not.
    assert 0.95 * 0.5 * 0.3 < busy.energy_j - 1.0 * busy.duration_s < 1.5 * 0.5 * 0.3
    assert idle.mean_power_w == pytest.approx(1.0, abs=0.02)


def test_a_missing_file_fails_the_cell(session):
    with pytest.raises(TrialError, match="0 of 4 requests succeeded"):
        session.run(cell("load", size=7, requests_per_client=2), 0)
    session._servers.take_log(4)


def test_another_suite_than_asked_fails_the_cell(session, monkeypatch):
    monkeypatch.setitem(PORTS["nginx"], "rsa", PORTS["nginx"]["ecdsa"])
    with pytest.raises(TrialError, match="suite ECDHE-ECDSA-AES128-GCM-SHA256, not ECDHE-RSA"):
        session.run(cell("load", requests_per_client=1), 0)


def working_below(folder):
    """Processes of a rig whose scratch folders are in `folder`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(process.name)
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_recording_leaves_nothing_behind_and_goes_on(project):
    scratch = project / "tmp"
    scratch.mkdir()
    command = [sys.executable, "-m", "cipherwatt", "record", "gateway", "--grid", "smoke"]
    env = os.environ | {"TMPDIR": str(scratch)}
    journal = project / "data/raw/local/gateway-smoke/journal.jsonl"
    with subprocess.Popen(command, env=env) as recorder:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") >= 5)
        assert working_below(scratch)
        recorder.send_signal(signal.SIGKILL)
    wait_until(lambda: not working_below(scratch) and not list(scratch.iterdir()))
    before = journal.read_bytes().rpartition(b"\n")[0]

    subprocess.run(command, env=env, check=True)
    trials = [(str(trial.cell), trial.repeat) for trial in Run(journal.parent).trials()]
    assert len(trials) == len(set(trials)) == sum(c.repeats for c in plan("gateway", "smoke"))
    assert journal.read_bytes().startswith(before)


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setpriv"), reason="already rootless")
def test_the_rig_works_without_root(project):
    """As another user, who keeps only the right to read this checkout wherever it lies."""
    project.chmod(0o777)
    reader = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", *reader]
    script = (
        "from cipherwatt.lab.rig import Rig\n"
        "from cipherwatt.studies.across.recording import find_campaign\n"
        "campaign = find_campaign('local', 'gateway', 'smoke')\n"
        "with Rig(campaign.bench, 'gateway') as rig:\n"
        "    session = campaign.open_recorder(rig)\n"
        "    print(session.run(campaign.plan('smoke', rig.equipment)[0], 0).values['requests'])"
    )
    env = os.environ | {"HOME": str(project), "PYTHONDONTWRITEBYTECODE": "1"}
    assert subprocess.check_output([*nobody, sys.executable, "-c", script], env=env) == b"64\n"
