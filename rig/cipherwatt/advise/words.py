"""Why the winner wins, why an option is out, what to relax, and what to beware of."""

import math

import numpy as np

from cipherwatt.advise import options, ranking
from cipherwatt.advise.day import PARTS
from cipherwatt.advise.options import RecordedCosts
from cipherwatt.advise.ranking import Advice, Candidate, Obstacle
from cipherwatt.analysis.cost import model
from cipherwatt.analysis.cost.devices import Node
from cipherwatt.analysis.cost.model import Traffic
from cipherwatt.analysis.cost.wait_states import spell_wait_states
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text import duration, number, quantity, time_unit
from cipherwatt.base.units import DAY_S, YEAR_S

_SHELF_LIFE_S = 20 * YEAR_S
_NEGLIGIBLE = 0.01
_SPENT_ON = {
    "handshake": "handshakes",
    "encryption": "encryption",
    "radio": "the radio",
    "idle": "idling",
}


def life(life_s: Estimate) -> str:
    size, unit = time_unit(life_s.value)
    if math.isnan(life_s.value):
        return "unknown"
    if math.isnan(life_s.low):
        return f"under {duration(life_s.high)}"
    value, low, high = (number(end / size, 2) for end in vars(life_s).values())
    return f"{value} {unit} ({low}\N{EN DASH}{high})"


def energy(joules: float) -> str:
    return quantity(joules, "J", digits=3)


def kibibytes(size_bytes: float) -> str:
    return f"{number(size_bytes / 1024)} KiB"


def why(advice: Advice) -> str | None:
    if not advice.ranked:
        return None
    winner, *others = advice.ranked
    lead, total_j = winner.option.name, winner.day.energy_j.value
    peers = [other for other in others if other.fits == winner.fits]
    if not peers:
        alone = "is known to fit" if others else "qualifies"
        return f"{lead} wins because it is the only option that {alone}."
    second = peers[0]
    saved = {p: second.day.parts_j[p][0] - winner.day.parts_j[p][0] for p in PARTS}
    share = sum(saved.values()) / second.day.energy_j.value
    margin = f"{share:.0%}" if share >= _NEGLIGIBLE else f"{_first_digit(100 * share)}%"
    part = max(PARTS, key=saved.__getitem__)
    sentence = (
        f"{lead} wins because it spends less on {_SPENT_ON[part]} than {second.option.handshake},"
        f" saving {energy(sum(saved.values()))} a day ({margin})"
    )
    if share >= _NEGLIGIBLE:
        return f"{sentence}."
    most = max(PARTS, key=lambda part: winner.day.parts_j[part][0])
    taken = winner.day.parts_j[most][0] / total_j
    return f"{sentence}. That hardly matters: {taken:.0%} of the energy goes on {_SPENT_ON[most]}."


def _first_digit(value: float) -> str:
    return np.format_float_positional(value, precision=1, fractional=False, trim="-")


def outcome(advice: Advice) -> str | None:
    """The whole answer in prose; None without options."""
    if not advice.ranked:
        return f"No option qualifies; {relaxations(advice)[0]}." if advice.rejected else None
    winner = advice.ranked[0]
    return (
        f"{why(advice)} The device then uses {energy(winner.day.energy_j.value)} a day, and its"
        f" battery lasts {life(winner.life_s)}."
    )


def reason(obstacle: Obstacle, advice: Advice) -> str:
    platform, radio, amount = advice.scenario.platform, advice.scenario.radio, obstacle.amount
    limit = radio.link.duty_cycle if radio.link else 1
    percent = f"{number(100 * amount)}% of the time"
    return {
        "security": f"has {amount:g} bits of security, not {advice.needs.security_bits}",
        "forward_secrecy": "has no forward secrecy",
        "mutual": "does not authenticate the device",
        "post_quantum": "is not post-quantum safe",
        "flash": f"needs {kibibytes(amount)} of flash, of {kibibytes(platform.flash_bytes)}",
        "ram": f"needs {kibibytes(amount)} of RAM, of {kibibytes(platform.ram_bytes)}",
        "cycles": f"has no known post-quantum cycle count on a {platform.core}",
        "processor": f"would compute for {percent}",
        "tcp": f"needs TCP, which {radio.name} does not carry",
        "duty_cycle": f"would send for {percent}, over the duty cycle of {100 * limit:g}%",
        "throughput": f"would be on air for {percent}",
    }[obstacle.kind]


def relaxations(advice: Advice) -> list[str]:
    """Where nothing qualifies: the smallest changes after which something does."""
    return [
        f"{' and '.join(dict.fromkeys(_remedy(o, c, advice) for o in c.obstacles))}:"
        f" {c.option.name}"
        for c in ([] if advice.ranked else ranking.nearest(advice))
    ]


def cycles_used(recording: RecordedCosts) -> str:
    first = recording.handshakes[0]
    if first.provenance is not Provenance.EMULATED:
        return f"{first.provenance} cycles"
    return f"emulated cycles with {spell_wait_states(first.flash_wait_states)}"


def never_offered(recording: RecordedCosts) -> list[str]:
    causes = ((aead, options.unusable(aead)) for aead in recording.aeads)
    return [f"{options.cipher_name(aead)} has {cause}" for aead, cause in causes if cause]


def cautions(advice: Advice) -> list[str]:
    found = []
    if unknown := advice.scenario.unknown_costs:
        found.append(
            f"unknown, so not counted: {', '.join(unknown)}. Each energy is a lower bound."
            " docs/advise.md says how to add them"
        )
    if not advice.ranked:
        return found
    winner, radio = advice.ranked[0], advice.scenario.radio
    if winner.fits is None:
        found.append("the winner's flash and RAM are unknown, so it may not fit")
    if advice.needs.post_quantum and winner.option.authentication == "ecdsa":
        found.append("ML-KEM protects recorded traffic, but a quantum computer could forge ECDSA")
    if radio.name == "lora-sf7" and radio.link and radio.link.lora_bandwidth_hz > 125_000:
        found.append(
            "lora-sf7 is SF7 at 250 kHz, which EU868's default channels do not allow."
            " Ordinary SF7 is lora-sf7-125khz, with twice the time on air"
        )
    if radio.link and radio.link.duty_cycle < 1:
        if (packets := winner.day.message_air.sent_packets) > 1:
            found.append(
                f"with its headers, a message exceeds {radio.name}'s payload of"
                f" {radio.link.payload_bytes} B. It takes {packets:g} packets, and all must arrive"
            )
        sent_s = winner.day.handshakes_air.sent_s * winner.day.session_s / DAY_S
        if (wait_s := sent_s / radio.link.duty_cycle) > 60:
            found.append(
                f"the duty cycle spreads a handshake over about {duration(wait_s)}."
                " Set both peers' timeouts for that"
            )
    if winner.life_s.value > _SHELF_LIFE_S:
        found.append("few batteries keep for 20 years, so shelf life will decide")
    return found


def budget_cautions(node: Node, traffic: Traffic) -> list[str]:
    """Where the budget model leaves out something that matters for this traffic."""
    (device, radio), warnings = node, []
    if (share := model.airtime_share(radio, traffic)) > 1:
        airtime = quantity(share * traffic.interval_s, "s")
        warnings.append(f"{radio.name} cannot keep up: one message takes {airtime} to send")
    idle_w = model.idle_power_w(radio, traffic)
    if idle_w > model.runtime_power_w(device.costs, radio, traffic):
        warnings.append(
            f"the model leaves out idle power. Unless {radio.name} is switched off between"
            f" messages it adds {quantity(idle_w, 'W')}, more than the runtime power"
        )
    if device.inputs is Provenance.EMULATED:
        warnings.append(
            f"the cycles are those of the emulated {device.name} with"
            f" {spell_wait_states(device.wait_states)}, priced at {device.profile.name}'s clock"
            " and power. docs/emulator.md gives their error against real chips"
        )
    return warnings


def _remedy(obstacle: Obstacle, candidate: Candidate, advice: Advice) -> str:
    match obstacle.kind:
        case "security":
            return f"lower --security to {obstacle.amount:g}"
        case "forward_secrecy" | "mutual" | "post_quantum":
            return f"drop --{obstacle.kind.replace('_', '-')}"
        case "flash" | "ram":
            memory = "RAM" if obstacle.kind == "ram" else "flash"
            return f"choose a --platform with {math.ceil(obstacle.amount / 1024)} KiB of {memory}"
        case "cycles":
            return "choose a --platform with a cortex-m4"
        case "tcp":
            return "choose a --radio that carries TCP"
        case "duty_cycle":
            interval_s = ranking.shortest_interval_s(candidate.day, advice.scenario)
            if interval_s == math.inf:
                return "lengthen --session and --interval"
            # Three digits may round down by half a percent.
            return f"lengthen --interval to {duration(1.005 * interval_s).replace(',', '')}"
    return "lengthen --interval or shorten --message"
