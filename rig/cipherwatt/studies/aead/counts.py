"""From the cycles of whole processes to those of one packet, and on to its time and joules."""

import numpy as np
import pandas as pd

from cipherwatt.analysis.stats import select
from cipherwatt.base.labels import Provenance
from cipherwatt.studies.aead.design import OPERATIONS, PACKET_MIB, STEPS

_CODE = ["cipher", "key_bits", "path", "code_path", "hash_path", "accelerated"]
_BOARD = [f"device_{name}" for name in ("clock_hz", "idle_w", "busy_core_w", "profile")]
_REPEAT = [*_CODE, "repeat", *_BOARD]


def packet_cycles(cells: pd.DataFrame) -> pd.DataFrame:
    """The cycles to `encrypt` and to `decrypt`, for each repeat and size that has all its steps.

    The kernel's are left out: they are timer ticks, as many as the emulator is slow.
    """
    keys = [*_REPEAT, "packet_bytes"]
    counted = cells.reindex(columns=[*keys, "until", "device_user_cycles"]).dropna()
    ends = counted.pivot(index=keys, columns="until", values="device_user_cycles")
    steps = ends.reindex(columns=list(STEPS)).astype(float).diff(axis=1)
    return steps[list(OPERATIONS)].dropna().rename_axis(columns=None).reset_index()


def as_if_timed(cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `cells` and `rows` of trials of one run each, on one busy core at the meter's clock."""
    trials, rows = [], []
    for trial, (_, counted) in enumerate(packet_cycles(cells).groupby(_REPEAT)):
        if len(counted) < 2:
            continue
        own = counted.iloc[0]
        calls = pd.DataFrame({"packet_bytes": [mib << 20 for mib in PACKET_MIB]})
        for operation in OPERATIONS:
            cycles = _along_the_line(counted, operation, calls["packet_bytes"])
            calls[f"{operation}_ns"] = 1e9 * cycles / own["device_clock_hz"]
        seconds = calls.filter(like="_ns").to_numpy().sum() / 1e9
        joules = seconds * (own["device_idle_w"] + own["device_busy_core_w"])
        rows.append(calls.assign(trial=trial, first_call=False))
        trials.append(
            own[_REPEAT].to_dict()
            | {"trial": trial, "runs": 1, "duration_s": seconds, "device_energy_j": joules}
            | {"device_provenance": Provenance.MODELLED.value}
        )
    return pd.DataFrame(trials), pd.concat(rows or [pd.DataFrame()], ignore_index=True)


def per_byte(cells: pd.DataFrame) -> pd.DataFrame:
    """`packet_cycles` of the largest packet that was counted, for each of its bytes."""
    cycles = packet_cycles(cells)
    largest = select(cycles, packet_bytes=cycles["packet_bytes"].max())
    return largest.assign(**{name: largest[name] / largest["packet_bytes"] for name in OPERATIONS})


def _along_the_line(counted: pd.DataFrame, operation: str, sizes: "pd.Series[int]") -> np.ndarray:
    """A model without caches prices a packet as its key set-up, and the same for every byte."""
    line = np.polyfit(counted["packet_bytes"].astype(float), counted[operation], deg=1)
    return np.asarray(np.polyval(line, sizes))
