"""Charge and energy from a meter's file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherwatt.analysis.energy import Energy, integrate
from cipherwatt.analysis.energy.envelope import Envelope
from cipherwatt.analysis.energy.summary import summarise
from cipherwatt.analysis.sensors import named_sensor
from cipherwatt.base.errors import InputError
from cipherwatt.base.progress import Progress
from cipherwatt.base.sensor_chips import CHIPS
from cipherwatt.base.text import quantity
from cipherwatt.cli.battery import show_battery
from cipherwatt.cli.options import (
    LARGEST,
    Columns,
    Decimal,
    End,
    Rate,
    Select,
    Shunt,
    Start,
    Units,
    Voltage,
    how_to_read,
    option,
    window_of,
)
from cipherwatt.cli.output import JsonFlag, emit, printable, table
from cipherwatt.readers.batterystats import is_batterystats
from cipherwatt.readers.traces import Source, Trace, is_text, open_trace

if TYPE_CHECKING:
    from rich.table import Table

_ROWS = {
    "duration_s": ("duration", "s"),
    "mean_current_a": ("mean current", "A"),
    "mean_power_w": ("mean power", "W"),
    "charge_c": ("charge", "C"),
    "charge_error_c": ("charge error, at most ±", "C"),
    "energy_j": ("energy", "J"),
    "energy_error_j": ("energy error, at most ±", "J"),
    "idle_power_w": ("idle power", "W"),
    "net_charge_c": ("charge above idle", "C"),
    "net_energy_j": ("energy above idle", "J"),
    "charge_per_operation_c": ("charge per operation", "C"),
    "energy_per_operation_j": ("energy per operation", "J"),
    "net_energy_per_operation_j": ("energy above idle per operation", "J"),
}


def command(
    file: Annotated[Path, typer.Argument(help="A meter's file, or `dumpsys batterystats` output.")],
    voltage: Voltage = None,
    shunt: Shunt = None,
    rate: Rate = None,
    start: Start = None,
    end: End = None,
    marker: Annotated[
        str | None, option(metavar="CHANNEL", help="Count only while this is high.")
    ] = None,
    operations: Annotated[
        int | None,
        typer.Option(
            min=1, max=LARGEST, metavar="N", help="Operations counted. Default: marker pulses."
        ),
    ] = None,
    idle: Annotated[
        tuple[float, float] | None,
        option(metavar="FROM TO", help="Seconds that give the idle baseline."),
    ] = None,
    idle_power: Annotated[
        float | None, option(metavar="W", help="A known idle baseline.", least=0)
    ] = None,
    skip_gaps: Annotated[bool, typer.Option("--skip-gaps", help="Do not bridge gaps.")] = False,
    sensor: Annotated[
        str | None, option(metavar="NAME", help=f"{' or '.join(CHIPS)}, for an error bar.")
    ] = None,
    shunt_tolerance: Annotated[
        float, option(metavar="PERCENT", help="For the error bar.", least=0)
    ] = 1.0,
    column: Columns = None,
    unit: Units = None,
    decimal: Decimal = None,
    plot: Annotated[
        Path | None, option(metavar="FILE", help="Draw the trace: SVG, PNG or PDF.")
    ] = None,
    as_json: JsonFlag = False,
    select: Select = None,
) -> None:
    window, idle = window_of(start, end), idle and window_of(*idle)
    if idle and idle_power is not None:
        raise InputError("--idle and --idle-power both give the baseline. Pass one of them.")
    if plot and plot.exists() and plot.samefile(file):
        raise InputError(f"--plot {plot}: that is the trace itself. Choose another name.")
    options = how_to_read(voltage, shunt, rate, column, unit, decimal, marker, select)

    with Progress(printable(file.name)) as progress:
        source = Source(file, on_progress=progress.show)
        if is_text(source) and is_batterystats(source.head):
            for_traces = shunt, rate, start, end, marker, operations, idle, idle_power, sensor, plot
            if any(given is not None for given in for_traces):
                raise InputError(f"{file}: batterystats holds no trace. Only --voltage applies.")
            return show_battery(source, voltage, as_json)
        trace, envelope = open_trace(source, options), Envelope()
        monitor = named_sensor(trace, sensor, shunt, shunt_tolerance / 100)
        watch = envelope.add if plot else None
        energy = integrate(trace, window, idle=idle, skip_gaps=skip_gaps, watch=watch)
    if plot:
        _plot(trace, energy, envelope, plot)
    return _show(
        trace, summarise(energy, operations, idle_power, monitor), energy.warnings, as_json
    )


def _show(trace: Trace, figures: dict[str, Any], warnings: list[str], as_json: bool) -> None:
    result = {"format": trace.format, "provenance": trace.provenance, **figures}
    views = [] if as_json else [_view(trace, figures)]
    emit(result, *views, as_json=as_json, warnings=warnings)


def _view(trace: Trace, figures: dict[str, Any]) -> "Table":
    rows = [(f"{role} from", column) for role, column in trace.columns.items()]
    rows += [(key, f"{figures[key]:,}") for key in ("samples", "operations") if figures[key]]
    for key, (label, unit) in _ROWS.items():
        if (shown := quantity(figures[key], unit)) != "unknown":
            rows.append((label, shown))
        elif key == "energy_j":
            rows.append((label, "unknown: pass --voltage V"))
    return table(rows, title=f"{Path(trace.name).name} ({trace.provenance})")


def _plot(trace: Trace, energy: Energy, envelope: Envelope, path: Path) -> None:
    from cipherwatt.report.plots import style
    from cipherwatt.report.plots.trace import draw

    style.use()
    mean = energy.mean_current_a if envelope.is_current else energy.mean_power_w
    title = f"{printable(Path(trace.name).name)} ({trace.provenance})"
    try:
        style.save(draw(envelope, title, mean), path)
    except OSError as error:
        if error.filename is None:  # It was opened, and the writing failed.
            path.unlink()
        raise InputError(f"--plot {path}: {error.strerror}. Choose another place.") from None
