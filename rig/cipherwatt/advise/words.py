"""Why the winner wins, why an option is out, what to relax, and what to beware of."""

import math
import re

from cipherwatt.analysis.advice import options, ranking
from cipherwatt.analysis.advice.day import PARTS
from cipherwatt.analysis.advice.options import Recording
from cipherwatt.analysis.advice.ranking import Advice, Candidate, Obstacle
from cipherwatt.analysis.stats import Estimate
from cipherwatt.report.text import number
from cipherwatt.units import DAY_S, YEAR_S

_TIMES = ((YEAR_S, "years", 2), (DAY_S, "days", 2), (3600, "h", 1), (60, "min", 2), (1, "s", 0))
_SHELF_LIFE_S = 20 * YEAR_S
_NEGLIGIBLE = 0.01
_SPENT_ON = {
    "handshake": "handshakes",
    "encryption": "encryption",
    "radio": "the radio",
    "idle": "idling",
}


def duration(seconds: float) -> str:
    size, unit = _time_unit(seconds)
    return "unknown" if math.isnan(seconds) else f"{number(seconds / size)} {unit}"


def life(life_s: Estimate) -> str:
    size, unit = _time_unit(life_s.value)
    if math.isnan(life_s.value):
        return "unknown"
    if math.isnan(life_s.low):
        return f"under {duration(life_s.high)}"
    value, low, high = (number(end / size, 2) for end in vars(life_s).values())
    return f"{value} {unit} ({low}\N{EN DASH}{high})"


def energy(joules: float) -> str:
    joules = float(f"{joules:.3g}")
    units = ((1e3, "kJ"), (1, "J"), (1e-3, "mJ"), (1e-6, "µJ"))
    size, unit = next((u for u in units if joules >= u[0]), units[-1])
    return "unknown" if math.isnan(joules) else f"{number(joules / size)} {unit}"


def kibibytes(size_bytes: float) -> str:
    return f"{number(size_bytes / 1024)} KiB"


def spaced(quantity: str) -> str:
    """What was typed as `224B`, as prose has it."""
    return re.sub(r"(?<=\d)\s*(?=[^\W\d]+$)", " ", quantity.strip())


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
    margin = f"{share:.0%}" if share >= _NEGLIGIBLE else "under 1%"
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


def never_offered(recording: Recording) -> list[str]:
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


def _time_unit(seconds: float) -> tuple[float, str]:
    return next((t for t in _TIMES if seconds >= t[0] * t[2]), _TIMES[-1])[:2]
