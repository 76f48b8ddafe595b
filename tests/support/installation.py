"""The package outside the checkout, in a virtual environment that is never activated.

The environment borrows the locked libraries, so that nothing is downloaded.
"""

import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from support.checkout import ROOT
from support.projects import digests, made_once, succeed

UV = shutil.which("uv") or ROOT / ".cache/uv/bin/uv"
GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
SHIPPED = ("Snakefile", "data", "env/debian", "firmware", "notebooks", "paper", "workflow")
PATH = os.pathsep.join(
    folder for folder in os.environ["PATH"].split(os.pathsep) if not folder.startswith(sys.prefix)
)


def source_files(*folders):
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = succeed(ROOT, *listing, *folders).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def install(folder, origin):
    """Into a folder that is itself a repository, with a commit that is not cipherwatt's."""
    source, venv = folder / "source", folder / "venv"
    for name in source_files():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    (source / "data/raw/private").mkdir(parents=True)
    (source / "data/raw/private/journal.jsonl").touch()
    for repository in (source, folder):
        succeed(repository, *GIT, "init")
    succeed(source, *GIT, "add", ".")
    for repository in (source, folder):
        succeed(repository, *GIT, "commit", "--allow-empty", "--message=First")
    succeed(folder, sys.executable, "-m", "venv", "--without-pip", venv)
    (site_packages(folder) / "locked.pth").write_text(sysconfig.get_path("purelib"))
    (venv / "share").symlink_to(Path(sys.prefix, "share"))  # nbconvert's templates
    (venv / "bin/snakemake").write_text(f'#!/bin/sh\nexec "{venv}/bin/python" -m snakemake "$@"\n')
    (venv / "bin/snakemake").chmod(0o755)
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        succeed(source, sys.executable, "-m", "hatchling", "build", "--target=wheel")
        [package] = source.glob("dist/*.whl")
    alone = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache")
    succeed(folder, UV, "pip", "install", "--python", venv, *alone, package)
    shutil.rmtree(source)


def site_packages(folder):
    return next(folder.glob("venv/lib/python*/site-packages"))


class Installation:
    def __init__(self, folder, work):
        self.folder, self.work = folder, work
        self.package = site_packages(folder) / "cipherwatt"

    def run(self, program, *arguments, inside="."):
        return succeed(
            self.work / inside,
            self.folder / "venv/bin" / program,
            *arguments,
            PATH=PATH,
            CIPHERWATT_CACHE="",
            XDG_CACHE_HOME=str(self.work / "cache"),
        )

    def files(self):
        found = digests(self.package, "**/*")
        return {path: digest for path, digest in found.items() if path.suffix != ".pyc"}


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path_factory, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy of the source is not a git checkout")
    origin = request.param
    folder = made_once(tmp_path_factory, origin, lambda folder: install(folder, origin))
    return Installation(folder, tmp_path)


def test_every_source_ships_and_no_private_run(installed):
    found = set(installed.files())
    assert {Path("_shipped", name) for name in source_files(*SHIPPED, "rig/benches")} <= found
    assert {Path(name).relative_to("rig/cipherwatt") for name in source_files("rig/ci*")} <= found
    assert not (installed.package / "_shipped/data/raw/private").exists()


def test_cycles_builds_into_the_users_cache_and_not_the_package(installed):
    before = installed.files()
    (installed.work / "add.c").write_text("volatile int x; void bench(void) { x++; }\n")
    answer = installed.run("cipherwatt", "cycles", "add.c", "--core", "cortex-m4", "--json")
    assert json.loads(answer)["instructions"] > 0
    assert list(installed.work.glob("cache/cipherwatt/emulator/*.so"))
    assert installed.files() == before


def test_a_run_is_not_given_the_commit_of_an_enclosing_repository(installed):
    code = "from cipherwatt.runs.machine import source_commit; print(source_commit())"
    assert installed.run("python", "-c", code) == "None\n"


@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_a_new_project_runs_its_jobs(installed):
    installed.run("cipherwatt", "init", "lab")
    installed.run("snakemake", "results/reference/tidy/silicon", inside="lab")
    assert (installed.work / "lab/results/reference/tidy/silicon/runs.json").exists()


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_a_new_project_builds_the_paper(installed):
    before = installed.files()
    installed.run("cipherwatt", "init", "lab")
    installed.run("snakemake", "all", inside="lab")
    results = installed.work / "lab/results/reference"
    assert (results / "paper.pdf").read_bytes().startswith(b"%PDF")
    recorded = bool(list(ROOT.glob("data/raw/reference/gateway-*")))
    assert (results / "tidy/gateway/cells.parquet").exists() == recorded
    assert list(installed.work.glob("cache/cipherwatt/bytecode/**/*.pyc"))
    assert installed.files() == before
