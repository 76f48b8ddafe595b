"""Driving Siege, and timing its load without its start-up and shut-down."""

import re
from dataclasses import dataclass

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.openssl import openssl_conf
from cipherwatt.lab.targets.host import Host, finish, read_until, run
from cipherwatt.readers.siege import parse_siege

_SETTINGS = b"""\
accept-encoding = gzip
benchmark = true
color = off
connection = close
json_output = false
limit = 1024
logging = false
parser = false
protocol = HTTP/1.1
quiet = false
show-logfile = false
verbose = false
"""


# On the server: poll until a new connection arrives, and print the time just before.
_AWAIT_FIRST_CONNECTION = r"""
count() { local _ rest; while read -r kind _ _ _ _ _ opened rest; do
  [[ $kind == Tcp: && $opened != Passive* ]] && break; done </proc/net/snmp; }
count; before=$opened; echo watching
while now=$EPOCHREALTIME; count; ((opened == before && SECONDS < 20)); do
  quiet=$now; read -rt 0.0002; done
echo "quiet until ${quiet:-$now}"
"""

# On the client: pass Siege's output on, and print the time at which its summary begins.
# The counters of its interface, $0, stand before and after.
_STAMP_SUMMARY = r"""
set -eo pipefail
traffic() { local name counts; while IFS=': ' read -r name counts; do
  if [[ $name == "$0" ]]; then echo "interface $counts"; fi; done </proc/net/dev; }
traffic
siege "$@" 2>&1 | while IFS= read -r line; do
  [[ $line == Transactions:* ]] && echo "summary at $EPOCHREALTIME"; printf '%s\n' "$line"; done
traffic
"""
_TRAFFIC = {"down_bytes": 0, "down_frames": 1, "up_bytes": 8, "up_frames": 9}
"""Their columns in /proc/net/dev."""
_PAUSE_BEFORE_SUMMARY_S = 0.01
"""Siege sleeps this long between its last transaction and its summary."""
_CLOCK_STEP_S = 0.01


@dataclass(frozen=True)
class Load:
    requests: int
    start_epoch_s: float
    end_epoch_s: float
    output: str

    @property
    def traffic(self) -> dict[str, int]:
        """What the client's interface received and sent. A 32-bit board's counters wrap."""
        before, after = map(str.split, re.findall(r"^interface (.*)", self.output, re.MULTILINE))
        grown = {name: int(after[place]) - int(before[place]) for name, place in _TRAFFIC.items()}
        return {name: count + 2**32 * (count < 0) for name, count in grown.items()}


class Siege:
    def __init__(self, client: Host, server: Host, version: str, group: str) -> None:
        self._client, self._server = client, server
        self._env = {"HOME": str(client.workdir), "OPENSSL_CONF": "openssl.cnf", "LC_ALL": "C"}
        pinned = openssl_conf(MinProtocol=version, MaxProtocol=version, Groups=group)
        client.put({".siege/siege.conf": _SETTINGS, "openssl.cnf": pinned})

    def version(self) -> str:
        return run(self._client, "siege", "--version", env=self._env).split("\n")[0].strip()

    def fetch(self, urls: list[str]) -> str:
        """One transaction for each URL, in order."""
        self._client.put({"urls.txt": "".join(f"{url}\n" for url in urls).encode()})
        return self._siege(len(urls), 30, "--concurrent=1", "--reps=once", "--file=urls.txt")[1]

    def load(self, url: str, clients: int, requests_per_client: int, timeout_s: float) -> Load:
        """The load runs from the server's first connection to the client's last transaction."""
        watcher = self._server.start(["bash", "-c", _AWAIT_FIRST_CONNECTION], {"LC_ALL": "C"})
        read_until(watcher, watcher.stdout, b"watching\n", "bash")
        requests = clients * requests_per_client
        options = f"--concurrent={clients}", f"--reps={requests_per_client}", url
        elapsed_s, output = self._siege(requests, timeout_s, *options)
        start_s = _stamp("quiet until", finish(watcher, "bash", 5)) - self._server.clock_offset_s
        end_s = _stamp("summary at", output) - self._client.clock_offset_s - _PAUSE_BEFORE_SUMMARY_S
        # Siege's own coarse clock bounds the end, should another version pause for longer.
        return Load(requests, start_s, min(end_s, start_s + elapsed_s + _CLOCK_STEP_S), output)

    def _siege(self, requests: int, timeout_s: float, *options: str) -> tuple[float, str]:
        script = "bash", "-c", _STAMP_SUMMARY, self._client.interface
        command = *script, "--rc=.siege/siege.conf", *options
        output = finish(self._client.start(command, self._env), "siege", timeout_s)
        # Siege exits with 0 even if every connection was refused.
        summaries = parse_siege(output)
        succeeded = summaries[0].successful_transactions if summaries else 0
        if succeeded != requests:
            errors = dict.fromkeys(re.findall(r"\[(?:error|alert)\] *(.+)", output))
            raise TrialError(
                f"{succeeded} of {requests} requests succeeded. {' '.join(errors)}"[:400]
            )
        return summaries[0].elapsed_s, output


def _stamp(label: str, output: str) -> float:
    if not (found := re.search(rf"{label} (\d+\.\d+)", output)):
        raise TrialError("the host's bash prints no time: version 5 or later is needed")
    return float(found[1])
