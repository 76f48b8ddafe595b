import sys

from support.checkout import ROOT
from support.projects import succeed


def test_on_slurm_a_build_does_not_ask_a_node_for_all_of_the_login_nodes_cores(tmp_path):
    snakemake = [sys.executable, "-m", "snakemake", "--cores", "128", "--dry-run"]
    where = ["--snakefile", ROOT / "Snakefile", "--profile", ROOT / "profiles/slurm"]
    planned = succeed(tmp_path, *snakemake, "firmware", "esp32_firmware", *where)
    assert planned.count("threads: 4\n") == 2
