"""What does not follow from the paper's own numbers, and remarks, each with its arithmetic."""

from collections.abc import Mapping, Sequence

import pandas as pd

from cipherwatt.analysis.cost import model
from cipherwatt.analysis.cost.devices import Node
from cipherwatt.analysis.cost.model import SCENARIOS, SETUPS, Operation, Setup, Traffic
from cipherwatt.analysis.cost.solve import published_nodes
from cipherwatt.base.text import number, span
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.budget import tables
from cipherwatt.studies.budget.claims import PRINTED_SESSIONS_S, power_w, session_range
from cipherwatt.studies.budget.words import NAMES, duration

ONE_VERIFICATION = {"psttppk": Setup(SETUPS["pspk"].computes, SETUPS["psttppk"].exchanges)}
"""PSTTPPK without the check of the certificate's own signature."""
_PRINTED_HEALTH = "{} to {} s".format(*PRINTED_SESSIONS_S["healthcare"])


def errata(study: Tables) -> dict[str, str]:
    paper = published_nodes(study.published_folder())
    return {
        "Section 7": session_ranges(paper),
        "Sections 2, 7 and 8": message_size(paper),
        "Table 7": missing_tag(paper, study.published("table7")),
    }


def remarks(study: Tables) -> dict[str, str]:
    """A stated assumption and a suspicion: neither is an error that the paper's numbers show."""
    paper = published_nodes(study.published_folder())
    return {"Equation 4": idle_power(paper), "Table 2": wifi_currents(paper)}


def session_ranges(paper: Sequence[Node]) -> str:
    health, weather = SCENARIOS["healthcare"], SCENARIOS["weather"]
    longest = session_range(paper, weather, ONE_VERIFICATION)[1]
    return (
        f"Equation 6 on Tables 6 and 7 gives shortest sessions of {_range(paper, health)} for"
        f" healthcare and {_range(paper, weather)} for the weather station, where the text has"
        f" {_PRINTED_HEALTH} and {span(PRINTED_SESSIONS_S['weather'], duration)}."
        " That is the one reason why both B6 and B7 differ. One reading, found after the fact,"
        " comes close: PSTTPPK alone, with one verification where Table 4 has two, gives"
        f" {_range(paper, health, ONE_VERIFICATION)} and up to {duration(longest.value)}."
    )


def message_size(paper: Sequence[Node]) -> str:
    health = SCENARIOS["healthcare"]
    literal = Traffic(1000 * health.message_bytes, health.interval_s)
    fastest = min(model.airtime_share(node.radio, literal) for node in paper)
    able = [node for node in paper if model.airtime_share(node.radio, health) <= 1]
    return (
        "Section 7 sends 33,000 kB every 10 s where section 2 sends 33 kB. The larger figure is"
        f" {number(fastest)} times what the fastest radio carries, and gives sessions of"
        f" {_range(paper, literal)}, so we take 33 kB. The conclusion's range is 30 to 330 s, not"
        f" section 7's {_PRINTED_HEALTH}. The one-verification reading gives"
        f" {_range(able, health, ONE_VERIFICATION)} on the radios that can carry 33 kB in 10 s"
        f" ({' and '.join(NAMES[node.radio.name] for node in able)})."
    )


def missing_tag(paper: Sequence[Node], table7: pd.DataFrame) -> str:
    lora, size = _with(paper, "lora-sf7"), 256
    printed = table7.set_index(["radio", "direction", "mode"])["total_uj_per_byte"]
    bare = model.byte_energy(lora.device.costs, lora.radio, Operation.AES_GCM, "tx").total_j
    tagged = model.message_energy(lora.device.costs, lora.radio, size).total_j / size
    costs = [node.device.costs for node in paper]
    return (
        f"Section 5.2 counts a {model.TAG_BYTES} B tag, but the table does not: on the {size} B"
        f" message that was timed, AES-GCM over LoRa costs {tagged * 1e6:.2f} µJ/B with the tag and"
        f" {bare * 1e6:.2f} without, and {printed['lora-sf7', 'tx', 'gcm']} is printed. The table"
        f" also puts GCM at {span(c[Operation.AES_GCM] / c[Operation.AES_ECB] for c in costs)}"
        " times ECB, where section 4 says about twice."
    )


def idle_power(paper: Sequence[Node]) -> str:
    wifi = _with(paper, "wifi")
    runtime_w = power_w(wifi, SCENARIOS["weather"], idle=False).value
    return (
        f"Idle power is taken as negligible, yet Table 2's idle Wi-Fi draws"
        f" {number(wifi.radio.idle_power_w * 1e3)} mW, {wifi.radio.idle_power_w / runtime_w:,.0f}"
        f" times the weather station's {number(runtime_w * 1e9)} nW. Without idle power,"
        f" {_lowest(paper, idle=False)}. With it, {_lowest(paper, idle=True)}."
    )


def wifi_currents(paper: Sequence[Node]) -> str:
    exchanged = [tables.swapped(node) for node in paper]
    before, after = (model.send_j(_with(nodes, "wifi").radio, 1e6) for nodes in (paper, exchanged))
    return (
        "Wi-Fi is given 59 mA to transmit and 229 mA to receive. We suspect a swap, as its sibling"
        " CC3220 is quoted at 59 mA to receive, but have not seen the CC3120's data sheet. Swapped,"
        f" a byte sent costs {number(after)} µJ instead of {number(before)}, set-up energy stays"
        f" the same, and without idle power {_lowest(exchanged, idle=False)}."
    )


def _range(nodes: Sequence[Node], traffic: Traffic, setups: Mapping[str, Setup] = SETUPS) -> str:
    return span((end.value for end in session_range(nodes, traffic, setups)), duration)


def _with(nodes: Sequence[Node], radio: str) -> Node:
    return next(node for node in nodes if node.radio.name == radio)


def _lowest(nodes: Sequence[Node], idle: bool) -> str:
    def lowest(traffic: Traffic) -> str:
        return NAMES[min(nodes, key=lambda node: power_w(node, traffic, idle).value).radio.name]

    health, weather = lowest(SCENARIOS["healthcare"]), lowest(SCENARIOS["weather"])
    if health == weather:
        return f"{health} draws least in both scenarios"
    return f"{health} draws least for healthcare and {weather} for the weather station"
