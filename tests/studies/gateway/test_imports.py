"""What `import gateway` makes of a capture, and what it says the claims still need."""

import json
import subprocess
from dataclasses import replace

import pandas as pd
import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.base.project import SOURCE
from cipherwatt.readers.captures import read_capture
from cipherwatt.runs.format import Trial
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import chosen_runs
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.gateway import findings, imports
from cipherwatt.studies.gateway.platforms import recorded_loads
from cipherwatt.studies.gateway.ratios import RATIOS
from support.gateway_files import captures, write_sheet

CELL = {"server": "nginx", "security": "rsa", "gzip": False, "payload_bytes": 512, "clients": 32}
OTHER_SUITES = SOURCE / "tests/fixtures/captures/https.pcap"


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    (path := tmp_path_factory.mktemp("capture") / "rsa.pcapng").write_bytes(captures("rsa")[0])
    return path


@pytest.fixture(scope="module")
def connection(capture):
    return read_capture(capture).connections[-1]


@pytest.fixture
def add(cli, project):
    cell = ",".join(f"{name}={level}" for name, level in CELL.items())
    where = "gateway", "--bench", "lab", "--cell", cell, "--json"
    return lambda file: cli("import", *where, "--capture", file)


def doubts(*connections, **cell):
    return " ".join(imports.check_traffic(CELL | cell, "c.pcap", connections, is_export=False))


@pytest.mark.parametrize(
    ("captured", "cell", "cause"),
    [
        ({"tls_version": "TLS 1.3"}, {}, "TLS 1.3 is not this cell's"),
        ({"resumed": True}, {}, "a resumed session is not"),
        ({"group": "x25519"}, {}, "x25519 is not"),
        ({"cipher_suite": "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"}, {}, "CBC_SHA is not"),
        ({"protocol": "HTTP", "tls_version": None}, {}, "HTTP is not"),
        ({}, {"security": "http"}, "TLS 1.2 is not this cell's, which has plain HTTP"),
        ({}, {"payload_bytes": 4096}, "cannot hold 4 KiB without gzip"),
        ({"cipher_suite": None}, {}, "do not show the suite, so it cannot be told"),
    ],
)
def test_what_is_not_the_cells_is_refused_with_the_cause(connection, captured, cell, cause):
    assert not doubts(connection)
    with pytest.raises(InputError, match=cause):
        doubts(replace(connection, **captured), **cell)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"name": "ServerKeyExchange", "size_bytes": 333 + 128}, "a key other than RSA-2048"),
        ({"name": "CertificateVerify"}, "a client's certificate"),
    ],
)
def test_other_credentials_are_refused(connection, step, cause):
    steps = (*connection.steps, replace(connection.steps[0], **step))
    with pytest.raises(InputError, match=cause):
        doubts(replace(connection, steps=steps))


def test_what_might_be_the_cells_gets_a_warning(connection):
    assert "1 of 3 connections" in doubts(connection, connection, replace(connection, group=None))
    plain = replace(connection, payload_bytes=137_948, server_bytes=139_529)
    assert "too many for one request of 512 B" in doubts(plain)
    assert "too many for 128 KiB with gzip" in doubts(plain, payload_bytes=131_072, gzip=True)
    assert not doubts(plain, payload_bytes=131_072)


def test_an_export_is_let_in_with_a_warning(add, capture, project):
    columns = {"No.": "%m", "Time": "%t", "Source": "%s", "Destination": "%d", "Protocol": "%p"}
    columns |= {"Length": "%L", "Info": "%i"}
    layout = ",".join(f'"{name}","{code}"' for name, code in columns.items())
    command = ["tshark", "-r", capture, "-o", f"gui.column.format:{layout}", "-T", "tabs"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [[c.strip() for c in line.split("\t") if c != "→"] for line in lines.splitlines()]
    pd.DataFrame(rows, columns=list(columns)).to_csv(project / "e.csv", index=False, quoting=1)
    assert "which a CSV export leaves out" in " ".join(add(project / "e.csv").json["warnings"])


def test_the_paper_names_what_an_earlier_releases_capture_used(add, project, monkeypatch):
    assert "AES_256_GCM_SHA384 and secp384r1 are not this cell's" in add(OTHER_SUITES).err
    monkeypatch.setattr(imports, "check_traffic", lambda *_: [])
    assert add(OTHER_SUITES).status == 0
    ingest(chosen_runs("lab")["gateway"], project / "tidy")
    said = findings.imported_captures(pd.read_parquet(project / "tidy/connections.parquet"))
    for words in ("2 used what their cell does not", "secp384r1", "TLS 1.3", "too many for one"):
        assert words in said
    assert "Each shows" not in said


def test_import_says_what_each_claim_still_needs(cli, project):
    command = "import", "gateway", "--bench", "lab", "--sheet", write_sheet(project, repeats=1)
    answer = cli(*command, "--json").json
    on_ours = {n["claim"]: n["more_repeats"] for n in answer["needs"] if n["cell"] == CELL}
    assert on_ours == {"G1": 2, "G2": 1, "G3": 2, "G4": 1}  # G1 and G3 need the client's trace.
    assert {need["claim"] for need in answer["needs"]} == set(RATIOS)
    table = " ".join(cli(*command).out.split())
    cells = "server=apache|nginx security=ecdsa|rsa gzip=false payload_bytes=512 clients=32"
    assert f"G1 {cells} server_trace and client_trace 2" in table


def test_a_withdrawn_row_is_restored_with_its_trace_and_capture(cli, project):
    def counting(*arguments):
        assert cli("import", "gateway", "--bench", "lab", *arguments).status == 0
        return list(chosen_runs("lab")["gateway"][0].trials())

    whole = counting("--sheet", write_sheet(project, repeats=1))
    assert counting("--withdraw", 1) == whole[1:]
    assert counting("--restore", 1) == whole


def test_a_recording_serves_until_an_import_replaces_one_of_a_ratios_cells():
    recorded = list(chosen_runs("reference")["gateway"][0].trials())
    assert not list(imports.needs([], recorded))
    files = {"samples.imported.server.raw": (0, 0)}
    row = Trial(cell=CELL | {"test": "load"}, repeat=0, epoch_s=0, took_s=0, attachments=files)
    needs = imports.needs([row, row], recorded)
    lacking = " ".join(f"{need['claim']}:{need['cell']['security']}" for need in needs)
    assert lacking == "G1:ecdsa G1:rsa G2:ecdsa G3:ecdsa G3:rsa G4:ecdsa"


def test_imports_beside_a_recording_do_not_pass_for_its_machine_or_its_hardware(project):
    recorded = {"grid": "smoke", "basis": "original-hardware"}
    (tidy := project / "results/lab/tidy/gateway").mkdir(parents=True)
    runs = [recorded, {"grid": "imported", "basis": "stand-in"}]
    (tidy / "runs.json").write_text(json.dumps(runs))
    (loads,) = recorded_loads(Tables("lab", "gateway"))
    assert (loads.platform.name, loads.platform.basis) == ("bench lab or imported", "stand-in")
