"""Joulescope recordings (JLS version 2), through pyjls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.assemble import constant
from cipherwatt.readers.traces.model import Chunk, Floats, Options, Trace
from cipherwatt.readers.traces.source import Source
from cipherwatt.readers.traces.units import folded, parse_unit, read_heading

MAGIC = (b"jlsfmt\r\n", b"\xd3tagfmt")
_FIXED_RATE = 0


def open_trace(source: Source, options: Options) -> Trace:
    if source.magic.startswith(MAGIC[1]):
        raise InputError(f"{source.name}: JLS version 1. Export it again from the Joulescope UI.")
    with _reader(source) as reader:
        signals = _choose(source.name, list(reader.signals.values()), options)
    lead = signals.get("current") or signals["power"]
    rate_hz = options.rate_hz or lead.sample_rate
    per_si = {role: _per_si(source.name, role, signal, options) for role, signal in signals.items()}
    # Signals may start and stop a few samples apart; only their common part is used.
    start = max(signal.sample_id_offset for signal in signals.values())
    length = min(signal.sample_id_offset + signal.length for signal in signals.values()) - start

    def read(notes: list[str]) -> Iterator[Chunk]:
        step = source.block_bytes // 16
        with _reader(source) as reader:
            for first in range(0, length, step):
                index = np.arange(first, min(first + step, length))
                values = {
                    role: _samples(reader, signal, start + first, len(index)) / per_si[role]
                    for role, signal in signals.items()
                }
                yield Chunk(
                    row=index + 1,
                    time_s=index / rate_hz,
                    current_a=values.get("current"),
                    voltage_v=values.get("voltage", constant(options.voltage_v, len(index))),
                    power_w=values.get("power"),
                    marker=values["marker"] > 0.5 if "marker" in values else None,
                )
                source.on_progress(index[-1] / length)

    columns = {role: signal.name for role, signal in signals.items()}
    return Trace(source.name, "jls", read, columns=columns)


@contextmanager
def _reader(source: Source) -> Iterator[Any]:
    import pyjls

    try:
        with pyjls.Reader(str(source.path())) as reader:
            yield reader
    except RuntimeError as error:
        raise InputError(f"{source.name}: a damaged JLS file ({error}). Save it again.") from None


def _choose(name: str, signals: list[Any], options: Options) -> dict[str, Any]:
    signals = [s for s in signals if s.signal_type == _FIXED_RATE and s.length > 0]
    listing = ", ".join(f"{s.signal_id} {s.name!r}" for s in signals) or "none"
    asked = {**options.columns, **({"marker": options.marker} if options.marker else {})}
    roles = ["current", "power", "marker", *(["voltage"] if options.voltage_v is None else [])]
    chosen = {}
    for role in roles:
        wanted = folded(asked.get(role, ""))
        if wanted:
            found = [s for s in signals if wanted in (folded(s.name), str(s.signal_id))]
        else:
            found = [s for s in signals if read_heading(s.name)[0] == role]
        if len(found) > 1 or (wanted and not found):
            raise InputError(
                f"{name}: {len(found)} signals fit the {role}. Choose one by its number "
                f"with --column or --marker. Its signals: {listing}"
            )
        if found:
            chosen[role] = found[0]
    if not chosen.keys() & {"current", "power"}:
        raise InputError(
            f"{name}: no samples of current or power. Pass the recording itself, not its "
            f"annotations. Its signals: {listing}"
        )
    if len({signal.sample_rate for signal in chosen.values()}) > 1:
        raise InputError(f"{name}: its signals differ in sample rate. Export them at one rate.")
    return chosen


def _per_si(name: str, role: str, signal: Any, options: Options) -> float:
    if role == "marker":
        return 1
    unit = parse_unit(options.units.get(role) or signal.units or "")
    if unit is None or unit.quantity != role:
        raise InputError(f"{name}: {signal.name!r} has no unit of {role}. Pass --unit {role}=UNIT.")
    return unit.per_si


def _samples(reader: Any, signal: Any, sample_id: int, count: int) -> Floats:
    data = reader.fsr(signal.signal_id, sample_id - signal.sample_id_offset, count)
    if (signal.data_type >> 8) & 0xFF == 1:
        data = np.unpackbits(data, bitorder="little")[:count]
    return np.asarray(data, np.float64)
