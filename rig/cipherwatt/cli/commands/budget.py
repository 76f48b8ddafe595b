"""Estimate a secure session's set-up energy, runtime power and shortest worthwhile length."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

import typer
from rich.table import Table

from cipherwatt.advise.recording import published_device, recorded_device
from cipherwatt.advise.words import budget_cautions
from cipherwatt.analysis.cost import model
from cipherwatt.analysis.cost.devices import Node
from cipherwatt.analysis.cost.power_error import power_error
from cipherwatt.base import catalog
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.names import unknown
from cipherwatt.base.text import quantity
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.studies.budget.words import duration

_LIMIT = 1e15
"""Far beyond any device, and far enough from a float's limits for every result to be finite."""


def command(
    platform: Annotated[str, typer.Option(help="A file in data/platforms/: nuc, msp, max.")],
    radio: Annotated[str, typer.Option(help="A file in data/radios/: ble, wifi, lora-sf7, ...")],
    setup: Annotated[str, typer.Option(help="How the key is agreed: psk, pspk or psttppk.")],
    message_bytes: Annotated[int, typer.Option(help="The size of one message.")],
    interval_s: Annotated[float, typer.Option(help="Seconds from one message to the next.")],
    inputs: Annotated[
        Literal["published", "emulated"],
        typer.Option(help="The paper's costs, or the cycles that a bench recorded."),
    ] = "published",
    bench: Annotated[
        str | None, typer.Option(help="With --inputs emulated.", show_default="reference")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    _require_positive("--message-bytes", message_bytes)
    _require_positive("--interval-s", interval_s)
    if setup not in model.SETUPS:
        raise InputError(f"--setup: {unknown('set-up method', setup, model.SETUPS)}")
    profile, link = catalog.platform(platform), catalog.radio(radio)
    if inputs == "emulated":
        bench = "reference" if bench is None else bench
        device = recorded_device(profile, bench)
    elif bench is None:
        device = published_device(profile)
    else:
        raise InputError("--bench chooses recorded cycles. Add --inputs emulated, or leave it out")

    method, traffic = model.SETUPS[setup], model.Traffic(message_bytes, interval_s)
    energy = model.setup_energy(device.costs, link, method)
    result = {
        "platform": platform,
        "radio": radio,
        "setup": setup,
        "inputs": device.inputs,
        "bench": bench,
        "provenance": Provenance.MODELLED,
        "power_error": asdict(power_error()),
        "flash_wait_states": device.wait_states,
        "setup_energy_j": energy.total_j,
        "setup_computation_j": energy.computation_j,
        "setup_communication_j": energy.communication_j,
        "runtime_power_w": model.runtime_power_w(device.costs, link, traffic),
        "min_session_s": model.min_session_s(device.costs, link, method, traffic),
    }
    node = Node(device, link)
    views = _view(node, result), power_error().sentence
    emit(result, *views, as_json=as_json, warnings=budget_cautions(node, traffic))


def _require_positive(flag: str, value: float) -> None:
    if not 1 / _LIMIT <= value <= _LIMIT:
        raise InputError(
            f"{flag}: give a finite number above zero, from {1 / _LIMIT:g} to {_LIMIT:g}"
        )


def _view(node: Node, result: dict[str, Any]) -> Table:
    rows = [
        ("set-up energy", quantity(result["setup_energy_j"], "J")),
        ("  computation", quantity(result["setup_computation_j"], "J")),
        ("  communication", quantity(result["setup_communication_j"], "J")),
        ("runtime power", quantity(result["runtime_power_w"], "W")),
        ("shortest worthwhile session", duration(result["min_session_s"])),
        ("provenance", f"modelled, from {result['inputs']} inputs"),
    ]
    return table(rows, title=f"{result['setup']} on {node.name}")
