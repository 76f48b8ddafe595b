"""Cycle counts for the budget study's tests: round numbers, to work answers by hand."""

import pandas as pd

from cipherwatt.analysis.cost import solve
from cipherwatt.base import project
from cipherwatt.runs.format import Manifest, Outcome, Trial
from cipherwatt.runs.writer import RunWriter

# Operation: cycles and message bytes.
CYCLES = {
    "point-add": (10_000, None),
    "point-double": (8_000, None),
    "point-multiply": (4_000_000, None),
    "fixed-point-multiply": (2_000_000, None),
    "aes-ecb": (25_600, 256),
    "aes-cbc": (25_600, 256),
    "aes-ctr": (25_600, 256),
    "aes-gcm": (51_200, 256),
    "aes-ccm": (51_200, 256),
    "sha256": (5_500, 55),
    "sha3-256": (18_900, 135),
}
_SAMPLES = """# cipherwatt-samples: 1
# provenance: measured
# sampling: instant
# epoch_s: 100
time_s,current_a,voltage_v
"""


def published_nodes():
    return solve.published_nodes(project.PUBLISHED / "budget")


def cycles(device="m4", core="cortex-m4", provenance="emulated", slower=1):
    """A row for each of three inputs."""
    return pd.DataFrame(
        {"device": device, "operation": operation, "core": core, "provenance": provenance}
        | {"message_bytes": size, "clock_hz": 25e6, "input": index, "cycles": count * slower}
        | {"first_call_cycles": count, "flash_bytes": 1000, "stack_bytes": 100, "heap_bytes": 0}
        for operation, (count, size) in CYCLES.items()
        for index in range(3)
    )


def record(bench, table):
    """Store `table` as the bench's budget run."""
    writer = _writer(bench)
    for (device, operation), rows in table.groupby(["device", "operation"]):
        values = {key: rows[key].iloc[0] for key in ("core", "provenance")}
        values["message_bytes"] = CYCLES[operation][1]
        trial = Trial(
            cell={"device": device, "operation": operation}, repeat=0, epoch_s=0, took_s=0
        )
        writer.append(trial, Outcome(values, rows[["input", "cycles"]].to_dict("records")))
    writer.finish()
    return writer.path


def record_metered(bench, currents_a):
    """Store a run of an M0+ board at 32 MHz and 3 V, with a repeat for each steady current."""
    writer = _writer(bench)
    for operation, (count, size) in CYCLES.items():
        calls = 32_000_000 // count + 1
        values = {"core": "cortex-m0plus", "provenance": "measured", "clock_hz": 32_000_000}
        values |= {"message_bytes": size, "metered_calls": calls, "first_call_cycles": count}
        values |= {"flash_bytes": 1000, "stack_bytes": 100, "heap_bytes": 0}
        values |= {"start_epoch_s": 100.5, "end_epoch_s": 100.5 + calls * count / 32e6}
        for repeat, current_a in enumerate(currents_a):
            rows = [{"input": 2 * repeat + n, "cycles": count} for n in range(2)]
            samples = _SAMPLES + "".join(f"{n / 10},{current_a},3\n" for n in range(21))
            cell = {"device": "board", "operation": operation}
            writer.append(
                Trial(cell=cell, repeat=repeat, epoch_s=0, took_s=0),
                Outcome(values, rows, attachments={"samples.ina.board.csv": samples.encode()}),
            )
    writer.finish()
    return writer.path


def _writer(bench):
    manifest = Manifest(
        bench=bench,
        study="budget",
        grid="smoke",
        seed=1,
        basis="stand-in",
        planned_trials=1,
        started="2020",
    )
    return RunWriter(project.raw_dir(bench) / "budget-smoke", manifest)
