"""The three commands of docs/experiments.md, as they stand there."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from support.checkout import ROOT
from support.projects import jobs, succeed

PAGE = (ROOT / "docs/experiments.md").read_text()
TRY_IT, WITHDRAWING, COPYING = re.findall(r"```sh\n(.+?)```", PAGE, re.DOTALL)
BUILD = TRY_IT.splitlines()[-1]


def shell(folder, script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return succeed(folder, "bash", "-ec", script, PATH=path)


def words_of(pdf):
    return " ".join(succeed(ROOT, "pdftotext", pdf, "-").split())


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    output = shell(folder, TRY_IT)
    assert len(TRY_IT.splitlines()) == 3
    assert jobs(output) == ["ingest-tls", "notebook-tls", "publish"]
    return folder / "lab"


def test_the_page_shows_the_examples_own_sheet(lab):
    assert "".join((lab / "example/sheet.csv").read_text().splitlines(keepends=True)[:3]) in PAGE


def test_the_summary_has_each_cell_with_its_label(lab):
    summary = pd.read_csv(lab / "results/example/tables/tls/summary.csv")
    handshakes = summary.query("quantity == 'handshake_energy_j'").set_index(["key", "curve code"])
    assert list(handshakes.n) == [3, 2, 3, 2]
    assert (handshakes.low <= handshakes.value).all()
    assert handshakes.value["rsa2048", "optimised"] > 2 * handshakes.value["secp256r1", "optimised"]
    labels = summary.groupby("quantity").provenance.agg(set)
    assert (labels["energy_j"], labels["wire_bytes"]) == ({"modelled"}, {"emulated"})


def test_the_report_and_the_site_are_about_this_experiment_alone(lab):
    results = lab / "results/example"
    report, site = words_of(results / "paper.pdf"), (results / "index.html").read_text()
    assert (results / "reports/tls.pdf").read_bytes() == (results / "paper.pdf").read_bytes()
    assert "their joules are modelled" in report
    assert not re.search(r"siege|gateway|measured|scorecard|errata|shuffled", report, re.I)
    assert not re.search(r"siege|gateway|published studies|errata\.csv", site, re.I)
    assert all(
        (results / link).exists() for link in re.findall(r'(?:href|src)="(\w[^":#]+)"', site)
    )


def test_it_verifies_and_a_second_build_does_nothing(lab):
    assert "Nothing to be done" in shell(lab, BUILD)
    assert " 0 failed" in shell(lab, "cipherwatt verify --bench example --update")


def test_a_withdrawn_row_and_a_changed_copy_of_the_notebook_reach_the_report(lab, tmp_path):
    own = shutil.copytree(lab, tmp_path / "lab")
    shell(own, "\n".join([*WITHDRAWING.splitlines()[:2], COPYING]))
    notebook = json.loads((own / "notebooks/tls.ipynb").read_text())
    notebook["cells"][-1]["source"] += ['\nreport.finding("mine", "#A remark *of* my own.")']
    (own / "notebooks/tls.ipynb").write_text(json.dumps(notebook))
    shell(own, BUILD)
    report = words_of(own / "results/example/paper.pdf")
    for words in ("9 recordings in 4 cells", "a lead came loose", "#A remark *of* my own."):
        assert words in report
    assert "notebook-tls" not in jobs(shell(own, "snakemake all --dry-run"))
