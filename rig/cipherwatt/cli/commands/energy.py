"""Charge and energy from a meter's file, and with a capture, of each message."""

from pathlib import Path
from typing import Annotated

import typer

from cipherwatt.analysis.energy.envelope import Picture
from cipherwatt.analysis.method import Method
from cipherwatt.analysis.recording import Measurement, measure
from cipherwatt.base.errors import InputError
from cipherwatt.base.progress import Progress
from cipherwatt.cli import options
from cipherwatt.cli.battery import show_battery
from cipherwatt.cli.output import JsonFlag, emit, printable
from cipherwatt.readers.batterystats import is_batterystats
from cipherwatt.readers.traces import Options, Source, is_text


def command(
    file: Annotated[Path, typer.Argument(help="A meter's file, or `dumpsys batterystats` output.")],
    others: Annotated[list[Path] | None, typer.Argument(hidden=True)] = None,
    voltage: options.Voltage = None,
    shunt: options.Shunt = None,
    rate: options.Rate = None,
    start: options.Start = None,
    end: options.End = None,
    marker: options.Marker = None,
    operations: options.Operations = None,
    idle: options.Idle = None,
    idle_power: options.IdlePower = None,
    skip_gaps: options.SkipGaps = False,
    sensor: options.Sensor = None,
    shunt_tolerance: options.ShuntTolerance = 1.0,
    column: options.Columns = None,
    unit: options.Units = None,
    decimal: options.Decimal = None,
    select: options.Select = None,
    capture: options.CaptureFile = None,
    offset: options.Offset = None,
    align: options.Align = None,
    offset_error: options.OffsetError = None,
    address: options.Address = None,
    plot: Annotated[
        Path | None, options.option(metavar="FILE", help="Draw the trace: SVG, PNG or PDF.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    method = Method.of(locals())
    if others:
        raise InputError(
            f"{others[0]}: `energy` reads one trace. To compare several, list them in a sheet "
            "for `cipherwatt import NAME --bench NAME --sheet FILE`"
        )
    for own in filter(None, (file, capture)):
        if plot and plot.exists() and plot.samefile(own):
            what = "trace" if own == file else "capture"
            raise InputError(f"--plot {plot}: that is the {what} itself. Choose another name.")

    with Progress(printable(file.name)) as progress:
        source = Source(file, on_progress=progress.show)
        if is_text(source) and is_batterystats(source.head):
            if plot or capture or method != Method(Options(voltage_v=voltage)):
                raise InputError(f"{file}: batterystats holds no trace. Only --voltage applies.")
            return show_battery(source, voltage, as_json)
        frames, picture = None, Picture() if plot else None
        if capture:
            from cipherwatt.readers.captures import read_capture

            frames = read_capture(capture, udp_flows=True, timed=True)
        found = measure(source, method, frames, picture)
    if plot and picture:
        _plot(found, method, picture, plot)
    if as_json:
        return emit(found.figures, as_json=True, warnings=found.warnings)
    from cipherwatt.cli.energy_views import views  # Rich is slow to import.

    return emit(found.figures, *views(found), as_json=False, warnings=found.warnings)


def _plot(found: Measurement, method: Method, picture: Picture, path: Path) -> None:
    from cipherwatt.report.plots import style
    from cipherwatt.report.plots.trace import draw

    style.use()
    title = f"{printable(Path(found.trace.name).name)} ({found.trace.provenance})"
    try:
        style.save(draw(picture, title, found.figures, method.window, method.idle), path)
    except OSError as error:
        if error.filename is None:  # It was opened, and the writing failed.
            path.unlink()
        raise InputError(f"--plot {path}: {error.strerror}. Choose another place.") from None
