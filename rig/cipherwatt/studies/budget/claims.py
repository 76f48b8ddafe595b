"""Claims B1 to B8 as ratios, and their verdicts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from itertools import product

import numpy as np

from cipherwatt.analysis import claims
from cipherwatt.analysis.budget import model
from cipherwatt.analysis.budget.costs import Device, Node
from cipherwatt.analysis.budget.model import Costs, Operation, Setup, Step, Traffic
from cipherwatt.analysis.claims import Comparison, Judgement
from cipherwatt.analysis.stats import Estimate
from cipherwatt.catalog import Radio
from cipherwatt.labels import Basis, Provenance

PRINTED_SESSIONS_S = {"healthcare": (10.1, 330.2), "weather": (1.9 * 3600, 99 * 86400)}
PRINTED_PARITY_BYTES = (5_000, 50_000)
_ON_TIMINGS = ("B1", "B2", "B3", "B4")
"""These turn on how fast the operations are. The others are what the paper derives from that."""
_NO_RADIO = ("B3", "B4")
"""These compare two operations, so a meter alone can decide them."""
_NO_ERROR = "The cycle model's error is unknown: record the study silicon on this bench."


def judgements(published: Sequence[Node], ours: Sequence[Node], basis: Basis) -> list[Judgement]:
    """One verdict a claim. Its reason also gives the verdict on the other inputs."""
    emulated = any(node.device.inputs is Provenance.EMULATED for node in ours)
    metered = bool(ours) and all(device.metered == set(Operation) for device in _distinct(ours))
    result = []
    for claim, ratios in RATIOS.items():
        on_paper = list(ratios(published))
        on_bench = list(ratios(ours)) or [Comparison(c.what, None, c.band) for c in on_paper]
        if claim in _ON_TIMINGS:
            deciding, on = on_bench, Basis.STAND_IN if emulated else basis
            note = f"On the paper's own numbers: {verdict(on_paper)}."
        else:
            deciding, on = on_paper, Basis.ARITHMETIC
            note = f"On this bench's cycles: {verdict(on_bench)}."
        if emulated and claim in ("B1", "B5", "B6", "B7"):
            note += " The cycle model's error is not validated on public-key code."
        if claim == "B8":
            note += f" With the radios' idle power: {verdict(list(wifi_lowest(published, True)))}."
        label = Provenance.MEASURED if metered and claim in _NO_RADIO else Provenance.MODELLED
        judgement = claims.judge(claim, deciding, label, on, note)
        if emulated and (ratio := judgement.deciding.ours) and math.isnan(ratio.low):
            judgement = replace(judgement, reason=f"{_NO_ERROR} {note}")
        result.append(judgement)
    return result


def verdict(comparisons: Sequence[Comparison]) -> claims.Verdict:
    found = {comparison.verdict for comparison in comparisons}
    return next((v for v in claims.Verdict if v in found), claims.Verdict.NOT_MEASURED)


def _setup_is_computation(nodes: Sequence[Node]) -> Iterator[Comparison]:
    def ratio(costs: Costs, radio: Radio, setup: Setup) -> float:
        energy = model.setup_energy(costs, radio, setup)
        return energy.computation_j / energy.communication_j

    for node, name in product(nodes, ("pspk", "psttppk")):
        half = name == "psttppk" and node.radio.name.startswith("lora")
        yield Comparison(
            f"computation over communication, {name} on {node.name}",
            node.device.evaluate(ratio, node.radio, model.SETUPS[name]),
            claims.about(1) if half else claims.above(),
        )


def _runtime_is_communication(nodes: Sequence[Node]) -> Iterator[Comparison]:
    def ratio(costs: Costs, radio: Radio, mode: Operation, direction: str) -> float:
        energy = model.byte_energy(costs, radio, mode, direction)
        return energy.communication_j / energy.computation_j

    for node, mode, direction in product(nodes, model.MODES, model.PER_DIRECTION):
        if node.radio.name != "wifi":
            yield Comparison(
                f"communication over computation, {mode} {direction} on {node.name}",
                node.device.evaluate(ratio, node.radio, mode, direction),
                claims.above(),
            )


def _distinct(nodes: Sequence[Node]) -> list[Device]:
    """Clock and power cancel in a ratio, so a core that is priced twice counts once: as metered."""
    devices = sorted((node.device for node in nodes), key=lambda device: len(device.metered))
    return list({device.name: device for device in devices}.values())


def _cost_ratios(
    nodes: Sequence[Node], pairs: Sequence[tuple[Operation, Operation]], band: claims.Band
) -> Iterator[Comparison]:
    for device in _distinct(nodes):
        for top, bottom in pairs:
            if top in device.joules and bottom in device.joules:
                ours = _over(device.joules[top], device.joules[bottom])
                yield Comparison(f"{top} over {bottom} on {device.name}", ours, band)


def _authentication_doubles(nodes: Sequence[Node]) -> Iterator[Comparison]:
    plain = (Operation.AES_ECB, Operation.AES_CBC, Operation.AES_CTR)
    pairs = list(product((Operation.AES_GCM, Operation.AES_CCM), plain))
    return _cost_ratios(nodes, pairs, claims.about(2))


def _sha256_is_cheaper(nodes: Sequence[Node]) -> Iterator[Comparison]:
    return _cost_ratios(nodes, [(Operation.SHA256, Operation.SHA3_256)], claims.about(0.6, 0.85))


def _signatures_catch_up(nodes: Sequence[Node]) -> Iterator[Comparison]:
    """The curves only converge, so to reach AES-GCM is to cost the same, within the tolerance."""

    def ratio(costs: Costs, radio: Radio, step: Step, size: float) -> float:
        signed = model.signed_energy(costs, radio, step, size)
        return signed.total_j / model.message_energy(costs, radio, size).total_j

    sizes = claims.about(*PRINTED_PARITY_BYTES)
    bands = {sizes.low: claims.above(claims.SAME), sizes.high: claims.Band(0, claims.SAME)}
    for node, (scheme, steps), size in product(nodes, model.SCHEMES.items(), bands):
        yield Comparison(
            f"{scheme} over AES-GCM at {size / 1000:g} kB on {node.name}",
            node.device.evaluate(ratio, node.radio, steps["sign"], size),
            bands[size],
        )


def session_range(
    nodes: Sequence[Node], traffic: Traffic, setups: Mapping[str, Setup] = model.SETUPS
) -> tuple[Estimate, Estimate]:
    """The least and the greatest of the shortest sessions."""
    sessions = [
        node.device.evaluate(model.min_session_s, node.radio, setup, traffic)
        for node, setup in product(nodes, setups.values())
    ]
    table = np.array([astuple(session) for session in sessions])
    return Estimate(*table.min(axis=0).tolist()), Estimate(*table.max(axis=0).tolist())


def _sessions(nodes: Sequence[Node], scenario: str) -> Iterator[Comparison]:
    if nodes:
        ours = session_range(nodes, model.SCENARIOS[scenario])
        ends = zip(("lower", "upper"), ours, PRINTED_SESSIONS_S[scenario], strict=True)
        for end, session, printed in ends:
            ratio = _over(session, Estimate.exact(printed))
            yield Comparison(f"the range's {end} end over the printed one", ratio, claims.about(1))


def power_w(node: Node, traffic: Traffic, idle: bool) -> Estimate:
    """The mean power of a session so long that its set-up no longer counts."""
    idle_w = model.idle_power_w(node.radio, traffic) if idle else 0
    return node.device.evaluate(lambda c: model.runtime_power_w(c, node.radio, traffic) + idle_w)


def wifi_lowest(nodes: Sequence[Node], idle: bool = False) -> Iterator[Comparison]:
    for (scenario, traffic), wifi, other in product(model.SCENARIOS.items(), nodes, nodes):
        if wifi.radio.name == "wifi" and other is not wifi:
            ours = _over(power_w(wifi, traffic, idle), power_w(other, traffic, idle))
            what = f"{wifi.name} over {other.name} in a long {scenario} session"
            yield Comparison(what, ours, claims.below())


def _over(top: Estimate, bottom: Estimate) -> Estimate:
    return Estimate(top.value / bottom.value, top.low / bottom.high, top.high / bottom.low)


RATIOS: Mapping[str, Callable[[Sequence[Node]], Iterator[Comparison]]] = {
    "B1": _setup_is_computation,
    "B2": _runtime_is_communication,
    "B3": _authentication_doubles,
    "B4": _sha256_is_cheaper,
    "B5": _signatures_catch_up,
    "B6": lambda nodes: _sessions(nodes, "healthcare"),
    "B7": lambda nodes: _sessions(nodes, "weather"),
    "B8": wifi_lowest,
}
