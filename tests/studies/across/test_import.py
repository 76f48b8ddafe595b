import pandas as pd
import pytest

from cipherwatt.base.project import SOURCE
from cipherwatt.readers.captures import read_capture
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import Run, chosen_runs
from cipherwatt.studies.gateway import frames, loads

CELL = "server=nginx,security=rsa,gzip=false,payload_bytes=512,clients=32"


@pytest.fixture
def add(cli, project):
    def add(*arguments, milliamps=400, cell=CELL):
        trace = project / "board.csv"
        trace.write_text(
            "Time (ms);Current (mA)\n" + "".join(f"{t};{milliamps}\n" for t in range(2001))
        )
        where = "gateway", "--bench", "lab", "--cell", cell
        return cli("import", *where, "--trace", f"server={trace}", *arguments)

    return add


def tidy(project, table):
    ingest(chosen_runs("lab")["gateway"], project / "tidy")
    return pd.read_parquet(project / "tidy" / f"{table}.parquet")


def test_imported_traces_become_repeats_with_measured_joules(add, project):
    for milliamps in (400, 500):
        options = "--voltage", 5, "--requests", 100, "--from", 0.5, "--to", 1.5
        assert add(*options, milliamps=milliamps).status == 0
    rates = loads.per_request(tidy(project, "cells"))
    assert list(rates.server_j) == pytest.approx([0.02, 0.025])
    assert list(rates.requests_per_s) == pytest.approx([100, 100])
    assert set(rates.server_provenance) == {"measured"}


def test_an_imported_capture_joins_the_frame_analysis_under_its_own_suite_only(add, project):
    run = Run(SOURCE / "data/raw/reference/gateway-standard")
    wanted = {"test": "frames", "security": "ecdsa", "payload_bytes": 512}
    trial = next(trial for trial in run.trials() if wanted.items() <= trial.cell.items())
    (capture := project / "mirror.pcapng").write_bytes(run.attachment(trial, "capture.pcapng"))
    options = "--voltage", 5, "--requests", 1, "--capture", capture

    assert "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 is not this cell's" in add(*options).err
    assert add(*options, cell=CELL.replace("rsa", "ecdsa")).status == 0
    both = read_capture(capture).wire_bytes
    assert list(frames.transactions(tidy(project, "connections")).wire_bytes) == [both / 2]


def test_modelled_samples_stay_modelled(cli, project):
    head = "# cipherwatt-samples: 1\n# provenance: modelled\n# sampling: instant\n"
    (project / "a.csv").write_text(head + "time_s,current_a,voltage_v\n0,0.2,5\n1,0.2,5\n")
    trace = f"server={project / 'a.csv'}"
    cli("import", "gateway", "--bench", "lab", "--cell", CELL, "--trace", trace, "--requests", 1)
    assert list(tidy(project, "cells").server_provenance) == ["modelled"]


@pytest.mark.parametrize(
    ("cell", "arguments", "message"),
    [
        (CELL, ["--requests", 1], "Pass --voltage"),
        (CELL, ["--voltage", 5], "--requests"),
        (CELL.replace("rsa", "dsa"), [], "unknown security 'dsa'"),
        (CELL.replace(",gzip=false", ""), [], "also give gzip, one of false, true"),
    ],
)
def test_what_cannot_be_a_cell_is_refused_and_leaves_no_run(add, project, cell, arguments, message):
    answer = add(*arguments, cell=cell)
    assert (answer.status, message in answer.err) == (2, True)
    assert not (project / "data").exists()


def test_the_same_files_twice_are_not_two_repeats(add):
    statuses = [add("--voltage", 5, "--requests", 1).status for _ in range(2)]
    assert statuses == [0, 2]
