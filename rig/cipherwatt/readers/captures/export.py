"""Wireshark's CSV export of its packet list: the table, and the numbers in it."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text
from cipherwatt.readers.captures.container import MAX_FRAMES
from cipherwatt.readers.captures.frame import Frame, nanoseconds
from cipherwatt.readers.captures.info import Streams

_TITLES = {  # Wireshark's own titles and fields, without case or punctuation
    "number": ("no", "number", "framenumber"),
    "time": ("time", "frametimerelative", "frametimeepoch", "utctime", "absolutetime"),
    "length": ("length", "framelen", "packetlength", "packetlengthbytes"),
    "source": ("source", "sourceaddress", "wscolsource", "wscoldefsrc"),
    "destination": ("destination", "destinationaddress", "wscoldestination", "wscoldefdst"),
    "source port": ("sourceport", "srcport", "tcpsrcport"),
    "destination port": ("destinationport", "destport", "dstport", "tcpdstport"),
    "protocol": ("protocol", "wscolprotocol"),
    "info": ("info", "information", "wscolinfo"),
}
_COLUMN_OF = {title: column for column, titles in _TITLES.items() for title in titles}
_NEEDED_FOR_CONNECTIONS = ("source", "destination", "protocol", "info")
_HEADER_WITHIN_LINES = 100
_DAY_NS = 86_400 * 10**9
_YEAR_2000_NS = 946_684_800 * 10**9
_SECONDS = re.compile(r"-?\d+(\.\d*)?")
_CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[ T])?(\d\d?):(\d\d):(\d\d(?:\.\d*)?)Z?")
_NO_FRAME = re.compile(r"\D*$|[\s\"]*(#|(total|sum)s?:?\"?\s*[,;\t|])", re.IGNORECASE)
"""An empty row, units, a comment or a spreadsheet's sum."""
_WHOLE = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3})+|\d{1,12})(?:[.,]0{1,2})?")


@dataclass
class Export:
    frames: list[Frame] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    dated: bool = False


def read(path: Path) -> Export:
    export, streams = Export(), Streams()
    steps_back = []
    days_ns = 0
    for line, row in _rows(path, export.warnings):
        try:
            number = _whole(row["number"]) if "number" in row else len(export.frames) + 1
            frame = Frame(number, _time_ns(row["time"]) + days_ns, _whole(row["length"]))
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}. Export the file again.") from None
        before_ns = export.frames[-1].time_ns if export.frames else frame.time_ns
        if before_ns - frame.time_ns > _DAY_NS / 2 and ":" in row["time"][:3]:  # past midnight
            days_ns += _DAY_NS
            frame.time_ns += _DAY_NS
        if frame.time_ns < before_ns:
            steps_back.append(line)
        frame.protocol = row.get("protocol", "").lower() or "unknown"
        if all(name in row for name in _NEEDED_FOR_CONNECTIONS):
            frame.segment = streams.segment(row, frame)
        export.frames.append(frame)
        export.dated = frame.time_ns > _YEAR_2000_NS and ":" not in row["time"]
        if len(export.frames) > MAX_FRAMES:
            raise InputError(f"{path}: more than the limit of {MAX_FRAMES:,} frames. Split it.")
    if steps_back:
        export.warnings.append(
            f"time steps back at line {steps_back[0]} ({len(steps_back)} in all), so steps may be "
            "out of order. Sort by No., show seconds since the first packet, and export again."
        )
    export.warnings += streams.warnings()
    return export


def _rows(path: Path, warnings: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    lines = unicodedata.normalize("NFKC", read_text(path)).split("\n")
    header_line, delimiter, columns = _header(path, lines)
    if missing := [name for name in _NEEDED_FOR_CONNECTIONS if name not in columns]:
        warnings.append(f"without the column {missing[0].title()}, only the totals can be read.")
    width = max(columns.values()) + 1
    titles = _split(lines[header_line - 1], delimiter)
    for line, text_row in enumerate(lines[header_line:], header_line + 1):
        cells = _split(text_row, delimiter)
        if _NO_FRAME.match(text_row) or cells == titles:
            continue
        if line == len(lines) and (len(cells) < width or text_row.count('"') % 2):
            warnings.append(f"line {line}, the last, is cut short and left out.")
        elif len(cells) > max(columns["time"], columns["length"]):
            cells += [""] * (width - len(cells))
            yield line, {name: cells[index] for name, index in columns.items()}
        else:
            raise InputError(f"{path}, line {line}: too few cells. Export the file again.")


def _header(path: Path, lines: list[str]) -> tuple[int, str, dict[str, int]]:
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        delimiter = max(",;\t|", key=line.count)
        titles = [re.sub(r"[^a-z]", "", cell.lower()) for cell in _split(line, delimiter)]
        columns = {
            _COLUMN_OF[title]: titles.index(title) for title in titles if title in _COLUMN_OF
        }
        if {"time", "length"} <= columns.keys() and len(columns) > 2:
            return number, delimiter, columns
    raise InputError(
        f"{path}: neither pcap, pcapng nor a Wireshark CSV export with the columns Time and "
        "Length. Convert other captures with `editcap -F pcapng`."
    )


def _split(line: str, delimiter: str) -> list[str]:
    """A line at a time, so that a stray quote in Info cannot swallow the rows after it."""
    cells = next(
        csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    )
    return [cell.strip() for cell in cells]


def _whole(cell: str) -> int:
    if found := _WHOLE.fullmatch(cell):
        return int(re.sub(r"\D", "", found[1]))
    raise ValueError(f"{cell[:40]!r} is not a whole number")


def _time_ns(cell: str) -> int:
    """Seconds, a time of day, or a date and time. Wireshark marks a time reference *REF*."""
    text = cell.replace(",", ".")
    if _SECONDS.fullmatch(text):
        return nanoseconds(text)
    if clock := _CLOCK.fullmatch(text):
        day = datetime.fromisoformat(clock[1]).replace(tzinfo=UTC).timestamp() if clock[1] else 0
        return (int(day) + int(clock[2]) * 3600 + int(clock[3]) * 60) * 10**9 + nanoseconds(
            clock[4]
        )
    try:
        return 0 if cell == "*REF*" else round(float(text) * 1e9)
    except (ValueError, OverflowError):
        raise ValueError(f"{cell[:40]!r} is not a time") from None
