"""Joulescope recordings (JLS version 2), through pyjls."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.assemble import constant
from cipherwatt.readers.traces.model import Chunk, Floats, Options, Trace
from cipherwatt.readers.traces.source import Source
from cipherwatt.readers.traces.units import folded, parse_unit, read_heading

MAGIC = (b"jlsfmt\r\n", b"\xd3tagfmt")
_FIXED_RATE, _SIGNED = 0, 1
_END_CHUNK_BYTES, _END_TAG = 32, bytes(16) + b"\xff"


def open_trace(source: Source, options: Options) -> Trace:
    if source.magic.startswith(MAGIC[1]):
        raise InputError(f"{source.name}: JLS version 1. Export it again from the Joulescope UI.")
    with _reader(source) as reader:
        signals = _choose(source.name, list(reader.signals.values()), options)
        lead = signals.get("current") or signals["power"]
        # Signals may start and stop a few samples apart; only their common part is used.
        start = max(signal.sample_id_offset for signal in signals.values())
        epoch_s = _epoch_s(reader, lead, start)
    rate_hz = options.rate_hz or lead.sample_rate
    per_si = {role: _per_si(source.name, role, signal, options) for role, signal in signals.items()}
    length = min(signal.sample_id_offset + signal.length for signal in signals.values()) - start

    def read(notes: list[str]) -> Iterator[Chunk]:
        if not _was_closed(source):
            notes.append("the recording was not closed: its last moments may be missing")
        if (lost := lead.length - length) > 0.01 * lead.length:
            notes.append(
                f"{lost:,} of the {lead.length:,} samples of {lead.name!r} are left out, as "
                "another signal starts later or ends earlier; --voltage V replaces the voltage"
            )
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
    return Trace(source.name, "jls", read, columns=columns, epoch_s=epoch_s)


def _epoch_s(reader: Any, signal: Any, sample_id: int) -> float | None:
    from pyjls import time64

    try:
        stamp = reader.sample_id_to_timestamp(signal.signal_id, sample_id - signal.sample_id_offset)
    except RuntimeError:  # It was recorded without the time of day.
        return None
    return float(time64.as_timestamp(stamp))


@contextmanager
def _reader(source: Source) -> Iterator[Any]:
    import pyjls

    try:
        with ExitStack() as stack:
            path = str(source.path())
            if not _was_closed(source):
                # The library repairs such a file in place, and first cuts its end off.
                path = shutil.copyfile(
                    path, f"{stack.enter_context(tempfile.TemporaryDirectory())}/a"
                )
            yield stack.enter_context(pyjls.Reader(path))
    except RuntimeError as error:
        raise InputError(f"{source.name}: a damaged JLS file ({error}). Save it again.") from None
    except UnicodeError:
        raise InputError(
            f"{source.name}: its path or a name in it is not UTF-8. Rename it."
        ) from None


def _was_closed(source: Source) -> bool:
    with source.open() as file:
        file.seek(-min(_END_CHUNK_BYTES, source.size), io.SEEK_END)
        return file.read().startswith(_END_TAG)


def _choose(name: str, signals: list[Any], options: Options) -> dict[str, Any]:
    signals = [s for s in signals if s.signal_type == _FIXED_RATE and s.length > 0]
    listing = ", ".join(f"{s.signal_id} {s.name!r}" for s in signals) or "none"
    asked = {**options.columns, **({"marker": options.marker} if options.marker else {})}
    roles = ["current", "power", "marker", *(["voltage"] if options.voltage_v is None else [])]
    if options.select:
        raise InputError(f"{name}: choose a JLS file's signals with --column, not --select.")
    chosen: dict[str, Any] = {}
    for role in sorted(roles, key=lambda role: role not in asked):
        wanted = folded(asked.get(role, ""))
        if wanted:
            found = [s for s in signals if wanted in (folded(s.name), str(s.signal_id))]
        else:
            found = [s for s in signals if read_heading(s.name)[0] == role]
        if len(found) > 1 or (wanted and not found):
            raise InputError(
                f"{name}: {len(found)} signals fit the {role}. Choose by number with --column or "
                f"--marker, and all from one instrument. Its signals: {listing}"
            )
        if found:
            chosen[role] = found[0]
            # Each instrument counts its samples from its own start.
            signals = [s for s in signals if s.source_id == found[0].source_id]
    if not chosen.keys() & {"current", "power"}:
        raise InputError(
            f"{name}: no samples of current or power. Pass the recording itself, not its "
            f"annotations. Its signals: {listing}"
        )
    if len({signal.sample_rate for signal in chosen.values()}) > 1:
        rates = ", ".join(f"{s.name!r} at {s.sample_rate:,} Hz" for s in chosen.values())
        raise InputError(
            f"{name}: its signals differ in sample rate: {rates}. Export them at one rate, or "
            "do without the odd one: pass --voltage V, or drop --marker."
        )
    return chosen


def _per_si(name: str, role: str, signal: Any, options: Options) -> float:
    if role == "marker":
        return 1
    unit = parse_unit(options.units.get(role) or signal.units or "")
    if unit is None or unit.quantity != role:
        raise InputError(f"{name}: {signal.name!r} has no unit of {role}. Pass --unit {role}=UNIT.")
    return unit.per_si


def _samples(reader: Any, signal: Any, sample_id: int, count: int) -> Floats:
    first = sample_id - signal.sample_id_offset
    kind, bits, fraction_bits, _ = signal.data_type.to_bytes(4, "little")
    if bits >= 8:
        data = reader.fsr(signal.signal_id, first, count)
    else:
        # Within a chunk the library shifts packed samples by their id, not by their place in it.
        skip = first % signal.samples_per_data
        packed = reader.fsr(signal.signal_id, first - skip, skip + count)
        data = (packed[:, None] >> np.arange(0, 8, bits, dtype=np.uint8) & (1 << bits) - 1).ravel()
        data = data[skip : skip + count].astype(np.int8)
        if kind == _SIGNED:
            data = (data ^ 8) - 8
    values = np.asarray(data, np.float64)
    return np.ldexp(values, -fraction_bits) if fraction_bits else values
