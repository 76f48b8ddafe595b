"""`cipherwatt energy` beside pandas.read_csv and numpy.trapezoid: whole process, time and memory.

./run python benchmarks/traces.py [--rows N] [--ten-times]
"""

import argparse
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

RATE_HZ = 100_000
VOLTS = 3.0
REPEATS = 5
OURS = [sys.executable, "-m", "cipherwatt", "energy", "--json", "--voltage", str(VOLTS)]
PEER = f"""
import json, sys, numpy, pandas
table = pandas.read_csv(sys.argv[1])
charge = numpy.trapezoid(table["Current(uA)"].to_numpy(), table["Timestamp(ms)"].to_numpy()) / 1e9
print(json.dumps({{"samples": len(table), "energy_j": charge * {VOLTS}}}))
"""


@dataclass(frozen=True)
class Run:
    wall_s: float
    cpu_s: float
    peak_mb: float
    samples: int
    energy_j: float


def microamps() -> list[float]:
    """One second of a radio that wakes ten times."""
    return [
        round((8_000 if i % 10_000 < 1_000 else 120) + 40 * math.sin(i), 3) for i in range(RATE_HZ)
    ]


def csv_blocks(rows: int) -> Iterator[bytes]:
    """A PPK2 export. Each second is the same text under new timestamps, so it is quick to make."""
    second = b"".join(b"@%06.2f,%.3f\n" % (i / 100, value) for i, value in enumerate(microamps()))
    yield b"Timestamp(ms),Current(uA)\n"
    for number in range(rows // RATE_HZ):
        yield second.replace(b"@", b"%d" % number)


def write_csv(path: Path, rows: int) -> None:
    with path.open("wb") as file:
        file.writelines(csv_blocks(rows))


def write_ppk2(path: Path, rows: int) -> None:
    second = b"".join(struct.pack("<f", value) + b"\x55\x55" for value in microamps())
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("metadata.json", json.dumps({"metadata": {"samplesPerSecond": RATE_HZ}}))
        with archive.open("session.raw", "w", force_zip64=True) as samples:
            samples.writelines(second for _ in range(rows // RATE_HZ))


def write_jls(path: Path, rows: int) -> None:
    import numpy as np
    import pyjls

    second = (np.array(microamps()) / 1e6).astype(np.float32)
    with pyjls.Writer(str(path)) as writer:
        writer.source_def(1, name="benchmark")
        writer.signal_def(1, 1, sample_rate=RATE_HZ, name="current", units="A")
        for start in range(0, rows, RATE_HZ):
            writer.fsr_f32(1, start, second)


def run(command: list[str], feed: Iterable[bytes] = ()) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.writelines(feed)
        process.stdin.close()
        answer = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    wall_s, cpu_s = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Run(wall_s, cpu_s, usage.ru_maxrss * 1024 / 1e6, answer["samples"], answer["energy_j"])


def best(commands: dict[str, list[str]]) -> dict[str, Run]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(REPEATS)]
    return {name: min((r[name] for r in rounds), key=lambda r: r.wall_s) for name in commands}


def measure(folder: Path, rows: int, ten_times: bool) -> dict[str, Run]:
    # A child's peak memory starts at its parent's, so the files are written in another process.
    paths = [folder / f"trace.{suffix}" for suffix in ("csv", "ppk2", "jls")]
    with ProcessPoolExecutor(1) as pool:
        for write, path in zip((write_csv, write_ppk2, write_jls), paths, strict=True):
            pool.submit(write, path, rows).result()
    without_gcc = ["env", "PATH=", f"CIPHERWATT_CACHE={folder / 'cache'}"]
    commands = {"pandas.read_csv + numpy.trapezoid": [sys.executable, "-c", PEER, str(paths[0])]}
    commands |= {f"cipherwatt, {path.suffix}": [*OURS, str(path)] for path in paths}
    commands["cipherwatt, .csv without gcc"] = [*without_gcc, *OURS, str(paths[0])]
    runs = best(commands)
    for name, result in runs.items():
        expected = next(iter(runs.values())).energy_j
        if result.samples != rows or not math.isclose(result.energy_j, expected, rel_tol=1e-6):
            sys.exit(f"{name}: {result.energy_j} J from {result.samples} rows, not {expected} J")
    if ten_times:
        runs["cipherwatt, .csv through a pipe"] = run([*OURS, "/dev/stdin"], csv_blocks(10 * rows))
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000, help="rounded to 100,000")
    parser.add_argument("--ten-times", action="store_true", help="also stream ten times as many")
    arguments = parser.parse_args()
    rows = max(1, round(arguments.rows / RATE_HZ)) * RATE_HZ
    with tempfile.TemporaryDirectory() as folder:
        runs = measure(Path(folder), rows, arguments.ten_times)
    peer = next(iter(runs.values()))
    print("| Reader | Rows | Wall (s) | CPU (s) | Peak memory (MB) | Rows a second, to pandas |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, result in runs.items():
        speed = result.samples / result.wall_s / (peer.samples / peer.wall_s)
        print(
            f"| {name} | {result.samples:,} | {result.wall_s:.2f} | {result.cpu_s:.2f} "
            f"| {result.peak_mb:.0f} | {speed:.2f}× |"
        )


if __name__ == "__main__":
    main()
