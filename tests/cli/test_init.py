import pytest

from cipherwatt.studies.across.recording import load_bench
from support.projects import digests


def test_a_new_project_has_a_bench_that_loads(cli, project):
    assert "notebooks/gateway.ipynb" in cli("init", project, "--json").json["files"]
    assert "gateway" in load_bench("lab").studies


@pytest.mark.parametrize("name", ["Snakefile", "notebooks/gateway.ipynb", "profiles"])
def test_init_writes_nothing_if_one_file_is_in_the_way(cli, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = digests(tmp_path, "**/*")
    answer = cli("init", tmp_path)
    assert answer.status == 2
    assert f"{name}: exists already" in answer.err
    assert digests(tmp_path, "**/*") == before


def test_a_bare_project_has_no_copy_of_a_notebook_the_paper_or_a_platform(cli, project):
    files = cli("init", "--bare", project, "--json").json["files"]
    assert {name.partition("/")[0] for name in files} == {
        ".gitignore",
        "Snakefile",
        "profiles",
        "rig",
    }
    assert load_bench("lab").studies == load_bench("local").studies
