"""From a bench file to joules, through the real recorder."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest

from cipherwatt.lab.meters import rapl, sysfs
from cipherwatt.readers.captures import read_capture
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.across.recording import find_campaign
from cipherwatt.studies.aead.analysis import drains
from cipherwatt.studies.gateway.loads import per_request
from support.ssh_boards import ROLES, needs_sshd, wait_until, write_bench


def cell(test, server="nginx", **more):
    factors = {"server": server, "security": "ecdsa", "gzip": False, "payload_bytes": 512}
    return Cell({"test": test, **factors, "clients": 2, **more})


@pytest.fixture
def record():
    def record(bench, study, *cells):
        campaign = find_campaign(bench, study, "smoke")
        return replace(campaign, plan=lambda grid, equipment: list(cells)).record()

    return record


def ingested(run, project):
    ingest([run], project / "tables")
    return pd.read_parquet(project / "tables/cells.parquet")


@needs_sshd
def test_boards_and_a_meter_host_give_measured_joules_over_the_tests_own_span(
    project, boards, meter, record
):
    studies = {"gateway": {"targets": list(ROLES), "meters": ["supply"]}}
    write_bench(project, meters={"supply": meter}, studies=studies)
    run = record("lab", "gateway", cell("load", requests_per_client=20))
    (trial,) = ingested(run, project).to_dict("records")
    samples = pd.read_parquet(project / "tables/samples.parquet")
    assert trial["requests"] == 40
    for role, power_w in (("server", 5 * 0.25), ("client", 5 * 0.5)):
        time_s = samples["time_s"][samples["role"] == role]
        assert time_s.min() < 0 < trial["duration_s"] < time_s.max()
        assert trial[f"{role}_provenance"] == "measured"
        assert trial[f"{role}_energy_j"] == pytest.approx(power_w * trial["duration_s"], rel=0.002)
        excess = 1 - trial["duration_s"] / (time_s.max() - time_s.min())
        assert trial[f"{role}_window_excess"] == pytest.approx(excess, rel=0.001)


@needs_sshd
def test_a_link_that_drops_mid_cell_costs_one_attempt(project, boards, record):
    def logged():
        return any(log.stat().st_size for log in boards.home("server").glob("tmp/*/access.log"))

    def pull_the_cable_for_a_while():
        wait_until((project / "data/raw/lab/gateway-smoke/manifest.json").exists)
        wait_until(lambda: "siege" in boards.leftovers() and logged())
        boards.cable("down")
        wait_until(lambda: not boards.leftovers())
        time.sleep(12)  # Past the recorder's first try to come back.
        boards.cable("up")

    write_bench(project)
    with ThreadPoolExecutor() as pool:
        pulled = pool.submit(pull_the_cable_for_a_while)
        run = record(
            "lab", "gateway", cell("load", requests_per_client=300), cell("frames", "apache")
        )
        pulled.result()
    (failure,) = (attempt for attempt in run.journal() if attempt.error)
    assert "no link to server-board" in failure.error
    trials = {trial.cell["test"]: trial for trial in run.trials()}
    assert trials["load"].values["requests"] == 600
    (project / "capture").write_bytes(run.attachment(trials["frames"], "capture.pcapng"))
    suites = [c.cipher_suite for c in read_capture(project / "capture").connections]
    assert suites == ["TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"] * 2
    wait_until(lambda: not boards.leftovers())


@pytest.fixture
def ten_watt_package(project, monkeypatch):
    zone = project / "intel-rapl:0"
    zone.mkdir()
    (zone / "name").write_text("package-0\n")
    (zone / "max_energy_range_uj").write_text(str(2**62))
    monkeypatch.setattr(rapl, "POWERCAP", project)
    monkeypatch.setattr(sysfs, "read_integer", lambda file: int(10e6 * time.monotonic()))


def test_the_laptop_gives_each_side_of_the_gateway_the_whole_package(
    project, ten_watt_package, record
):
    run = record("rapl-laptop", "gateway", cell("load", aim_s=0.2))
    (load,) = per_request(ingested(run, project)).to_dict("records")
    for side in ROLES:
        assert load[f"{side}_provenance"] == "measured"
        assert load[f"{side}_j"] * load["requests_per_s"] == pytest.approx(10, rel=0.2)
    assert 0 < load["server_cpu_s"] != load["client_cpu_s"]


def test_the_laptop_gives_measured_joules_for_a_cipher(project, ten_watt_package, record):
    variant = {"cipher": "aes", "key_bits": 128, "path": "portable", "runs": 1}
    cells = ingested(record("rapl-laptop", "aead", Cell(variant)), project)
    (drain,) = drains(cells).to_dict("records")
    assert drain["device_provenance"] == "measured"
    assert drain["energy_j"] == pytest.approx(100 * 10 * cells["duration_s"][0], rel=0.2)
