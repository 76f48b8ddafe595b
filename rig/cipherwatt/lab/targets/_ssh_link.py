"""One multiplexed SSH connection, and the scripts that tie a board's processes to it."""

import os
import select
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.meters.clock import Offset, RoundTrip, estimate_offset
from cipherwatt.lab.targets.host import Process

BEAT_S = 2
SILENCE_S = 10
"""Either end gives the other up after this long without a word."""
_LOGIN_TIMEOUT_S = 30
_EXCHANGES = 5
_SSH_FAILED = 255

# Owns the scratch folder and the writing end of a pipe in it, for as long as our heartbeat comes.
# A folder that has that pipe but no lock is what a power cut left behind.
_KEEPER = r"""
LC_ALL=C
[[ $EPOCHREALTIME ]] || { echo "bash 5 or later is needed" >&2; exit 1; }
prefix=${TMPDIR:-/tmp}/cipherwatt-ssh-
for old in "$prefix"*; do
  [[ -O $old && -p $old/.lifeline ]] && flock -n "$old" rm -rf "$old"
done
dir=$(mktemp -d "$prefix"XXXXXXXX) || exit
trap 'exec 9>&-; sleep 0.1; rm -rf "$dir"' EXIT
exec 8<"$dir" && flock 8 && mkfifo "$dir/.lifeline" && exec 9<>"$dir/.lifeline" || exit
printf '\nworkdir %s\n' "$dir"
while read -r -t "$1" asked; do [[ $asked ]] && echo "time $EPOCHREALTIME"; done
exit 0
"""

# Runs a command in a process group of its own, which is killed once the keeper's pipe closes.
_TETHER = r"""
cd "$1" && exec 8<>.lifeline 9<.lifeline 8>&- || exit
shift
exec 7>&2 2>/dev/null # Job control would report to the command's standard error.
set -m
HOME=$PWD PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin env -- "$@" 2>&7 7>&- 9<&- &
group=$!
set +m
exec <&- >&- 7>&-
{ read -r _ <&9; kill -KILL -- -$group; } &
wait $group
status=$?
kill -KILL -- $! -$group
exit $status
"""

# The rest is the user's own configuration.
_MASTER_OPTIONS = (
    # First, for OpenSSH before 8.7. It replaces the user's own list, and so must cover that too.
    "IgnoreUnknown=*",
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "ConnectTimeout=10",
    "ControlMaster=yes",
    "ControlPersist=no",
    "ForkAfterAuthentication=no",
    "LogLevel=INFO",
    "RemoteCommand=none",
    "SessionType=default",
    "StdinNull=no",
)


class SshLink:
    """The links of one rig share their `outages`, and all hang up at the first.

    Otherwise a client would wait out its own timeouts for a server that is gone.
    """

    def __init__(self, host: str, outages: list[str]) -> None:
        self._host, self._outages = host, outages
        self._closing = threading.Event()
        self._unread = b""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Not in TMPDIR, which may be too long for a socket's path.
        folder = tempfile.mkdtemp(prefix="cipherwatt-link-", dir="/tmp")
        self._ssh = ["ssh", "-T", "-a", "-x", "-S", f"{folder}/socket"]
        alive = f"ServerAliveInterval={BEAT_S}", f"ServerAliveCountMax={SILENCE_S // BEAT_S - 1}"
        master = [*self._ssh, *(f"-o{option}" for option in (*_MASTER_OPTIONS, *alive))]
        tidily = ["sh", "-c", """trap 'rm -rf "$0"' EXIT; trap : TERM; "$@" """, folder]
        self._master = subprocess.Popen(
            [*tidily, *master, "--", host, _bash(_KEEPER, str(SILENCE_S))],
            bufsize=0,
            stdin=PIPE,
            stdout=PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        self._heart = threading.Thread(target=self._beat, daemon=True)
        try:
            self.workdir = self._answer("workdir", _LOGIN_TIMEOUT_S)
        except BaseException:
            self._end(patience_s=0)
            raise
        self._heart.start()

    def start(self, argv: Sequence[str]) -> Process:
        if self._outages:
            raise TrialError(self._outages[0])
        # Should the master be gone, ssh must fail, and not make a connection of its own.
        shared_only = ["-F", os.devnull, "-oProxyCommand=false"]
        command = _bash(_TETHER, self.workdir, *argv)
        return _Command([*self._ssh, *shared_only, "--", self._host, command], self)

    def clock_offset(self) -> Offset:
        return estimate_offset(self._exchange() for _ in range(_EXCHANGES))

    def outage(self, wait_s: float) -> str | None:
        self._heart.join(wait_s)
        return self._outages[0] if self._outages else None

    def close(self) -> bool:
        """Whether the board is known to have cleaned up."""
        self._closing.set()
        self._heart.join()
        self._end(patience_s=SILENCE_S)
        return self._master.returncode == 0

    def _end(self, patience_s: float) -> None:
        with self._log, self._master:
            try:
                self._master.wait(patience_s)
            except subprocess.TimeoutExpired:
                os.killpg(self._master.pid, signal.SIGTERM)

    def _beat(self) -> None:
        assert self._master.stdin is not None
        while not self._outages and not self._closing.wait(BEAT_S):
            if self._master.poll() is not None:
                self._outages.append(self._failure())
            self._say(b"\n")
        self._master.stdin.close()

    def _exchange(self) -> RoundTrip:
        sent_s = time.time()
        self._say(b"time\n")
        return RoundTrip(sent_s, float(self._answer("time", SILENCE_S)), time.time())

    def _say(self, line: bytes) -> None:
        assert self._master.stdin is not None
        with suppress(OSError, ValueError):  # The missing answer tells more.
            self._master.stdin.write(line)

    def _answer(self, label: str, timeout_s: float) -> str:
        stdout = self._master.stdout
        assert stdout is not None
        deadline = time.monotonic() + timeout_s
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                if line.startswith(f"{label} ".encode()):
                    return line.decode(errors="replace").partition(" ")[2]
            ready, _, _ = select.select([stdout], [], [], max(0, deadline - time.monotonic()))
            if not ready or not (more := stdout.read(4096)):
                raise TrialError(self._outages[0] if self._outages else self._failure())
            self._unread += more

    def _failure(self) -> str:
        log = self._log.fileno()
        said = os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace").strip()
        return f"no link to {self._host}: {' '.join(said.splitlines()[-2:]) or 'no answer'}"


class _Command(Process):
    """Says why it failed if the link was the cause, on which ssh is silent."""

    def __init__(self, command: Sequence[str], link: SshLink) -> None:
        super().__init__(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
        self._link = link

    def communicate(
        self, input: bytes | None = None, timeout: float | None = None
    ) -> tuple[bytes, bytes]:
        out, err = super().communicate(input, timeout)
        wait_s = 2 * BEAT_S if self.returncode == _SSH_FAILED else 0
        outage = self._link.outage(wait_s) if self.returncode else None
        return (b"", outage.encode()) if outage else (out, err)


def _bash(script: str, *arguments: str) -> str:
    """ssh hands one string to the login shell."""
    return "exec " + shlex.join(["bash", "--norc", "-c", script, "cipherwatt", *arguments])
