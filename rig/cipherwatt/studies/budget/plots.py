"""How the budget study's tables look. Its figures are shaped in the notebook."""

from collections.abc import Callable

import pandas as pd

from cipherwatt.analysis.cost import model
from cipherwatt.analysis.tables import rejoined
from cipherwatt.base import display
from cipherwatt.base.text import number, percent
from cipherwatt.report.layout import Columns, Layout
from cipherwatt.studies.budget.words import NAMES, duration, kilobytes

platforms_layout = Columns(
    {"name": "Platform", "core": "Core", "clock_hz": "MHz", "flash_bytes": "Flash (KiB)"}
    | {"ram_bytes": "RAM (KiB)", "voltage_v": "V", "power_w": "mW"},
    display.NAMES,
    formats=dict.fromkeys(("flash_bytes", "ram_bytes"), lambda size: size // 1024)
    | {"clock_hz": lambda hz: hz / 1e6, "power_w": lambda watts: number(watts * 1e3, 4)},
)


def radios_layout(table: pd.DataFrame) -> pd.DataFrame:
    table = rejoined(table)
    columns = {"kbit/s": table["throughput_bit_s"] / 1e3, "Idle mW": table["idle_power_w"] * 1e3}
    for way in model.PER_DIRECTION:
        columns[f"{way.upper()} mW"] = table[f"{way}_power_w"] * 1e3
        columns[f"{way.upper()} µJ/B"] = table[f"{way}_j_per_byte"] * 1e6
        columns[f"{way.upper()} printed"] = table[f"published_{way}_j_per_byte"] * 1e6
    shown = pd.DataFrame(columns).map(number, digits=4)
    return pd.concat([table["name"].map(NAMES).rename("Radio"), shown], axis=1)


def shares_layout(*labels: str) -> Layout:
    """A row for each platform and label. For each of the inputs, a total and a share."""

    def layout(table: pd.DataFrame) -> pd.DataFrame:
        table = table.set_index(["profile", "radio", *labels])
        columns = {}
        for inputs, rows in table.groupby("inputs", sort=False):
            heading = "Solved" if inputs == "published" else str(inputs).capitalize()
            columns[f"{heading} µJ"] = (rows["value"] * 1e6).map(lambda total: number(total, 4))
            columns[f"{heading} share"] = rows["communication_share"].map(percent)
        return _named(pd.concat(columns, axis=1).reset_index(), ["profile", "radio", *labels])

    return layout


def checks_layout(table: pd.DataFrame) -> pd.DataFrame:
    table = rejoined(table)
    scale = table["unit"].map({"s": 1e6, "J/B": 1e9})
    return _named(table[["profile", "operation"]], ["profile", "operation"]).assign(
        Unit=table["unit"].map({"s": "µs a block", "J/B": "nJ/B"}),
        Printed=table["published"] * scale,
        Solved=table["value"] * scale,
    )


def sessions_layout(table: pd.DataFrame) -> pd.DataFrame:
    return _across(table, ["scenario", "profile", "radio", "inputs"], "setup", duration)


def parity_layout(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(within=[f"{w:g} × AES-GCM" for w in table["within"]])
    return _across(table, ["profile", "radio", "inputs", "scheme"], "within", kilobytes)


def assumptions_layout(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(radio=[f"{NAMES[radio]} µW" for radio in table["radio"]])
    rows = ["scenario", "inputs", "wifi_swapped", "idle"]
    return _across(table, rows, "radio", lambda watts: number(watts * 1e6))


_CALL = {"device": "Device", "operation": "Operation"}
cycles_layout = Columns(
    _CALL
    | {"flash_wait_states": "Waits", "interval": "Cycles", "wait_cycles": "Each wait"}
    | {"n": "n", "first_call_cycles": "First call"}
    | {f"{memory}_bytes": f"{memory.title()} B" for memory in ("flash", "stack", "heap")},
    NAMES,
)
metered_layout = Columns(
    _CALL | {"interval": "µJ a call", "n": "n", "warnings": "Warnings"}, NAMES, scale=1e6
)


def _across(
    table: pd.DataFrame, rows: list[str], column: str, spell: Callable[[float], str]
) -> pd.DataFrame:
    wide = table.pivot_table("value", rows, column, aggfunc="first", sort=False).map(spell)
    return _named(wide.rename(columns=NAMES).reset_index(), rows)


def _named(table: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    table = table.assign(**{c: [NAMES.get(cell, cell) for cell in table[c]] for c in labels})
    headings = {"profile": "Platform", "setup": "Set-up", "direction": "Way"}
    headings |= {"wifi_swapped": "Wi-Fi swapped", "idle": "With idle"}
    table = table.rename(columns={c: headings.get(c, c.capitalize()) for c in labels})
    return table.rename_axis(columns=None)


LOOKS = {
    "table1": platforms_layout,
    "table2": radios_layout,
    "cycles": cycles_layout,
    "metered": metered_layout,
    "table6": shares_layout("setup"),
    "checks": checks_layout,
    "table7": shares_layout("direction", "mode"),
    "parity": parity_layout,
    "sessions": sessions_layout,
    "assumptions": assumptions_layout,
}
