"""What `energy` prints: the totals, each pulse, and each connection with its steps."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rich.table import Table

from cipherwatt.analysis.recording import Measurement
from cipherwatt.base.text import quantity
from cipherwatt.cli.output import table

_LISTED, _DETAILED = 40, 3
_TOTALS = {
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
_METHODS = {
    "offset": "the stated offset",
    "clocks": "both files' own clocks",
    "marker": "the marker",
    "auto": "the current (auto)",
}
Figures = Mapping[str, Any]


def views(found: Measurement) -> Iterator[Table | str]:
    yield _totals(found)
    if "pulses" in found.figures:
        yield from _pulses(found.figures)
    if "connections" in found.figures:
        yield from _connections(found.figures["connections"])


def _totals(found: Measurement) -> Table:
    trace, figures = found.trace, found.figures
    rows = [(f"{role} from", column) for role, column in trace.columns.items()]
    rows += [(key, f"{figures[key]:,}") for key in ("samples", "operations") if figures[key]]
    for key, (label, unit) in _TOTALS.items():
        if (shown := quantity(figures[key], unit)) != "unknown":
            rows.append((label, shown))
        elif key == "energy_j":
            rows.append((label, "unknown: pass --voltage V"))
    if aligned := figures.get("alignment"):
        offset = f"{aligned['offset_s']:.7g} s ± {quantity(aligned['uncertainty_s'], 's', 2)}"
        rows += [
            ("idle power from", figures["idle_from"] or "nowhere: pass --idle or --idle-power"),
            ("aligned by", _METHODS[aligned["method"]]),
            ("first frame at", offset),
        ]
    return table(rows, title=f"{Path(trace.name).name} ({trace.provenance})")


def _pulses(figures: Figures) -> Iterator[Table | str]:
    spread, pulses = figures["pulse_spread"], figures["pulses"]
    name, unit = _TOTALS[spread["quantity"]]
    rows = (
        (n, *_when(p), quantity(p[spread["quantity"]], unit), quantity(p["net_energy_j"], "J"))
        for n, p in enumerate(pulses[:_LISTED], 1)
    )
    yield table(rows, "pulse", "start", "duration", name, "above idle")
    yield from _more(pulses)
    lines = [("first pulse", quantity(spread["first"], unit))]
    if later := spread["later"]:
        said = {key: quantity(value, unit) for key, value in later.items()}
        lines.append((f"{later['n']:,} later, geometric mean", said["value"]))
        if later["n"] > 1:
            lines += [
                ("95% interval", "{low} to {high}".format(**said)),
                ("standard deviation", said["sd"]),
                ("range", "{min} to {max}".format(**said) + f", {later['outliers']} outliers"),
            ]
    yield table(lines)


def _connections(connections: list[Figures]) -> Iterator[Table | str]:
    rows = (
        (n, c["tls_version"] or c["protocol"], *_when(c), *_joules(c), *_joules(c, "handshake_"))
        for n, c in enumerate(connections[:_LISTED], 1)
    )
    amounts = "start", "duration", "energy", "above idle"
    yield table(rows, "connection", "protocol", *amounts, "handshake", "above idle")
    yield from _more(connections)
    for number, connection in enumerate(connections[:_DETAILED], 1):
        steps = ((s["sender"], s["name"], *_when(s), *_joules(s)) for s in connection["steps"])
        title = f"{number}. {connection['client']} to {connection['server']}"
        yield table(steps, "sender", "step", *amounts, title=title)
    others = " The other connections' steps are in --json." * (len(connections) > _DETAILED)
    yield f"A step ends with its last message. ± is from the alignment alone.{others}"


def _when(part: Figures) -> tuple[str, str]:
    return f"{part['start_s']:.7g} s", quantity(part["duration_s"], "s")


def _joules(part: Figures, prefix: str = "") -> tuple[str, str]:
    gross, error = (part[prefix + key] for key in ("energy_j", "energy_uncertainty_j"))
    said = quantity(gross, "J") + (f" ± {quantity(error, 'J', 2)}" if error else "")
    return said, quantity(part[f"{prefix}net_energy_j"], "J")


def _more(parts: list[Figures]) -> Iterator[str]:
    if len(parts) > _LISTED:
        yield f"{len(parts) - _LISTED:,} more are in --json."
