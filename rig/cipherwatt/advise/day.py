"""A day in a device's life with one option: its energy, its time on air, and its battery."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cipherwatt.advise import link
from cipherwatt.advise.link import Air
from cipherwatt.advise.options import Cipher, Exchange, Option
from cipherwatt.analysis.cost.model import SETUP_SHARE, Traffic
from cipherwatt.analysis.stats import Estimate, Values
from cipherwatt.base.catalog import Figure, Platform, Radio, RadioLink
from cipherwatt.base.units import DAY_S, YEAR_S

PARTS = ("handshake", "encryption", "radio", "idle")
LEAST_USABLE = 0.7
"""Assumed at the low end of battery life: cold, pulses and the regulator take the rest."""


@dataclass(frozen=True)
class Scenario:
    platform: Platform
    radio: Radio
    traffic: Traffic
    battery_j: float
    session_s: float = DAY_S
    self_discharge: float = 0.01
    """The share of the battery that a year takes."""

    @property
    def unknown_costs(self) -> list[str]:
        """The keys that the platform's and the radio's files lack. They count as nothing."""
        both = ("sleep_power_w", "wake_energy_j")
        wanted = (self.platform, both), (self.radio, (*both, "packet_energy_j", "link"))
        return [f"{e.name}.{key}" for e, keys in wanted for key in keys if getattr(e, key) is None]


@dataclass(frozen=True)
class Day:
    option: Option
    radio_sleeps: bool
    session_s: float
    parts_j: Mapping[str, Values]
    handshake_j: float
    """Of the handshake that opens most sessions."""
    message_air: Air
    handshakes_air: Air
    """Of the whole day's handshakes."""
    compute_s: float

    @property
    def energy_j(self) -> Estimate:
        return Estimate(*np.sum(list(self.parts_j.values()), axis=0).tolist())

    @property
    def runtime_power_w(self) -> float:
        return float(self.parts_j["encryption"][0] + self.parts_j["radio"][0]) / DAY_S

    @property
    def min_session_s(self) -> float:
        """The budget paper's rule: from here on, handshakes add under 5% to the messages."""
        return self.handshake_j / (SETUP_SHARE * self.runtime_power_w)


def as_paper(scenario: Scenario) -> Scenario:
    """The scenario as the budget paper has it: only computing and payload, and an ideal battery."""
    free = Figure(value=0, low=0, high=0, source="the paper's assumption")
    asleep = {"sleep_power_w": free, "wake_energy_j": free}
    bare = {"connected_power_w": free, "packet_energy_j": free, "air_energy_factor": None}
    no_headers = dict.fromkeys(("header_bytes", "udp_header_bytes"), 0)
    boundless = RadioLink.model_validate(
        no_headers | {"payload_bytes": 2**50, "source": free.source}
    )
    return replace(
        scenario,
        platform=scenario.platform.model_copy(update=asleep),
        radio=scenario.radio.model_copy(update=asleep | bare | {"link": boundless}),
        self_discharge=0,
    )


def days(option: Option, scenario: Scenario) -> list[Day]:
    """The ways to spend a day: with the radio connected and, if it can, asleep between messages.

    A TCP connection does not outlive that sleep, so each message then needs a handshake. A way in
    which no session would be resumed is left out for an option that resumes.
    """
    interval_s, radio = scenario.traffic.interval_s, scenario.radio
    ways = {False: max(scenario.session_s, interval_s)}
    if radio.sleep_power_w and radio.wake_energy_j:
        ways[True] = interval_s if option.tcp else ways[False]
    return [
        _day(option, scenario, sleeps, session_s)
        for sleeps, session_s in ways.items()
        if not option.resumed or session_s < option.ticket_s
    ]


def battery_life_s(day: Day, scenario: Scenario) -> Estimate:
    """How long the battery lasts. The low end is unknown if a cost is."""

    def life_s(day_j: float, usable: float) -> float:
        leak_w = scenario.self_discharge * scenario.battery_j / YEAR_S
        return usable * scenario.battery_j / (day_j / DAY_S + leak_w)

    energy = day.energy_j
    low = math.nan if scenario.unknown_costs else life_s(energy.high, LEAST_USABLE)
    return Estimate(life_s(energy.value, 1), low, life_s(energy.low, 1))


def _day(option: Option, scenario: Scenario, sleeps: bool, session_s: float) -> Day:
    platform, radio = scenario.platform, scenario.radio
    messages, sessions = DAY_S / scenario.traffic.interval_s, DAY_S / session_s
    full = DAY_S / option.ticket_s if option.resumed else sessions
    usual = option.resumed or option.full

    def air_of(exchange: Exchange) -> Air:
        return link.exchange(radio, exchange.sent, exchange.received, option.tcp)

    handshakes_air = air_of(option.full) * full + air_of(usual) * (sessions - full)
    handshakes_j = option.full.compute_j * full + usual.compute_j * (sessions - full)
    seal_j, message_air = _message(option.cipher, scenario, option.tcp)
    wake_j = _ends(radio.wake_energy_j if sleeps else None)
    rest_w = _ends(radio.sleep_power_w if sleeps else radio.connected_power_w, radio.idle_power_w)
    air = message_air * messages + handshakes_air
    compute_s = float(handshakes_j[0] + seal_j[0] * messages) / platform.power_w
    parts_j = {
        "handshake": handshakes_j + _air_j(radio, handshakes_air),
        "encryption": seal_j * messages,
        "radio": (_air_j(radio, message_air) + wake_j) * messages,
        "idle": rest_w * max(DAY_S - air.sent_s - air.received_s, 0)
        + _ends(platform.sleep_power_w) * max(DAY_S - compute_s, 0)
        + _ends(platform.wake_energy_j) * messages,
    }
    usual_j = float((usual.compute_j + _air_j(radio, air_of(usual)))[0])
    return Day(option, sleeps, session_s, parts_j, usual_j, message_air, handshakes_air, compute_s)


def _message(cipher: Cipher, scenario: Scenario, tcp: bool) -> tuple[Values, Air]:
    """The joules to seal a message, and its packets. Over UDP each record is a datagram."""
    size, radio = scenario.traffic.message_bytes, scenario.radio
    records = max(math.ceil(size / cipher.longest_bytes), 1)
    if tcp or records == 1:
        air = link.send(radio, size + records * cipher.added_bytes, tcp)
    else:
        last = size - (records - 1) * cipher.longest_bytes
        air = link.send(radio, cipher.longest_bytes + cipher.added_bytes, tcp) * (records - 1)
        air += link.send(radio, last + cipher.added_bytes, tcp)
    return records * cipher.record_j + size * cipher.byte_j, air


def _air_j(radio: Radio, air: Air) -> Values:
    on_air_j = radio.tx_power_w * air.sent_s + radio.rx_power_w * air.received_s
    packets_j = _ends(radio.packet_energy_j) * air.sent_packets
    return on_air_j * _ends(radio.air_energy_factor, 1) + packets_j


def _ends(figure: Figure | None, otherwise: float = 0) -> Values:
    return np.array([figure.value, figure.low, figure.high] if figure else [otherwise] * 3, float)
