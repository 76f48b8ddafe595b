"""`cipherwatt verify`, on the committed data and on a copy with one kind of raw value changed."""

import json
import os
import shutil
import sys
import time

import pandas as pd
import pytest

from cipherwatt.base.project import SOURCE
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import Run, sha256
from support.projects import succeed
from support.toy_study import ToyStudy, campaign

TABLE = "value,low,provenance\n2.0,1.9,measured\n"


@pytest.fixture
def desk(project, cli):
    """A small bench, built, with its expected values taken."""
    run, results = campaign(ToyStudy()).record(), project / "results/desk"
    shutil.copytree(run.path, results / "raw" / run.path.name)
    for name in ("errata.csv", "tables/toy/table1.csv", "figures/toy/fig1.csv"):
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(TABLE)
    (results / "claims.csv").write_text("verdict,reason\nholds,2.0 is above 1\n")
    assert cli("verify", "--bench", "desk", "--update").status == 0
    return project


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("2.0", "2.0000001", "pass  tables/toy/table1.csv: 1 rows"),
        ("1.9", "1.91", "pass  tables/toy/table1.csv: 1 rows"),
        ("2.0", "2.001", "FAIL  tables/toy/table1.csv: line 2, value: 2.001, not 2.0"),
        ("2.0", "", "FAIL  tables/toy/table1.csv: line 2, value: nan, not 2.0"),
        ("measured", "modelled", "FAIL  tables/toy/table1.csv: line 2, provenance"),
        (
            "e\n2.0,1.9,measured",
            "e,n\n2.0,1.9,measured,3",
            "pass  tables/toy/table1.csv: 1 rows; no",
        ),
        ("low,provenance\n2.0,1.9,", "provenance\n2.0,", "FAIL  tables/toy/table1.csv: 1 rows of"),
        ("2.0,1.9,measured\n", "", "FAIL  tables/toy/table1.csv: 0 rows"),
    ],
)
def test_a_table_passes_only_within_its_tolerance(desk, cli, old, new, line):
    (desk / "results/desk/tables/toy/table1.csv").write_text(TABLE.replace(old, new))
    answer = cli("verify", "--bench", "desk")
    assert line in answer.out
    assert answer.status == line.startswith("FAIL")


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("figures/toy/fig1.csv", "2.0", "2.1", 1),
        ("figures/toy/fig1.csv", TABLE, "", 1),
        ("errata.csv", "measured", "published", 1),
        ("claims.csv", "holds", "differs", 1),
        ("claims.csv", "above", "below", 1),
        ("claims.csv", "2.0", "1.99", 0),
    ],
)
def test_figures_and_verdicts_are_covered(desk, cli, name, old, new, status):
    path = desk / "results/desk" / name
    path.write_text(path.read_text().replace(old, new))
    answer = cli("verify", "--bench", "desk")
    assert (answer.status, f"FAIL  {name}" in answer.out) == (status, bool(status))


def test_expected_values_without_figures_pass_and_say_so(desk, cli):
    shutil.rmtree(desk / "data/expected/desk/figures")
    assert "no figures" in cli("verify", "--bench", "desk", "--json").json["warnings"][0]


@pytest.mark.parametrize(
    ("keep", "label", "cause"),
    [
        (False, None, "toy-smoke has changed"),
        (False, "next", "toy-smoke is gone"),
        (True, "next", "toy-smoke-next is newer"),
    ],
)
def test_results_older_than_their_runs_fail(desk, cli, keep, label, cause):
    os.utime(desk / "results/desk/claims.csv", (0, 0))
    if not keep:
        shutil.rmtree(desk / "data/raw/desk/toy-smoke")
    campaign(ToyStudy(), label=label).record()
    answer = cli("verify", "--bench", "desk")
    assert (answer.status, f"FAIL  results: stale: the run {cause}" in answer.out) == (1, True)
    assert cause in cli("verify", "--bench", "desk", "--update").err


def test_results_of_a_named_older_run_are_not_stale(desk, cli):
    campaign(ToyStudy(), label="next").record()
    os.utime(desk / "results/desk/claims.csv", (time.time() + 1,) * 2)
    assert cli("verify", "--bench", "desk").status == 0


def test_a_missing_table_and_a_damaged_raw_file_fail(desk, cli):
    (desk / "results/desk/tables/toy/table1.csv").unlink()
    (desk / "data/raw/desk/toy-smoke/out.txt.gz").write_bytes(b"")
    checks = json.loads(cli("verify", "--bench", "desk", "--json").out)["checks"]
    assert [c["name"] for c in checks if not c["passed"]] == [
        "raw/toy-smoke",
        "tables/toy/table1.csv",
    ]


def test_a_changed_raw_value_changes_the_figure_the_table_and_the_verdict(project):
    """As if every ECDSA load had served five times the requests."""
    folder = project / "data/raw/changed/gateway-standard"
    shutil.copytree(SOURCE / "data/raw/reference/gateway-standard", folder)
    trials = [t for t in Run(folder).trials() if t.cell["payload_bytes"] == 512]
    for trial in trials:
        if trial.cell["security"] == "ecdsa" and "requests" in trial.values:
            trial.values["requests"] *= 5
    journal, manifest = folder / "journal.jsonl", folder / "manifest.json"
    recorded = sha256(journal)
    journal.write_text("".join(trial.model_dump_json() + "\n" for trial in trials))
    manifest.write_text(manifest.read_text().replace(recorded, sha256(journal)))

    results, expected = project / "results/changed", SOURCE / "data/expected/reference"
    ingest([Run(folder)], results / "tidy/gateway")
    job = "-m", "cipherwatt.cli.workflow", "notebook", "changed", SOURCE / "notebooks/gateway.ipynb"
    succeed(project, sys.executable, *job)

    before, after = (pd.read_csv(f / "tables/gateway/table5.csv") for f in (expected, results))
    before, after = (t.query("platform == 'x86_64'").reset_index() for t in (before, after))
    assert list(before.value / after.value) == pytest.approx(
        [5 if security == "ecdsa" else 1 for security in before.security]
    )
    pace = pd.read_csv(results / "figures/gateway/fig14.csv").groupby("security").value.mean()
    assert pace.ecdsa > 2 * pace.rsa
    verdicts = json.loads((results / "parts/gateway.json").read_text())["claims"]
    assert next(claim["verdict"] for claim in verdicts if claim["id"] == "G4") == "holds"
    recorded = pd.read_csv(expected / "tables/gateway/claim-ratios.csv")
    assert "differs" in set(recorded.query("claim == 'G4' and platform == 'x86_64'").verdict)
