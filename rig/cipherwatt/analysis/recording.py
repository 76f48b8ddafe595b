"""Everything that `energy` says of one trace and its capture. An experiment's rows say the same."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cipherwatt.analysis.energy import WHOLE, Energy, integrate
from cipherwatt.analysis.energy.envelope import Picture
from cipherwatt.analysis.energy.summary import summarise
from cipherwatt.analysis.method import Method
from cipherwatt.analysis.sensors import named_sensor
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Source, Trace, open_trace

if TYPE_CHECKING:
    from cipherwatt.readers.captures import Capture


@dataclass(frozen=True)
class Measurement:
    trace: Trace
    energy: Energy
    figures: dict[str, Any]
    """The JSON of `cipherwatt energy`."""
    warnings: list[str]


def measure(
    source: Source,
    method: Method,
    capture: "Capture | None" = None,
    picture: Picture | None = None,
) -> Measurement:
    """A `picture` is filled on the way."""
    if method.needs_capture and not capture:
        raise InputError("--offset, --align and --address are about a capture. Pass --capture FILE")
    trace = open_trace(source, method.options)
    shunt = method.options.shunt_ohms, method.shunt_tolerance
    monitor = named_sensor(trace, method.sensor, *shunt)
    energy = integrate(
        trace,
        method.window,
        idle=method.idle,
        skip_gaps=method.skip_gaps,
        watch=picture.detail.add if picture and method.window != WHOLE else None,
        overview=picture.whole.add if picture else None,
    )
    figures: dict[str, Any] = {"format": trace.format, "provenance": trace.provenance}
    figures |= summarise(energy, method.operations, method.idle_power_w, monitor)
    warnings = list(energy.warnings)
    # Both are slow to import, and a plain trace needs neither.
    if capture:
        from cipherwatt.analysis.messages.joining import join

        def with_marker(channel: str) -> Trace:
            return open_trace(source, replace(method.options, marker=channel))

        try:
            joined = join(trace, energy, method, capture, figures["idle_power_w"], with_marker)
        except InputError as error:
            cause = str(error).removeprefix(f"{trace.name}: ")
            raise InputError(f"{trace.name} and its capture: {cause}") from None
        if figures["idle_power_w"] is None:
            figures |= summarise(energy, method.operations, joined.idle_power_w, monitor)
        if picture:
            picture.detail = joined.detail
        figures |= joined.figures
        warnings += joined.warnings
    if energy.pulses:
        from cipherwatt.analysis.energy.pulse_spread import describe_pulses

        spread, doubts = describe_pulses(energy, figures["idle_power_w"])
        figures, warnings = figures | spread, warnings + doubts
    return Measurement(trace, energy, figures, warnings)
