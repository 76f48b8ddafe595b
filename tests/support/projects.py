"""Running the real programs in a scratch project."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess


def run_in(folder, *command, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "CIPHERWATT_PROJECT"}
    return subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=inherited | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )


def succeed(folder, *command, **environment):
    done = run_in(folder, *command, **environment)
    assert done.returncode == 0, done.stdout
    return done.stdout


def jobs(output):
    """The jobs that Snakemake ran or would run, by the names of their logs."""
    return sorted(re.findall(r"^ +log: .*/(.+)\.log$", output, re.MULTILINE))


def digests(folder, *patterns):
    paths = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    assert paths
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in paths}


def paper_text(results):
    """Without spaces or hyphens at line ends, so that no test depends on where lines break."""
    text = subprocess.check_output(["pdftotext", "-raw", results / "paper.pdf", "-"], text=True)
    return "".join(text.replace("\xad", "").split())


def made_once(tmp_path_factory, name, make):
    """A folder that `make` fills once a test run, even with several pytest-xdist workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done := folder.with_suffix(".done")).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder
