"""A user's own experiment as tidy tables. Only `cells` has factors; the rest join by `trial`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from cipherwatt.analysis.energy.envelope import Picture
from cipherwatt.analysis.recording import Measurement, measure
from cipherwatt.base.errors import InputError
from cipherwatt.runs.format import trial_key
from cipherwatt.runs.imported import CAPTURE, DEVICE, Shelf, stored_method, trace_attachment
from cipherwatt.runs.parquet import ParquetTable
from cipherwatt.runs.store import ImportedRow, Run

UNITS = {
    "energy_j": "J",
    "net_energy_j": "J",
    "energy_per_operation_j": "J",
    "net_energy_per_operation_j": "J",
    "first_pulse_energy_j": "J",
    "later_pulse_energy_j": "J",
    "connection_energy_j": "J",
    "handshake_energy_j": "J",
    "handshake_net_energy_j": "J",
    "duration_s": "s",
    "time_per_operation_s": "s",
    "handshake_s": "s",
    "mean_power_w": "W",
    "wire_bytes": "B",
    "frames": "frames",
}
"""Of each quantity that a recording can have."""
_FROM_THE_CAPTURE = ("handshake_s", "wire_bytes", "frames")
_TABLES = ("cells", "quantities", "pulses", "connections", "steps", "trace", "withdrawn")
Row = dict[str, Any]


def ingest_experiment(run: Run, folder: Path) -> None:
    tables = {name: ParquetTable() for name in _TABLES}
    pictured = set()
    for row in run.imported_rows():
        trial = row.trial
        named = {"trial": row.number, **trial.cell, "repeat": trial.repeat}
        named |= {key: trial.values[key] for key in ("files", "note")}
        if row.withdrawal:
            tables["withdrawn"].append(named | {"reason": row.withdrawal.values["reason"]})
            continue
        picture = None if (cell := trial_key(trial.cell, 0)) in pictured else Picture()
        pictured.add(cell)
        found = _measured(run, row, picture)
        tables["cells"].append(named | _description(found))
        for name, rows in _details(found, picture).items():
            tables[name].extend({"trial": row.number} | own for own in rows)
    for name, table in tables.items():
        table.write(folder / f"{name}.parquet")


def _measured(run: Run, row: ImportedRow, picture: Picture | None) -> Measurement:
    with Shelf() as shelf:
        files = {name: shelf.stored(run, row.trial, name) for name in row.trial.attachments}
        try:
            capture = files[CAPTURE].capture(udp_flows=True) if CAPTURE in files else None
            source = files[trace_attachment(DEVICE)].source()
            return measure(source, stored_method(row.trial), capture, picture)
        except InputError as error:
            raise InputError(f"{run.path}, row {row.number}: {error}") from None


def _description(found: Measurement) -> Row:
    figures = found.figures
    whole = _whole(figures)
    shares = [
        c["handshake_energy_uncertainty_j"] / c["handshake_energy_j"]
        for c in whole
        if c["handshake_energy_j"]
    ]
    return {
        **_labels(found),
        "trace_format": figures["format"],
        "trace_step_s": found.energy.step_s,
        "trace_pulses": found.energy.pulses,
        "trace_connections": len(whole),
        "energy_error_j": figures["energy_error_j"],
        "idle_power_w": figures["idle_power_w"],
        "idle_from": figures.get("idle_from")
        or ("the stated baseline" if figures["idle_power_w"] else ""),
        **{f"alignment_{key}": value for key, value in figures.get("alignment", {}).items()},
        "alignment_handshake_share": max(shares, default=None),
        "warnings": "\n".join(found.warnings),
    }


def _details(found: Measurement, picture: Picture | None) -> dict[str, Iterator[Row] | list[Row]]:
    connections = list(enumerate(_whole(found.figures)))
    details: dict[str, Iterator[Row] | list[Row]] = {
        "quantities": _quantities(found),
        "pulses": found.figures.get("pulses", []),
        "connections": [
            {"connection": n} | {k: v for k, v in c.items() if k != "steps"} for n, c in connections
        ],
        "steps": [{"connection": n} | step for n, c in connections for step in c["steps"]],
    }
    if picture:
        shown = picture.detail if len(picture.detail.values) else picture.whole
        name = "current_a" if shown.is_current else "power_w"
        points = zip(shown.time_s.tolist(), shown.values.tolist(), strict=True)
        details["trace"] = [{"time_s": time_s, name: value} for time_s, value in points]
    return details


def _quantities(found: Measurement) -> Iterator[Row]:
    figures, whole = found.figures, _whole(found.figures)
    values = {name: figures.get(name) for name in UNITS}
    if figures["operations"]:
        values["time_per_operation_s"] = figures["duration_s"] / figures["operations"]
    if spread := figures.get("pulse_spread"):
        values["first_pulse_energy_j"] = spread["first"]
        values["later_pulse_energy_j"] = spread["later"] and spread["later"]["mean"]
    if whole:
        values |= {name: sum(c[name] for c in whole) for name in ("wire_bytes", "frames")}
        values["connection_energy_j"] = fmean(c["energy_j"] for c in whole)
        for name in ("handshake_energy_j", "handshake_net_energy_j", "handshake_s"):
            known = [c[name] for c in whole if c[name] is not None]
            values[name] = fmean(known) if known else None
    for name, value in values.items():
        if value is not None:
            labels = _labels(found)
            if name in _FROM_THE_CAPTURE:
                labels = {"provenance": figures["capture_provenance"].value, "profile": None}
            yield {"quantity": name, "unit": UNITS[name], "value": float(value), **labels}


def _whole(figures: Mapping[str, Any]) -> list[Row]:
    """The connections that lie inside the trace's window."""
    return [c for c in figures.get("connections", []) if c["energy_j"] is not None]


def _labels(found: Measurement) -> Row:
    return {"provenance": found.trace.provenance.value, "profile": found.trace.profile}
