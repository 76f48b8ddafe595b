"""Sessions of Nordic's Power Profiler app: a zip of `metadata.json` and `session.raw`."""

import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import check_unpacked_size
from cipherwatt.readers.traces.assemble import constant, refuse_table_options
from cipherwatt.readers.traces.model import Chunk, Options, Trace
from cipherwatt.readers.traces.source import Source

MAGIC = b"PK\x03\x04"
_SAMPLES, _METADATA = "session.raw", "metadata.json"
_AN_HOUR_BYTES = 2 << 30
_RECORD = np.dtype([("microamps", "<f4"), ("channels", ">u2")])
"""Two bits a channel, D0 lowest. The upper one says that it was high during the sample."""


def open_trace(source: Source, options: Options) -> Trace:
    refuse_table_options(source.name, options)
    with _archive(source) as archive:
        if not {_SAMPLES, _METADATA} <= set(archive.namelist()):
            raise InputError(
                f"{source.name}: a zip file or spreadsheet, not a .ppk2 session. "
                "Unpack it or save it as CSV."
            )
        size = archive.getinfo(_SAMPLES).file_size
        check_unpacked_size(source.name, size, source.size, harmless=_AN_HOUR_BYTES)
        rate_hz = options.rate_hz or _stated(archive, "samplesPerSecond")
        start_ms = _stated(archive, "startSystemTime")
    if not rate_hz:
        raise InputError(f"{source.name}: {_METADATA} gives no samplesPerSecond. Pass --rate HZ.")
    high_bit = _high_bit(source.name, options.marker) if options.marker else 0

    def read(notes: list[str]) -> Iterator[Chunk]:
        count, block_bytes = 0, source.block_bytes // 16 * _RECORD.itemsize
        with _archive(source) as archive, archive.open(_SAMPLES) as samples:
            while data := samples.read(block_bytes):
                records = np.frombuffer(data, _RECORD, len(data) // _RECORD.itemsize)
                index = np.arange(count, count := count + len(records))
                yield Chunk(
                    row=index + 1,
                    time_s=index / rate_hz,
                    current_a=records["microamps"].astype(np.float64) / 1e6,
                    voltage_v=constant(options.voltage_v, len(records)),
                    marker=records["channels"] & high_bit > 0 if high_bit else None,
                )
                source.on_progress(samples.tell() / size)
        if size % _RECORD.itemsize:
            notes.append(f"the last sample, number {count + 1}, is cut short: left out")

    columns = {"current": "current, in µA"} | ({"marker": options.marker} if options.marker else {})
    return Trace(source.name, "ppk2", read, columns=columns, epoch_s=start_ms and start_ms / 1e3)


@contextmanager
def _archive(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{source.name}: a damaged zip file ({error}). Save it again.") from None


def _stated(archive: zipfile.ZipFile, key: str) -> float | None:
    try:
        with archive.open(_METADATA) as file:
            value = float(json.loads(file.read(1 << 20))["metadata"][key])
    except (ValueError, KeyError, TypeError):
        return None
    return value if 0 < value < math.inf else None


def _high_bit(name: str, marker: str) -> int:
    if not (channel := re.fullmatch(r"[dD]([0-7])", marker)):
        raise InputError(f"{name}: it has no channel {marker!r}. Pass one of D0 to D7.")
    return 2 << 2 * int(channel[1])
