"""A scratch copy of the set-up scripts, and stand-ins for the programs that they call."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.orangepi.machine import qemu_version

ROOT = Path(__file__).resolve().parents[2]

_PYTHON = f"""
[[ $2 != cipherwatt.studies.* ]] || exec "{sys.executable}" "$@"
"""
_UV = """
echo "installer chatter"; cat >/dev/null
if [[ $1 == venv ]]; then
  rm -rf "${!#}"; mkdir -p "${!#}/bin"; ln -s "${0%/*}/venv-python" "${!#}/bin/python"
fi
"""


def copy_checkout(folder):
    shutil.copytree(ROOT / "env", folder / "env")
    (folder / "rig" / "cipherwatt").mkdir(parents=True)
    for name in ("run", "pyproject.toml", "flake.nix", "flake.lock"):
        shutil.copy(ROOT / name, folder)
    return folder


def skip_without_namespaces():
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rmn", "true"]).returncode:
        pytest.skip("user namespaces are not allowed here")


class Programs:
    """A folder to be the whole PATH: the basic utilities, and stand-ins that log their calls."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        basics = "bash cat chmod cksum comm dirname find flock ln mkdir mv readlink rm sort true"
        for name in [*basics.split(), "mount", "unshare"]:
            (folder / name).symlink_to(shutil.which(name))
        self.add("uv", _UV)
        self.add("venv-python", _PYTHON)

    def add(self, name, script=""):
        program = self.folder / name
        program.write_text(f'#!/usr/bin/env bash\necho "$*" >>"{program}.log"\n{script}\n')
        program.chmod(0o755)

    def calls(self, name):
        log = self.folder / f"{name}.log"
        return log.read_text().splitlines() if log.exists() else []


def source_files(*folders):
    """Those that git has or would take, by their names in the checkout."""
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *folders)
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def skip_without_the_board():
    """The QEMU of `nix develop` is too new for the cycle model's plugin."""
    try:
        qemu_version()
    except InputError as error:
        pytest.skip(str(error))
