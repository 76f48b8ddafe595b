"""Rank the protocols and ciphers that meet a device's needs, by its battery life."""

from dataclasses import asdict
from typing import Annotated

import typer

from cipherwatt.advise import day, ranking, tables, terminal, words
from cipherwatt.advise.options import LEAST_BITS
from cipherwatt.advise.ranking import PRESETS
from cipherwatt.advise.recording import papers_options, recorded_options
from cipherwatt.analysis.cost.model import Traffic
from cipherwatt.analysis.cost.power_error import power_error
from cipherwatt.base import catalog, units
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.cli.output import JsonFlag, emit


def command(
    platform: Annotated[str, typer.Option(help="A file in data/platforms/: nuc, msp, max.")],
    radio: Annotated[str, typer.Option(help="A file in data/radios/: ble, lora-sf7-125khz, ...")],
    message: Annotated[str, typer.Option(help="The size of one message: 224B, 33kB.")],
    interval: Annotated[str, typer.Option(help="From one message to the next: 10s, 30min.")],
    battery: Annotated[str, typer.Option(help="Its capacity: 2400mAh, 9Wh.")],
    voltage: Annotated[str, typer.Option(help="The battery's, for a capacity in Ah.")] = "3V",
    self_discharge: Annotated[str, typer.Option(help="What the battery loses a year.")] = "1%",
    session: Annotated[str, typer.Option(help="The longest that one session may last.")] = "1d",
    security: Annotated[
        str, typer.Option(help="Least bits, or basic (128), advanced (192), admin (256).")
    ] = "128",
    forward_secrecy: Annotated[
        bool, typer.Option("--forward-secrecy", help="A stolen key must not open past traffic.")
    ] = False,
    mutual: Annotated[
        bool, typer.Option("--mutual", help="The server must authenticate the device too.")
    ] = False,
    post_quantum: Annotated[
        bool, typer.Option("--post-quantum", help="Stay secret from a quantum computer.")
    ] = False,
    bench: Annotated[
        str | None, typer.Option(help="Whose recording to use.", show_default="reference")
    ] = None,
    as_paper: Annotated[
        bool, typer.Option("--as-paper", help="Use the budget paper's methods and assumptions.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every option.")] = False,
    as_json: JsonFlag = False,
) -> None:
    needs = ranking.Needs(_security_bits(security), forward_secrecy, mutual, post_quantum)
    scenario = day.Scenario(
        catalog.platform(platform),
        catalog.radio(radio),
        Traffic(units.size_bytes("--message", message), units.seconds("--interval", interval)),
        units.joules("--battery", battery, units.volts("--voltage", voltage)),
        units.seconds("--session", session),
        units.share("--self-discharge", self_discharge),
    )
    if not as_paper:
        bench = "reference" if bench is None else bench
        choices, notes, warnings = recorded_options(scenario.platform, bench)
    elif bench is None:
        scenario = day.as_paper(scenario)
        choices, notes, warnings = papers_options(scenario.platform)
    else:
        raise InputError("--as-paper uses the paper's costs, not a bench's. Leave out --bench")

    advice = ranking.advise(choices, scenario, needs)
    result = {
        "platform": platform,
        "radio": radio,
        "bench": bench,
        "message_bytes": scenario.traffic.message_bytes,
        "interval_s": scenario.traffic.interval_s,
        "battery_j": scenario.battery_j,
        "platform_flash_bytes": scenario.platform.flash_bytes,
        "platform_ram_bytes": scenario.platform.ram_bytes,
        "provenance": Provenance.MODELLED,
        "power_error": asdict(power_error()),
        "why": words.why(advice),
        "options": [tables.record(candidate, advice) for candidate in advice.ranked],
        "rejected": [tables.record(candidate, advice) for candidate in advice.rejected],
        "relax": words.relaxations(advice),
        "notes": notes,
    }
    warnings += [] if as_paper else words.cautions(advice)
    views = terminal.views(advice, [*notes, power_error().sentence], everything)
    emit(result, *views, as_json=as_json, warnings=warnings)


def _security_bits(level: str) -> int:
    given = level.strip().lower().removesuffix("s").removesuffix("bit").rstrip(" -")
    bits = int(given) if given.isdecimal() and len(given) < 5 else PRESETS.get(given, 0)
    if not LEAST_BITS <= bits <= max(PRESETS.values()):
        raise InputError(
            f"--security: {level!r} is not a level that can be advised. Give {LEAST_BITS} to"
            f" {max(PRESETS.values())} bits, or one of {', '.join(PRESETS)}"
        )
    return bits
