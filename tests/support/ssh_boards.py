"""Two boards for the SSH target: real sshds, in two network namespaces with a cable between them.

The `ssh` on PATH is the real one, run in the client's namespace with a configuration of our own.
So it can reach nothing else, and pulling the cable cuts off the server alone.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import read_until, run
from cipherwatt.studies.across.recording import load_bench

needs_sshd = pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("sshd"), reason="sshd separates privileges only as root"
)
ROLES = ("server", "client")
TARGETS = {role: {"kind": "ssh", "host": f"{role}-board"} for role in ROLES}

_SSHD = """\
ListenAddress {address}
HostKey {folder}/key
AuthorizedKeysFile {folder}/key.pub
StrictModes no
PidFile none
LogLevel INFO
SetEnv HOME={home} TMPDIR={home}/tmp PATH={home}/bin:/usr/bin:/bin
"""
# From RequestTTY on, these are a user's habits, which the target must not depend on or trip over.
_SSH = """\
Host server-board
  HostName 198.18.0.1
Host client-board
  HostName 198.18.0.2
Host absent-board
  HostName 198.18.0.2
  Port 2222
Host *
  IdentityFile {folder}/key
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile {folder}/known_hosts
  StrictHostKeyChecking accept-new
  KexAlgorithms curve25519-sha256
  RequestTTY force
  RemoteCommand false
  ControlPersist 1h
  ControlPath {folder}/users-own
  IgnoreUnknown UseKeychain
  UseKeychain yes
  ForkAfterAuthentication yes
  SessionType none
  StdinNull yes
"""


class Boards:
    def __init__(self, folder, rig):
        self.folder = folder
        self.namespaces = {role: rig.target(role) for role in ROLES}

    def home(self, role):
        return self.folder / role

    def cable(self, state):
        run(self.namespaces["server"], "ip", "link", "set", "eth0", state)

    def leftovers(self):
        """Scratch folders, and the processes that work in them."""
        scratch = [self.home(role) / "tmp" for role in ROLES]
        found = [path for folder in scratch for path in folder.iterdir()]
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if any((process / "cwd").readlink().is_relative_to(s) for s in scratch):
                    found.append((process / "comm").read_text().strip())
            except OSError:
                continue
        return found


@contextmanager
def two_boards(folder):
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / "key"], check=True)
    (folder / "config").write_text(_SSH.format(folder=folder))
    with Rig(load_bench("local"), "gateway") as rig, pytest.MonkeyPatch.context() as patch:
        boards = Boards(folder, rig)
        for role, namespace in boards.namespaces.items():
            home = boards.home(role)
            (home / "tmp").mkdir(parents=True)
            settings = _SSHD.format(address=namespace.address, folder=folder, home=home)
            (home / "sshd_config").write_text(settings)
            serve = 'mount -t tmpfs none /run && mkdir /run/sshd && exec "$0" -D -e -f "$1"'
            command = ["sh", "-c", serve, shutil.which("sshd"), str(home / "sshd_config")]
            sshd = namespace.start(["unshare", "--mount", *command])
            read_until(sshd, sshd.stderr, b"listening", "sshd")
        enter = f"nsenter --net --target={boards.namespaces['client'].holder_pid}"
        ssh = f"{shutil.which('ssh')} -F {folder}/config"
        write_program(folder / "bin/ssh", f'exec {enter} {ssh} "$@"')
        patch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
        yield boards


def write_program(path, line):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


def write_bench(project, **keys):
    """The bench `lab`: by default, the gateway study on the two boards."""
    bench = {"targets": TARGETS, "studies": {"gateway": {"targets": list(ROLES)}}} | keys
    (project / "rig/benches/lab.yaml").write_text(yaml.safe_dump(bench))


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
