"""The paper's tables: the numbers behind each, and how it is laid out."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import pandas as pd

from cipherwatt.analysis.budget import model
from cipherwatt.analysis.budget.model import Recipe
from cipherwatt.catalog import Platform, Radio
from cipherwatt.labels import Provenance
from cipherwatt.report.budget.words import NAMES, duration, kilobytes, percent
from cipherwatt.report.text import interval, number

Layout = Callable[[pd.DataFrame], pd.DataFrame]


def platforms(platforms: Sequence[Platform]) -> pd.DataFrame:
    keys = {"name", "core", "clock_hz", "power_w", "voltage_v", "flash_bytes", "ram_bytes"}
    rows = [p.model_dump(include=keys) for p in platforms]
    return pd.DataFrame(rows).assign(provenance=Provenance.PUBLISHED.value)


def platforms_layout(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Platform": table["name"],
            "Core": table["core"].map(NAMES),
            "MHz": table["clock_hz"] / 1e6,
            "Flash (KiB)": table["flash_bytes"] // 1024,
            "RAM (KiB)": table["ram_bytes"] // 1024,
            "V": table["voltage_v"],
            "mW": [number(watts * 1e3, 4) for watts in table["power_w"]],
        }
    )


def radios(radios: Sequence[Radio], printed: pd.DataFrame) -> pd.DataFrame:
    """Energy per byte by Equation 2, beside the printed one."""
    keys = {"name", "throughput_bit_s", "tx_power_w", "rx_power_w", "idle_power_w"}
    table = pd.DataFrame(radio.model_dump(include=keys) for radio in radios)
    for way, energy_j in model.PER_DIRECTION.items():
        table[f"{way}_j_per_byte"] = [energy_j(radio, 1) for radio in radios]
        as_printed = printed.set_index("radio")[f"{way}_uj_per_byte"] / 1e6
        table[f"published_{way}_j_per_byte"] = table["name"].map(as_printed)
    return table.assign(provenance=Provenance.MODELLED.value)


def radios_layout(table: pd.DataFrame) -> pd.DataFrame:
    columns = {"kbit/s": table["throughput_bit_s"] / 1e3, "Idle mW": table["idle_power_w"] * 1e3}
    for way in model.PER_DIRECTION:
        columns[f"{way.upper()} mW"] = table[f"{way}_power_w"] * 1e3
        columns[f"{way.upper()} µJ/B"] = table[f"{way}_j_per_byte"] * 1e6
        columns[f"{way.upper()} printed"] = table[f"published_{way}_j_per_byte"] * 1e6
    shown = pd.DataFrame(columns).map(number, digits=4)
    return pd.concat([table["name"].map(NAMES).rename("Radio"), shown], axis=1)


def algorithms() -> pd.DataFrame:
    return _of_model(
        {"Algorithm": name, "Computation": _sum(recipe), "In basic operations": _expanded(recipe)}
        for name, recipe in model.ALGORITHMS.items()
    )


def setup_computation() -> pd.DataFrame:
    return _of_model(
        {
            "Set-up": NAMES[name],
            "Computation": _sum(recipe),
            "In basic operations": _expanded(recipe),
        }
        for name, (recipe, _) in model.SETUPS.items()
    )


def setup_communication() -> pd.DataFrame:
    return _of_model(
        {"Set-up": NAMES[name], "Objects": _sum(s.exchanges), "Bytes each way": s.bytes_each_way}
        for name, s in model.SETUPS.items()
    )


def schemes() -> pd.DataFrame:
    rows = []
    for scheme, steps in model.SCHEMES.items():
        for side, step in steps.items():
            hashing = f"H(M + {_sum({'Y': step.hashed_points})})"
            cipher = {"E(M)" if side == "sign" else "D(M)": 1} if step.encrypts else {}
            computation = _sum({**step.computes, hashing: 1, **cipher})
            rows.append({"Scheme": NAMES[scheme], "Step": side, "Computation": computation})
    return _of_model(rows)


def with_printed(ours: pd.DataFrame, printed: pd.DataFrame, total: str) -> pd.DataFrame:
    """Table 6 or 7 as printed, above our rows and in their columns. `total` is in microjoules."""
    rows = printed.assign(
        inputs="printed",
        device=printed["platform"],
        profile=printed["platform"],
        value=printed[total] / 1e6,
        computation_share=printed["computation_percent"] / 100,
        communication_share=printed["communication_percent"] / 100,
    )
    return pd.concat([rows.reindex(columns=ours.columns), ours], ignore_index=True)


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


def cycles_layout(table: pd.DataFrame) -> pd.DataFrame:
    shown = _named(table[["device", "operation"]], ["device", "operation"])
    shown["Cycles"] = list(map(interval, table["value"], table["low"], table["high"]))
    headings = {"n": "n", "first_call_cycles": "First call"}
    headings |= {f"{memory}_bytes": f"{memory.title()} B" for memory in ("flash", "stack", "heap")}
    return shown.join(table[list(headings)].rename(columns=headings))


def metered_layout(table: pd.DataFrame) -> pd.DataFrame:
    shown = _named(table[["device", "operation"]], ["device", "operation"])
    shown["µJ a call"] = list(
        map(interval, *(table[end] * 1e6 for end in ("value", "low", "high")))
    )
    return shown.assign(n=table["n"], Warnings=table["warnings"])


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


def _of_model(rows: Iterable[Mapping[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows)).assign(provenance=Provenance.PUBLISHED.value)


def _sum(recipe: Recipe) -> str:
    return " + ".join(name if n == 1 else f"{n} {name}" for name, n in recipe.items() if n)


def _expanded(recipe: Recipe) -> str:
    return _sum(
        {name: model.amount(recipe, of) // each for name, (of, each) in model.BASIC.items()}
    )
