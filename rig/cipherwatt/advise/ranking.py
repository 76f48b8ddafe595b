"""Which options qualify, in what order, and what stands in the way of the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cipherwatt.advise.day import Day, Scenario, battery_life_s, days
from cipherwatt.advise.options import Option
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.units import DAY_S

PRESETS = {"basic": 128, "advanced": 192, "admin": 256}
"""PRISEC's access levels, by the key size that it gives each."""


@dataclass(frozen=True)
class Needs:
    security_bits: int = 128
    forward_secrecy: bool = False
    mutual: bool = False
    post_quantum: bool = False


class Obstacle(NamedTuple):
    kind: str
    amount: float = math.nan
    """What the option has or takes: bits, bytes, or a share of the time."""


@dataclass(frozen=True)
class Candidate:
    day: Day
    life_s: Estimate
    obstacles: Sequence[Obstacle]

    @property
    def option(self) -> Option:
        return self.day.option

    @property
    def fits(self) -> bool | None:
        if any(obstacle.kind in ("flash", "ram") for obstacle in self.obstacles):
            return False
        return True if self.option.memory_known else None


@dataclass(frozen=True)
class Advice:
    scenario: Scenario
    needs: Needs
    ranked: Sequence[Candidate]
    """Each handshake with its best cipher, by energy. Those that may not fit come last."""
    rejected: Sequence[Candidate]
    """Each other handshake with the cipher that comes nearest, the nearest first."""


def advise(options: Sequence[Option], scenario: Scenario, needs: Needs) -> Advice:
    candidates = [
        Candidate(
            day,
            battery_life_s(day, scenario),
            [*_unmet(option, needs), *_unworkable(day, scenario)],
        )
        for option in options
        for day in days(option, scenario)
    ]
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=_order):
        best.setdefault(candidate.option.handshake, candidate)
    ranked = [candidate for candidate in best.values() if not candidate.obstacles]
    return Advice(scenario, needs, ranked, [c for c in best.values() if c.obstacles])


def nearest(advice: Advice) -> list[Candidate]:
    """The best rejected option for each smallest set of obstacles."""
    found: dict[frozenset[str], Candidate] = {}
    for candidate in advice.rejected:
        kinds = frozenset(obstacle.kind for obstacle in candidate.obstacles)
        if not any(smaller <= kinds for smaller in found):
            found[kinds] = candidate
    return list(found.values())


def shortest_interval_s(day: Day, scenario: Scenario) -> float:
    """The interval that keeps to the duty cycle; infinite if the handshakes alone exceed it."""
    limit = scenario.radio.link.duty_cycle if scenario.radio.link else 1
    left = limit - day.handshakes_air.sent_s / DAY_S
    return day.message_air.sent_s / left if left > 0 else math.inf


def _order(candidate: Candidate) -> tuple[int, float, bool, float]:
    """A candidate's sort key. Of those that fall short on security, the strongest goes first."""
    short = [-o.amount for o in candidate.obstacles if o.kind == "security"]
    energy_j = candidate.day.energy_j.value
    known_j = math.inf if math.isnan(energy_j) else energy_j
    return len(candidate.obstacles), sum(short), not candidate.option.memory_known, known_j


def _unmet(option: Option, needs: Needs) -> Iterator[Obstacle]:
    if option.security_bits < needs.security_bits:
        yield Obstacle("security", option.security_bits)
    for need in ("forward_secrecy", "mutual", "post_quantum"):
        if getattr(needs, need) and not getattr(option, need):
            yield Obstacle(need)


def _unworkable(day: Day, scenario: Scenario) -> Iterator[Obstacle]:
    option, platform, link = day.option, scenario.platform, scenario.radio.link
    if option.flash_bytes > platform.flash_bytes:
        yield Obstacle("flash", option.flash_bytes)
    if option.ram_bytes > platform.ram_bytes:
        yield Obstacle("ram", option.ram_bytes)
    if math.isnan(day.compute_s):
        yield Obstacle("cycles")
    elif day.compute_s > DAY_S:
        yield Obstacle("processor", day.compute_s / DAY_S)
    air = day.message_air * (DAY_S / scenario.traffic.interval_s) + day.handshakes_air
    if option.tcp and link and link.tcp_header_bytes is None:
        yield Obstacle("tcp")
    elif link and link.duty_cycle < min(air.sent_s / DAY_S, 1):
        yield Obstacle("duty_cycle", air.sent_s / DAY_S)
    elif air.sent_s + air.received_s > DAY_S:
        yield Obstacle("throughput", (air.sent_s + air.received_s) / DAY_S)
