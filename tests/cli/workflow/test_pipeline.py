"""The real workflow, on a project whose bench has recorded the gateway's smoke grid alone."""

import hashlib
import json
import shutil
import sys
import zipfile

import pandas as pd
import pytest

from support.checkout import skip_without_namespaces
from support.projects import digests, jobs, made_once, paper_text, run_in, succeed

SNAKEMAKE = (sys.executable, "-m", "snakemake")
LAB = ("--config", "bench=lab")
MEASURE = (*SNAKEMAKE, "measure", *LAB, "study=gateway", "grid=smoke")
RUN = "data/raw/lab/gateway-smoke"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    skip_without_namespaces()

    def build(folder):
        succeed(folder, sys.executable, "-m", "cipherwatt", "init", ".")
        succeed(folder, *MEASURE)
        (folder / "build.log").write_text(succeed(folder, *SNAKEMAKE, "all", *LAB))

    return made_once(tmp_path_factory, "pipeline", build)


@pytest.fixture
def lab(built, tmp_path):
    return shutil.copytree(built, tmp_path / "my lab")


def test_a_second_build_does_nothing_even_after_a_move(lab):
    assert "Nothing to be done" in succeed(lab, *SNAKEMAKE, "all", *LAB)


def test_a_second_measure_does_nothing(lab):
    before = digests(lab, "data/**/*")
    output = succeed(lab, *MEASURE)
    assert "Everything asked for is recorded" in output
    assert "rule record" not in output
    assert digests(lab, "data/**/*") == before


def test_a_removed_run_is_recorded_again(lab):
    shutil.rmtree(lab / RUN)
    assert "rule record:" in succeed(lab, *MEASURE, "--dry-run")


def test_a_partial_recording_builds_and_says_what_is_missing(built):
    assert (built / "results/lab/paper.pdf").read_bytes().startswith(b"%PDF")
    assert list(built.glob("results/lab/figures/gateway/*.svg"))
    assert "mist: bench lab has no data for " in (built / "build.log").read_text()


def test_the_paper_is_about_what_was_recorded(built):
    paper = paper_text(built / "results/lab")
    for true in (
        "the gateway study, run again",
        "two namespaces, over a 100 Mbit link",
        "shuffled",
    ):
        assert "".join(true.split()) in paper, true
    for false in ("five studies", "ESP32", "Imported", "is emulated,", "has not recorded"):
        assert "".join(false.split()) not in paper, false


def test_another_profile_reprices_the_joules_and_is_named(lab):
    (lab / "pi.yaml").write_text("idle_w: 2\nbusy_core_w: 1\n")
    numbers = lab / "results/lab/figures/gateway/fig20.csv"
    before, data = pd.read_csv(numbers).query("provenance == 'modelled'"), digests(lab, "data/**/*")
    output = succeed(lab, *SNAKEMAKE, "all", *LAB, "profile=pi.yaml")
    assert jobs(output) == ["ingest-gateway", "notebook-gateway", "notebook-spread", "publish"]
    after = pd.read_csv(numbers).query("provenance == 'modelled'")
    assert (list(after.value), set(after.profile)) == (
        pytest.approx(list(2 * before.value)),
        {"pi"},
    )
    paper = paper_text(lab / "results/lab")
    assert ("profilepihas2Widleand1W" in paper, "default" in paper) == (True, False)
    assert digests(lab, "data/**/*") == data


def test_a_rebuild_without_network_or_root_gives_the_same_bytes(lab):
    results = ("results/lab/figures/*/*", "results/lab/tables/*/*", "results/lab/paper.pdf")
    before = digests(lab, "data/**/*", *results)
    forced = ("--forcerun", "results/lab/tidy/gateway")
    output = succeed(lab, "unshare", "-rn", *SNAKEMAKE, "all", *forced, *LAB)
    assert {"ingest-gateway", "notebook-gateway", "publish"} <= set(jobs(output))
    assert digests(lab, "data/**/*", *results) == before


def test_forcing_and_deleting_every_output_leave_the_data_alone(lab):
    before = digests(lab, "data/**/*")
    forced = succeed(lab, *SNAKEMAKE, "all", "--forceall", "--until", "ingest", *LAB)
    assert "ingest-gateway" in jobs(forced)
    succeed(lab, *MEASURE, "--forceall")
    succeed(lab, *SNAKEMAKE, "all", "--delete-all-output", *LAB)
    assert not (lab / "results/lab/paper.pdf").exists()
    assert digests(lab, "data/**/*") == before


def test_a_raw_file_with_a_wrong_checksum_stops_the_build_by_name(lab, built):
    damaged = lab / RUN / "siege.txt.gz"
    damaged.write_bytes(damaged.read_bytes()[::-1])
    shutil.copystat(built / RUN / damaged.name, damaged)
    done = run_in(lab, *SNAKEMAKE, "all", *LAB)
    assert done.returncode != 0
    assert f"{RUN}/siege.txt.gz: its checksum is not the recorded one" in done.stdout


def test_a_changed_notebook_reruns_only_itself_and_the_paper(lab):
    path = lab / "notebooks" / "gateway.ipynb"
    notebook = json.loads(path.read_text())
    notebook["cells"][0]["source"] = "# Our gateway"
    path.write_text(json.dumps(notebook))
    planned = succeed(lab, *SNAKEMAKE, "all", "--dry-run", *LAB)
    assert jobs(planned) == ["notebook-gateway", "publish"]


def test_the_report_holds_the_paper_the_figures_and_the_tables_offline(lab):
    succeed(lab, "unshare", "-rn", *SNAKEMAKE, "--report", "report.zip", *LAB)
    report = zipfile.ZipFile(lab / "report.zip")
    held = {hashlib.sha256(report.read(name)).digest() for name in report.namelist()}
    exhibits = digests(lab / "results/lab", "figures/*/*.svg", "tables/*/*.csv", "paper.pdf")
    assert set(exhibits.values()) <= held


def test_on_slurm_timed_cells_wait_for_every_shard_and_take_the_whole_bench(lab):
    profile = ("--profile", "profiles/slurm")
    planned = succeed(lab, *SNAKEMAKE, "measure", "--dry-run", *profile, *LAB, "shards=1")
    records = [job for job in planned.split("\n[") if "rule record:" in job]
    assert len(records) > 1
    for job in records:
        assert "bench=1" in job
        assert "budget.0-of-1.shard" in job


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("all --config bnech=lab", "'bench'"),
        ("all --config bench=lap", "'lab'"),
        ("all --config bench=../lab", "unknown bench '../lab'"),
        ("measure --config bench=lab grid=smok", "did you mean 'smoke'"),
        ("all --config study=mits", "did you mean 'mist'"),
        ("all --config bench=LAB", "did you mean 'lab'"),
        ("all --config run=gateway-standart", "did you mean 'gateway-standard'"),
        ("all --config shards=0", "--config shards: "),
        ("measure --config bench=lab study=gatway", "'gateway'"),
        ("measure", "say which bench"),
    ],
)
def test_a_bad_setting_gets_a_clear_message(cli, tmp_path, arguments, words):
    cli("init", tmp_path)
    done = run_in(tmp_path, *SNAKEMAKE, *arguments.split())
    assert done.returncode == 2
    assert words in done.stdout
    assert "Traceback" not in done.stdout


@pytest.mark.parametrize("origin", ["--config", "--configfile"])
def test_a_name_that_looks_like_a_number_stays_as_typed(cli, tmp_path, origin):
    cli("init", "--bare", tmp_path)
    (tmp_path / "rig/benches/2024_01.yaml").write_text("extends: lab")
    (tmp_path / "settings.yaml").write_text("bench: 2024_01\nrun: 007\nstudy: aead\n")
    typed = (
        ["bench=2024_01", "run=007", "study=aead"] if origin == "--config" else ["settings.yaml"]
    )
    planned = succeed(tmp_path, *SNAKEMAKE, "measure", "--dry-run", "-p", origin, *typed)
    assert "record aead --bench 2024_01 --grid standard --run 007" in planned
