"""What a user's own files must be to stand for a cell of this study, and which are still needed."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median_high
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.base.text import listed
from cipherwatt.readers.captures import Connection
from cipherwatt.runs.format import Trial
from cipherwatt.runs.imported import CAPTURE, trace_attachment
from cipherwatt.studies.gateway import traffic
from cipherwatt.studies.gateway.design import FACTORS, SIDES
from cipherwatt.studies.gateway.ratios import RATIOS

ROLES = SIDES
"""The sides that a trace can belong to."""

_FOR_AN_INTERVAL = 2
_FIX = "Correct the cell, or export only its whole connections"
_SERVER, _CLIENT = map(trace_attachment, SIDES)
_SOURCES = {
    "server_j": ("server_trace", [{_SERVER}]),
    "client_j": ("client_trace", [{_CLIENT}]),
    "total_j": ("server_trace and client_trace", [{_SERVER, _CLIENT}]),
    "requests_per_s": ("either trace", [{_SERVER}, {_CLIENT}]),
    "body_bytes": ("a recording, not an import", []),
}
"""For a ratio's column: what gives it, and each set of a row's files that will do."""
_CAPTURED = "capture", [{CAPTURE}]


def check_traffic(
    cell: Mapping[str, Any], name: str, connections: Sequence[Connection], is_export: bool
) -> Iterator[str]:
    """Refuses what is not the cell's, or cannot be told to be. Yields the doubts."""
    for own in connections:
        used = [*traffic.contradictions(cell, vars(own))]
        if not used and cell["security"] != "http":
            used += traffic.other_credentials(cell, {s.name: s.size_bytes for s in own.steps})
        if used:
            wanted = "plain HTTP"
            if cell["security"] != "http":
                wanted = "a full {} handshake with {} on {}"
                wanted = wanted.format(*traffic.negotiation(cell["security"]).values())
            raise InputError(
                f"{name}, frame {own.first_frame}: {listed(used)} {'are' if used[1:] else 'is'} "
                f"not this cell's, which has {wanted}. {_FIX}"
            )
    if short := traffic.too_short(cell, max(own.server_bytes for own in connections)):
        raise InputError(f"{name}: {short}. {_FIX}")
    if long := traffic.too_long(cell, median_high(own.payload_bytes for own in connections)):
        yield f"{name}: {long}. Is it this cell's?"
    if unseen := [found for own in connections if (found := traffic.unseen(cell, vars(own)))]:
        what = listed(list(dict.fromkeys(part for found in unseen for part in found)))
        said = f"{name}: {len(unseen)} of {len(connections)} connections do not show {what}"
        if is_export and any(own.protocol != "TCP" for own in connections):
            yield f"{said}, which a CSV export leaves out. Import the pcap to have that checked"
        elif 2 * len(unseen) < len(connections):
            yield f"{said}. They count in the median, so leave them out if the capture cut them"
        else:
            raise InputError(f"{said}, so it cannot be told to be this cell's. {_FIX}")


def needs(imported: Sequence[Trial], recorded: Sequence[Trial]) -> Iterator[dict[str, Any]]:
    """Each cell that a claim needs more rows of, before all its ratios have an interval."""
    for claim, ratios in RATIOS.items():
        short: dict[tuple[Any, ...], dict[str, Any]] = {}
        for ratio in ratios:
            source, enough = _SOURCES.get(ratio.column, _CAPTURED)
            captured = source == "capture"
            rows = [_of(c if captured else c | {"test": "load"}, imported) for c in ratio.cells]
            have = [
                sum(any(files <= set(row.attachments) for files in enough) for row in own)
                for own in rows
            ]
            # No ratio is taken across runs, so a recording serves until an import replaces it.
            test = {"test": "frames" if captured else "load"}
            before = min(len(_of(cell | test, recorded)) for cell in ratio.cells)
            if before >= _FOR_AN_INTERVAL and not any(have if captured else rows):
                continue
            for cell, count in zip(ratio.cells, have, strict=True):
                if count < _FOR_AN_INTERVAL:
                    ordered = {factor: cell[factor] for factor in FACTORS if factor in cell}
                    short[tuple(ordered.values())] = {"claim": claim, "cell": ordered} | {
                        "files": source,
                        "more_repeats": _FOR_AN_INTERVAL - count,
                    }
        yield from short.values()


def _of(cell: Mapping[str, Any], trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if cell.items() <= trial.cell.items()]
