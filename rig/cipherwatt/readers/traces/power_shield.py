"""The serial log of ST's X-NUCLEO-LPM01A Power Shield, in its `ascii_dec` format.

A sample is a line such as `5017-06`, which is 5017e-6 A, or J with `output energy`.
"""

import re
from collections.abc import Iterator

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import decode
from cipherwatt.readers.traces.assemble import constant, refuse_table_options
from cipherwatt.readers.traces.model import Chunk, Floats, Options, Rows, Sampling, Trace
from cipherwatt.readers.traces.quick import data_blocks
from cipherwatt.readers.traces.source import Source

_SAMPLE = re.compile(r"^[\0 \t]*\d{4}[-+]\d\d[\0 \t]*$", re.MULTILINE | re.ASCII)
_MARK = re.compile(r"PowerShield > |TimeStamp: \d+s \d+ms")
_SETTING = re.compile(r"\back (volt|freq|output) +(?!get)(\w[\w .+-]*)")
_QUANTITY = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(?:([mk])|([-+]\d\d?))?", re.ASCII)
_CHATTER = re.compile(r"(PowerShield > )?(ack\b.*|TimeStamp:.*|)")


def recognises(head: str) -> bool:
    """With or without the board's replies, which some loggers leave out."""
    head = head[:20_000]
    samples = len(_SAMPLE.findall(head))
    return samples > 0 and (bool(_MARK.search(head)) or samples > 0.9 * head.count("\n"))


def open_trace(source: Source, options: Options) -> Trace:
    refuse_table_options(source.name, options)
    if options.marker:
        raise InputError(f"{source.name}: a Power Shield logs no marker. Drop --marker.")
    stated = _settings(_SAMPLE.split(source.head, maxsplit=1)[0])
    rate_hz = options.rate_hz or _quantity(stated.get("freq", ""))
    voltage_v = options.voltage_v or _quantity(stated.get("volt", ""))
    if not rate_hz:
        raise InputError(f"{source.name}: a Power Shield log without `ack freq`. Pass --rate HZ.")
    in_joules = stated.get("output") == "energy"

    def read(notes: list[str]) -> Iterator[Chunk]:
        if "output" not in stated:
            notes.append("no `ack output` line says what was logged: read as amps, not joules")
        count = 0
        for rows, values in _samples(source, notes):
            if in_joules and not count:  # A row to mark the start of the first interval.
                rows, values = np.append(rows[0] - 1, rows), np.append(values[0], values)
            yield Chunk(
                row=rows,
                time_s=np.arange(count, count := count + len(rows)) / rate_hz,
                current_a=None if in_joules else values,
                voltage_v=constant(voltage_v, len(rows)),
                power_w=values * rate_hz if in_joules else None,
            )

    columns = {"power": "energy, in J a sample"} if in_joules else {"current": "current, in A"}
    sampling = Sampling.INTERVAL_MEAN if in_joules else Sampling.INSTANT
    return Trace(source.name, "power-shield", read, "line", sampling, columns=columns)


def _settings(text: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _SETTING.findall(text)}


def _quantity(text: str) -> float | None:
    """`3300m`, `3300-3` and `10k`."""
    if not (match := _QUANTITY.fullmatch(text)):
        return None
    return float(f"{match[1]}e{match[3] or {'m': -3, 'k': 3}.get(match[2], 0)}") or None


def _samples(source: Source, notes: list[str]) -> Iterator[tuple[Rows, Floats]]:
    """Those of one acquisition. What follows its `end` is a summary, and no sample."""
    number, started, ended = 0, False, False
    strays, first_stray = 0, ""
    for block in data_blocks(source, 0, notes):
        rows, values = [], []
        for line in decode(block).replace("\0", "").removesuffix("\n").split("\n"):
            number, line = number + 1, line.strip()
            if _SAMPLE.match(line):
                if not ended:
                    started = True
                    rows.append(number)
                    values.append(float(f"{line[:4]}e{line[4:]}"))
            elif started and line.endswith("ack start"):
                raise InputError(
                    f"{source.name}, line {number}: a second acquisition starts. "
                    "Save each in a file of its own."
                )
            elif started and line == "end":
                ended = True
            elif started and not ended and not _CHATTER.fullmatch(line):
                strays, first_stray = strays + 1, first_stray or f"line {number} ({line[:60]!r})"
        if rows:
            yield np.array(rows), np.array(values)
    if strays:
        notes.append(f"lines that are not samples are passed over: {strays:,}, first {first_stray}")
