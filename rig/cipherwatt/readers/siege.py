"""Siege's three reports: the summary it prints, the same as JSON, and the rows of siege.log."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from cipherwatt.base.errors import InputError


@dataclass(frozen=True)
class SiegeRun:
    """One run. Siege rounds to two decimals, and its log to whole mebibytes."""

    transactions: int
    successful_transactions: int
    failed_transactions: int
    elapsed_s: float
    transferred_bytes: int | None = None
    response_time_s: float | None = None
    transactions_per_s: float | None = None
    throughput_bytes_per_s: float | None = None
    concurrency: float | None = None
    longest_transaction_s: float | None = None
    shortest_transaction_s: float | None = None

    def discrepancy(self) -> str | None:
        """Why the counts do not add up. Siege's failures are not among its transactions."""
        counts = (
            f"{self.transactions:,} transactions, {self.successful_transactions:,} successful "
            f"and {self.failed_transactions:,} failed do not add up"
        )
        if (unsuccessful := self.transactions - self.successful_transactions) > 0:
            return (
                f"{counts}. Siege counts an answer such as 404 as a transaction, and not as a "
                f"failure, so its rate and times include {unsuccessful:,} errors. Check the URLs."
            )
        if unsuccessful < 0:
            return (
                f"{counts}. Siege leaves out a transaction whose redirect fails, or that "
                "`--time` cuts short, though it counts the answer as successful."
            )
        return None


_FIELDS = {  # our name: its labels in the summary and in the log's header
    "transactions": ("transactions", "trans"),
    "successful_transactions": ("successful transactions", "okay"),
    "failed_transactions": ("failed transactions", "failed"),
    "elapsed_s": ("elapsed time", "elap time"),
    "transferred_bytes": ("data transferred", "data trans"),
    "response_time_s": ("response time", "resp time"),
    "transactions_per_s": ("transaction rate", "trans rate"),
    "throughput_bytes_per_s": ("throughput",),
    "concurrency": ("concurrency", "concurrent"),
    "longest_transaction_s": ("longest transaction",),
    "shortest_transaction_s": ("shortest transaction",),
}
_FIELD_OF = {label: field for field, labels in _FIELDS.items() for label in labels}
_REQUIRED = ("transactions", "elapsed_s", "successful_transactions", "failed_transactions")
_LOG_HEADER = (
    "Date & Time,Trans,Elap Time,Data Trans,Resp Time,Trans Rate,Throughput,Concurrent,OKAY,Failed"
)
_MEBIBYTE = 2**20  # what Siege calls MB

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Searched for, not matched: a container's log puts its own prefix before each line.
_SUMMARY_ITEM = re.compile(
    rf"\b({'|'.join(labels[0].replace(' ', '[ _]') for labels in _FIELDS.values())})"
    r"\"?\s*:\s*\"?(-?nan|-?inf|\d(?:[\d.,]*\d)?(?:e[+-]?\d+)?)[^\S\n]*(ms|bytes)?\b"
)
_LOG_ROW = re.compile(r"\s*\"?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\"?(,[^,]*){9}$")
_GROUPED = re.compile(r"[.,'’\s](?=\d{3}(?!\d|e))")  # noqa: RUF001

_Values = dict[str, float | None]


def parse_siege(text: str) -> list[SiegeRun]:
    """Every run that `text` reports. Banners, request lines and prose around them are skipped."""
    text = "\n".join(_COLOUR.sub("", text).lower().splitlines())
    found = sorted([*_summaries(text), *_log_rows(text)], key=lambda item: item[0])
    return [_run(line, values) for line, values in found]


def _summaries(text: str) -> Iterator[tuple[int, _Values]]:
    """JSON has the summary's labels, and is often cut out of a terminal: one search reads both."""
    values: _Values = {}
    first_line, line, position = 0, 1, 0
    for item in _SUMMARY_ITEM.finditer(text):
        gap = text.count("\n", position, item.start())
        line, position = line + gap, item.start()
        field = _FIELD_OF[item[1].replace("_", " ")]
        if field in values:
            if "transactions" in values:
                yield first_line, values
            values = {}
        if not values or (field == "transactions" and len(values) == 1 and gap > 2):
            values, first_line = {}, line  # a lone label before a summary was prose
        values[field] = _si(field, item[2], item[3], line)
    if "transactions" in values:
        yield first_line, values


def _log_rows(text: str) -> Iterator[tuple[int, _Values]]:
    """Siege writes the header only when it creates the log, so rows may come without one."""
    header: list[str] = []
    delimiter = ","
    for number, line in enumerate(text.split("\n"), 1):
        if re.search(r"elap[ _]time", line):
            delimiter = max(",;\t|", key=line.count)
            header = _cells(line, delimiter)
            continue
        if not header and _LOG_ROW.match(line):
            header = _cells(_LOG_HEADER.lower(), delimiter)
        # Marks (`siege -m`), notes and blank rows hold no run.
        if header and re.match(r"[\s\"]*\d", line) and delimiter in line:
            cells = _cells(line, delimiter)
            if any(cells[len(header) :]):
                raise InputError(f"line {number}: more cells than the header has. Correct the row.")
            named = ((_FIELD_OF.get(name), cell) for name, cell in zip(header, cells, strict=False))
            yield number, {f: _si(f, cell, None, number) for f, cell in named if f and cell}


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"not a row of siege.log: {error}") from None
    return [" ".join(cell.replace("_", " ").split()) for cell in row]


def _si(field: str, number: str, unit: str | None, line: int) -> float | None:
    # Siege never prints three decimals, so a mark before three digits groups thousands.
    plain = number if re.match(r"0[.,]", number) else _GROUPED.sub("", number)
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        raise InputError(f"line {line}: {number!r} is not a number. Correct it.") from None
    if not math.isfinite(value):
        return None
    if "bytes" in field and unit != "bytes":
        value *= _MEBIBYTE
    if field.endswith(("transactions", "bytes")):
        return round(value)
    return value / 1000 if unit == "ms" else value


def _run(line: int, values: _Values) -> SiegeRun:
    if missing := [_FIELDS[field][0] for field in _REQUIRED if values.get(field) is None]:
        raise InputError(
            f"line {line}: this run has no {' or '.join(missing)}. Complete it or remove it."
        )
    return SiegeRun(**values)  # type: ignore[arg-type]  # _si rounds the counts
