import os
import subprocess
import sys
from pathlib import Path

import pytest

from cipherwatt.base.project import SOURCE

HOSTILE = '<script>document.title="taken"</script> #panic("taken") $x$ *bold* =1+1'


@pytest.fixture(scope="session")
def hostile_text():
    return HOSTILE


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """The results of a bench that has only imported cells, and markup in its description."""
    root = tmp_path_factory.mktemp("lab")
    (root / "rig" / "benches").mkdir(parents=True)
    (root / "rig" / "benches" / "lab.yaml").write_text(f"description: '{HOSTILE}'\n")
    tools = Path(sys.executable).parent
    env = os.environ | {"CIPHERWATT_PROJECT": str(root), "PATH": f"{tools}:{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, env=env, cwd=root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    for security, milliamps in (("rsa", 400), ("ecdsa", 300)):
        trace = root / f"=cmd<b>{security}.csv"
        trace.write_text(f"time (s),current (mA)\n0,{milliamps}\n1,{milliamps}\n2,{milliamps}\n")
        cell = f"server=nginx,security={security},gzip=false,payload_bytes=512,clients=32"
        options = "--cell", cell, "--trace", f"server={trace}", "--voltage=5", "--requests=100"
        run("cipherwatt", "import", "gateway", "--bench=lab", *options)
    profile = SOURCE / "profiles" / "default"
    run(
        "snakemake",
        "all",
        "-s",
        SOURCE / "Snakefile",
        "--profile",
        profile,
        "--config",
        "bench=lab",
    )
    return root / "results" / "lab"
