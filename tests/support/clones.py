"""A copy of the checkout to edit, with a small stored run of every study as the bench `lab`."""

import shutil
import sys

from cipherwatt.base.project import cache_dir
from support.checkout import ROOT, source_files
from support.projects import digests, succeed
from support.releases import RELEASES, unpack_project

_SOURCES = "Snakefile data/p* data/radios env/debian firmware notebooks paper profiles rig workflow"


class Clone:
    def __init__(self, folder):
        self.folder = folder

    def fill(self):
        for name in source_files(*_SOURCES.split()):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        stored = unpack_project(RELEASES[0], self.folder / "stored")
        shutil.move(stored / "data/raw", self.folder / "data/raw")
        shutil.rmtree(stored)
        return self

    def copy(self, folder):
        return Clone(shutil.copytree(self.folder, folder, symlinks=True))

    def python(self, *arguments, inside="."):
        places = {"PYTHONPATH": str(self.folder / "rig"), "CIPHERWATT_CACHE": str(cache_dir())}
        return succeed(self.folder / inside, sys.executable, *arguments, **places)

    def snakemake(self, *arguments, bench="lab"):
        return self.python("-m", "snakemake", *arguments, "--config", f"bench={bench}")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text, name
        (self.folder / name).write_text(text.replace(old, new, 1))

    def results(self):
        """Without the logs and the executed notebooks' bytes, which hold times."""
        found = digests(self.folder / "results", "**/*")
        timed = ("logs", "notebooks", "receipts")
        return {path: path.parts[1] in timed or digest for path, digest in found.items()}
