"""The two promises: a release's projects, commands and stored runs keep working."""

import ast
import importlib
import json
import sys

import pandas as pd
import pytest

from support.projects import digests, made_once, run_in, succeed
from support.releases import RELEASES, corrected, flags, interface, key_paths, unpack_project

SNAKEMAKE = (sys.executable, "-m", "snakemake")
CIPHERWATT = (sys.executable, "-m", "cipherwatt")
COMMANDS = [(release, line) for release in RELEASES for line in interface(release)["json_keys"]]


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def built(release, tmp_path_factory):
    """The release's own project, built by today's package from the runs that it stored."""

    def build(folder):
        succeed(unpack_project(release, folder), *SNAKEMAKE, "all", "--config", "bench=lab")

    return made_once(tmp_path_factory, f"release-{release}", build)


def test_its_project_builds_the_tables_that_it_built_then(release, built):
    assert (built / "results/lab/paper.pdf").read_bytes().startswith(b"%PDF")
    output = run_in(built, *CIPHERWATT, "verify", "--bench=lab", "--json").stdout
    checks = json.loads(output.splitlines()[-1])["checks"]  # Warnings come before it.
    passed = {check["name"] for check in checks if check["passed"]}
    assert {"raw/modern-smoke", "tables/gateway/table5.csv"} <= passed
    changed = {check["name"] for check in checks} - passed
    assert changed == set(corrected(release))
    for name in changed:
        then, now = (
            pd.read_csv(built / place / "lab" / name) for place in ("data/expected", "results")
        )
        assert set(then) <= set(now), name


def test_building_leaves_its_files_as_they_are(release, built, tmp_path):
    stored = digests(unpack_project(release, tmp_path), "**/*")
    assert stored.items() <= digests(built, "**/*").items()


def test_a_second_build_of_it_does_nothing(built):
    assert "Nothing to be done" in succeed(built, *SNAKEMAKE, "all", "--config", "bench=lab")


def test_its_finished_runs_are_not_recorded_again(built):
    output = succeed(built, *SNAKEMAKE, "measure", "--config", "bench=lab", "grid=smoke")
    assert "rule record" not in output


def test_its_targets_remain(release, built):
    assert set(interface(release)["rules"]) <= set(succeed(built, *SNAKEMAKE, "--list").split())


def test_every_name_that_its_notebooks_use_is_there(release, tmp_path):
    """Also those on a branch that the stored runs do not take."""
    notebooks = sorted(unpack_project(release, tmp_path).glob("notebooks/*.ipynb"))
    assert notebooks
    for path in notebooks:
        cells = json.loads(path.read_text())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        nodes, imported = list(ast.walk(ast.parse("\n".join(code)))), {}
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("cipherwatt"):
                exec(ast.unparse(node), imported)
        for node in nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in imported:
                assert hasattr(imported[node.value.id], node.attr), ast.unparse(node)


def test_every_name_that_its_rules_and_docs_use_is_there(release):
    for name in interface(release)["names"]:
        module, _, attribute = name.rpartition(".")
        assert hasattr(importlib.import_module(module), attribute), name


def test_its_own_rules_find_all_that_space_had(built, tmp_path):
    uses = """code, published, paper_sources, notebooks, notebook("aead"), tidy_for("aead"),
        run_folders("aead"), raw_files("aead"), raw_digest("aead"), record_arguments, flag("a")"""
    snakefile = tmp_path / "Snakefile"
    snakefile.write_text(
        (built / "Snakefile").read_text()
        + "".join(f"assert space.{use.strip()}\n" for use in uses.split(","))
        + "assert space.pending_recordings() == space.pending_shards() == []\n"
    )
    succeed(built, *SNAKEMAKE, "-s", snakefile, "--list", "--config", "bench=lab", "grid=smoke")


def test_every_flag_remains(release):
    for command, released in interface(release)["flags"].items():
        assert set(released) <= set(flags(command)), command


@pytest.mark.parametrize(("origin", "line"), COMMANDS)
def test_every_json_key_remains(origin, line, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(unpack_project(origin, tmp_path))
    answer = json.loads(cli(*line.split(), "--json").out)
    assert set(interface(origin)["json_keys"][line]) <= key_paths(answer)
