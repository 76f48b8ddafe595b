"""`cipherwatt frames` beside one bare `tshark -T fields` pass, each as a whole process.

./run python benchmarks/captures.py [CAPTURE]

Ratios are to the barest pass there is: one field, and no name look-ups.
"""

import json
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from cipherwatt.base.project import SOURCE
from cipherwatt.readers.captures.fields import COLUMNS

SEED = SOURCE / "tests" / "fixtures" / "captures" / "https.pcap"
COPIES = 2000
ROUNDS = 2
TARGET = 1.25
ADDRESSES = slice(26, 34)  # of IPv4 in an Ethernet frame


def records(pcap: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    position = 24
    while position < len(pcap):
        seconds, length = struct.unpack_from("<I4xI", pcap, position)
        yield seconds, pcap[position + 4 : position + 16], pcap[position + 16 :][:length]
        position += 16 + length


def multiply(seed: bytes, target: Path) -> None:
    """A TLS 1.2 and a TLS 1.3 download, again each second on another loopback address."""
    frames = list(records(seed))
    with target.open("wb") as file:
        file.write(seed[:24])
        for copy in range(COPIES):
            for seconds, header, frame in frames:
                moved = bytearray(frame)
                moved[ADDRESSES] = struct.pack(">BBH", 127, 1, copy + 1) * 2
                file.write(struct.pack("<I", seconds + copy) + header + moved)


def timed(command: list[str]) -> tuple[float, bytes]:
    start = time.perf_counter()
    answer = subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start, answer.stdout


def compare(capture: Path) -> None:
    tshark = ["tshark", "-n", "-r", str(capture), "-T", "fields"]
    ours = [sys.executable, "-m", "cipherwatt", "frames", str(capture)]
    fields = [f"-e{name}" for names in COLUMNS.values() for name in names]
    commands = {
        "`tshark -T fields`, frame.len alone": [*tshark, "-e", "frame.len"],
        "`tshark -T fields`, the fields we read": [*tshark, *fields],
        "`cipherwatt frames`": ours,
        "`cipherwatt frames --json`": [*ours, "--json"],
    }
    rounds = [[timed(command) for command in commands.values()] for _ in range(ROUNDS)]
    lengths, result = rounds[0][0][1], json.loads(rounds[0][-1][1])
    if result["wire_bytes"] + result["pseudo_header_bytes"] != sum(map(int, lengths.split())):
        sys.exit("cipherwatt and tshark disagree about the bytes")
    best = [min(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True)]
    print(f"{result['frames']:,} frames, {len(result['connections']):,} connections\n")
    print(f"| Command | Best of {ROUNDS} (s) | Ratio (target: {TARGET}) |\n|---|--:|--:|")
    for name, seconds in zip(commands, best, strict=True):
        print(f"| {name} | {seconds:.2f} | {seconds / best[0]:.2f} |")


def main() -> None:
    if len(sys.argv) > 1:
        compare(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder) / "https.pcap"
        multiply(SEED.read_bytes(), capture)
        compare(capture)


if __name__ == "__main__":
    main()
