"""The accel study's cycles as seconds on named platforms, and the numbers behind its figures."""

from typing import Any

import pandas as pd

from cipherwatt.analysis.stats import select, summarise
from cipherwatt.base import display
from cipherwatt.base.labels import Provenance
from cipherwatt.studies.accel.design import POSTS

CODE_PATHS = {
    "none": "Plain C",
    "instructions": "AES instructions",
    "assembly": "Big-number assembly",
    "peripheral": "ESP32 accelerator",
}
"""The name of each `accelerator` that the firmware reports."""
CLOCKS_MHZ = (160, 240)
"""The thesis's. An emulated sweep's cycles are turned into seconds at both."""
BOTH = "encrypt+decrypt"
SETTING = ["platform", "core", "clock_mhz", "provenance", "algorithm", "accelerated", "accelerator"]
_POINT = [*SETTING, "operation", "size"]
_CORES = display.NAMES | {"esp32": "ESP32", "host": "Host"}


def samples(cells: pd.DataFrame, rows: pd.DataFrame, connections: pd.DataFrame) -> pd.DataFrame:
    """A row for each sample. An emulated POST lasts as long as its captured connection."""
    if rows.empty:
        return pd.DataFrame(columns=[*_POINT, "repeat", "sample", "time_s"])
    table = on_platforms(cells).merge(rows)
    table["time_s"] = table["cycles"] / table["clock_hz"]
    if (traced := _is_traced(table)).any():
        lasted_s = connections.set_index(["trial", "connection"])["duration_s"]
        posts = pd.MultiIndex.from_frame(table.loc[traced, ["trial", "sample"]])
        table.loc[traced, "time_s"] = lasted_s.loc[posts].to_numpy()
    keys = [*_POINT, "repeat", "sample"]
    halves = select(table, operation=["encrypt", "decrypt"]).assign(operation=BOTH)
    both = halves.groupby(keys, as_index=False)[["time_s"]].sum()
    return pd.concat([table[[*keys, "time_s"]], both], ignore_index=True)


def on_platforms(cells: pd.DataFrame) -> pd.DataFrame:
    """Cells with `platform` and `clock_mhz`, 0 on a host. An emulated sweep comes twice."""
    if cells.empty:
        return pd.DataFrame(columns=SETTING)
    swept = (cells["provenance"] == Provenance.EMULATED) & ~_is_traced(cells)
    clocked = [cells[swept].assign(clock_hz=mhz * 10**6) for mhz in CLOCKS_MHZ]
    table = pd.concat([*clocked, cells[~swept]], ignore_index=True)
    table["clock_mhz"] = (table["clock_hz"] // 10**6).astype(int).where(table["core"] != "host", 0)
    alike = table.groupby(["core", "clock_mhz"])["device"].transform("nunique")
    table["platform"] = [
        _CORES.get(core, core) + (f", {mhz} MHz" if mhz else "") + (f" ({role})" if n > 1 else "")
        for core, mhz, role, n in zip(
            table["core"], table["clock_mhz"], table["device"], alike, strict=True
        )
    ]
    return table


def per_repeat(sampled: pd.DataFrame) -> pd.DataFrame:
    """The mean time of each point in each repeat, which is the unit of every interval."""
    sized = sampled.assign(size=sampled["size"].where(sampled["operation"] != "post", 0))
    return sized.groupby([*_POINT, "repeat"], as_index=False)[["time_s"]].mean()


def throughputs(points: pd.DataFrame) -> pd.DataFrame:
    """As the thesis defines it, for each repeat: the mean size over the mean time."""
    messages = select(points, operation=["encrypt", "decrypt", BOTH, "hash"])
    keys = [*SETTING, "operation", "repeat"]
    means = messages.groupby(keys, as_index=False)[["size", "time_s"]].mean()
    return means.assign(bytes_per_us=means["size"] / means["time_s"] / 1e6)


def times(points: pd.DataFrame, **where: Any) -> pd.DataFrame:
    return summarise(select(points, **where), _POINT, "time_s").assign(unit="s")


def once(table: pd.DataFrame) -> pd.DataFrame:
    """The rows without an emulator's second clock, which would only repeat its ratios."""
    emulated = table["provenance"] == Provenance.EMULATED
    return table[~emulated | (table["clock_mhz"] != CLOCKS_MHZ[1])]


def first_calls(cells: pd.DataFrame) -> pd.DataFrame:
    """For each sweep of messages: its smallest size just after a reset, over the same again."""
    table = on_platforms(cells)
    if "first_call_cycles" not in table:
        return pd.DataFrame(columns=[*SETTING, "excess"])
    table = table[(table["second_call_cycles"] > 0) & (table["algorithm"] != "modexp")]
    return table.assign(excess=table["first_call_cycles"] / table["second_call_cycles"])


def _is_traced(table: pd.DataFrame) -> "pd.Series[bool]":
    return (table["provenance"] == Provenance.EMULATED) & table["algorithm"].isin(POSTS)
