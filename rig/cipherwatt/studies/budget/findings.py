"""The study's findings as sentences. Every number and every comparison comes from the data."""

import math
from collections.abc import Callable, Mapping

import pandas as pd

from cipherwatt.analysis.budget.claims import PRINTED_PARITY_BYTES
from cipherwatt.analysis.claims import SAME
from cipherwatt.analysis.stats import select
from cipherwatt.labels import Provenance
from cipherwatt.report.budget.words import NAMES, duration, kilobytes, percent, span
from cipherwatt.report.text import number

_ON = {
    "published": "on the paper's costs",
    "emulated": "on emulated cycles",
    "measured": "on this bench's boards",
}


def checks(setups: pd.DataFrame, in_text: pd.DataFrame) -> str:
    """How the solved costs meet the printed numbers that were not used to solve for them."""
    shares = setups.pivot(
        index=["profile", "setup"], columns="inputs", values="communication_share"
    )
    points = 100 * (shares["published"] - shares["printed"]).abs().max()
    off = (in_text["value"] / in_text["published"] - 1).abs().max()
    return (
        "The solved costs give the paper's totals by construction. The checks are the numbers that"
        f" were not used: the {len(shares)} communication shares of set-up come out within"
        f" {number(points, 2)} points of the printed ones, and the {len(in_text)} costs given in"
        f" the paper's text within {percent(off)}."
    )


def allowance(errors: Mapping[str, float]) -> str | None:
    if not errors:
        return None
    by_core = " and ".join(f"{error:.0%} on the {NAMES[core]}" for core, error in errors.items())
    return (
        f"Every emulated cost is allowed an error of {by_core}, from the cycle model's comparison"
        " with real chips. That comparison covers AES and SHA only: the error is not validated on"
        " public-key code."
    )


def operations(energies: pd.DataFrame) -> str | None:
    """A bench's costs over the paper's, at the same clock and, unless metered, the same power."""
    wide = energies.pivot(index=["operation", "profile"], columns="inputs", values="value")
    if len(wide.columns) < 2:
        return None
    ratios = wide.drop(columns="published").mean(axis=1).div(wide["published"]).dropna()

    def of(prefix: str) -> str:
        chosen = ratios.index.get_level_values("operation").str.contains(prefix)
        return span(ratios[chosen], lambda ratio: number(ratio, 2))

    metered = (energies["provenance"] == Provenance.MEASURED).any()
    power = ", with the meter's joules where there are any" if metered else " and power"
    return (
        f"At the same clock{power}, this bench's costs are {of('aes')} times the paper's for"
        f" AES, {of('sha256')} times for SHA-256 and {of('multiply')} times for a point"
        " multiplication. We use Mbed TLS throughout; the paper has an older release of it for AES,"
        " and RELIC for the curve and SHA-256."
    )


def setup(setups: pd.DataFrame) -> str:
    public_key = select(setups, setup=["pspk", "psttppk"])
    shares = _by_inputs(public_key, lambda rows: span(rows["computation_share"], percent))
    return f"Computation's share of a public-key set-up is {shares}."


def runtime(runtime: pd.DataFrame) -> str:
    def shares(*radios: str) -> str:
        rows = select(runtime, radio=radios)
        return _by_inputs(rows, lambda rows: span(rows["communication_share"], percent))

    return (
        f"Over BLE and LoRa, the radio's share of a byte's energy is {shares('ble', 'lora-sf7')}."
        f" Over Wi-Fi it is {shares('wifi')}."
    )


def signatures(parity: pd.DataFrame) -> str:
    def spell(rows: pd.DataFrame) -> str:
        reached = rows["value"][rows["value"] < math.inf]
        never = f" (never in {len(rows) - len(reached)} of {len(rows)} cases)"
        text = span(reached, kilobytes) if len(reached) else "never reached"
        return text + (never if 0 < len(reached) < len(rows) else "")

    def sizes(within: float) -> str:
        return _by_inputs(select(parity, within=within), spell)

    return (
        f"The size at which a signed message comes within {SAME - 1:.0%} of AES-GCM's energy"
        f" depends on the scheme and the platform: it is {sizes(SAME)}, where the paper says"
        f" {span(PRINTED_PARITY_BYTES, kilobytes)}. The size at which signing becomes the cheaper"
        f" is {sizes(1)}."
    )


def sessions(sessions: pd.DataFrame) -> str:
    def periods(scenario: str) -> str:
        return _by_inputs(select(sessions, scenario=scenario), lambda r: span(r["value"], duration))

    return (
        f"The shortest worthwhile healthcare session is {periods('healthcare')}. For the weather"
        f" station it is {periods('weather')}."
    )


def lowest_power(assumptions: pd.DataFrame) -> str:
    """A bench's boards and emulators compete as one set, and only if it has every radio."""
    table = assumptions.assign(ours=assumptions["inputs"] != Provenance.PUBLISHED)
    table = table[table.groupby("ours")["radio"].transform("nunique") == table["radio"].nunique()]
    cases = table.groupby(["idle", "ours", "scenario", "wifi_swapped"])
    winners = table.loc[cases["value"].idxmin()]

    def tally(idle: bool) -> str:
        wins = select(winners, idle=idle)["radio"].value_counts()
        counts = " and ".join(f"{NAMES[str(radio)]} in {n}" for radio, n in wins.items())
        return f"{counts} of {wins.sum()} cases"

    return (
        f"Without idle power, the radio with the lowest mean power is {tally(idle=False)}. With"
        f" idle power, it is {tally(idle=True)}."
    )


def _by_inputs(table: pd.DataFrame, spell: Callable[[pd.DataFrame], str]) -> str:
    parts = ((on, select(table, inputs=inputs)) for inputs, on in _ON.items())
    return ", and ".join(f"{spell(rows)} {on}" for on, rows in parts if len(rows))
