"""The sentences of an experiment's report. Each comes from its rows, those on the method too."""

import re
from collections import defaultdict

import pandas as pd

from cipherwatt.analysis.stats import Estimate, select
from cipherwatt.base.text import counted, listed, percent, quantity, sentence, span
from cipherwatt.studies.across.experiment.analysis import Results
from cipherwatt.studies.across.experiment.plots import NAMES, comparisons

_NAMED = 4
"""Lists are cut after so many; the tables have the rest."""
_ALIGNED = {
    "offset": "by a stated offset",
    "clocks": "by the two files' own clocks",
    "marker": "by a marker pulse",
    "auto": "by correlating its frames with the current",
}


def sentences(results: Results) -> dict[str, str | None]:
    """By the names under which the report inserts them. None where there is nothing to say."""
    lead = select(results.ratios, quantity=results.lead)
    return {
        "design": _design(results),
        "headline": _headline(results),
        "decided": _decided(lead),
        "undecided": _undecided(lead),
        "provenance": _provenance(results),
        "traces": _traces(results.recordings),
        "alignment": _alignment(results.recordings),
        "idle": _idle(results.recordings),
        "first-pulse": _first_pulse(results.summary),
        "steps": _steps(results.steps),
        "warnings": _warnings(results.recordings),
        "withdrawn": _withdrawn(results.withdrawn),
    }


def _design(results: Results) -> str:
    rows = results.recordings
    sizes = rows.groupby("cell").size()
    levels = {name: _some(list(rows[name].unique())) for name in results.factors}
    varied = [f"{name} ({levels.pop(name)})" for name in results.varied]
    held = [f"{name} {level}" for name, level in levels.items()]
    counts = f"{counted(len(rows), 'recording')} in {counted(len(sizes), 'cell')}"
    clauses = sentence("They differ in {}.", varied), sentence("All have {}.", held)
    first = f"The experiment has {counts}, with n = {span(sizes.tolist())}."
    return " ".join([first, *filter(None, clauses)])


def _headline(results: Results) -> str:
    cells = select(results.summary, quantity=results.lead).sort_values("value", kind="stable")
    least, most = (
        f"{quantity(row['value'], 'J', 3)} ({row['provenance']})"
        + f" for {row['cell']}" * (len(cells) > 1)
        for row in (cells.iloc[0], cells.iloc[-1])
    )
    what = f"The {NAMES[results.lead].lower()}"
    return f"{what} is {least}." if len(cells) == 1 else f"{what} runs from {least} to {most}."


def _decided(ratios: pd.DataFrame) -> str | None:
    if ratios.empty:
        return None
    apart = select(ratios, verdict=["higher", "lower"])
    apart = apart.sort_values("value", key=lambda v: -(v + 1 / v), kind="stable").head(1)
    counts = ratios["verdict"].replace({"higher": "apart", "lower": "apart"}).value_counts()
    words = {"apart": "a difference", "same": "the same within 10%", "undecided": "no verdict yet"}
    tally = listed(
        [f"{words[key]} in {counts[key]} of {len(ratios)}" for key in words if key in counts]
    )
    largest = [
        f" The largest is {name}: {Estimate(row['value'], row['low'], row['high']).apart_from(1)}."
        for name, row in zip(comparisons(apart), apart.to_dict("records"), strict=True)
    ]
    return f"Its ratios between levels show {tally}.{''.join(largest)}"


def _undecided(ratios: pd.DataFrame) -> str | None:
    open_ones = select(ratios, verdict="undecided")
    known, single = open_ones["more_repeats"].dropna(), int((open_ones["n"] < 2).sum())
    beyond = len(open_ones) - len(known) - single
    needs = [f"{span(map(int, known))} for {counted(len(known), 'ratio')}"] if len(known) else []
    needs += [f"over 1,000 for {counted(beyond, 'ratio')}"] * bool(beyond)
    needs += [f"at least 1 for {counted(single, 'ratio')} with a single repeat"] * bool(single)
    return sentence("The further repeats of each cell that a verdict needs are {}.", needs)


def _provenance(results: Results) -> str:
    rows = results.recordings
    labels = listed(list(rows["provenance"].unique()))
    said = f"The traces were imported, and their joules are {labels}."
    if profiles := list(rows["profile"].dropna().unique()):
        said += (
            f" Modelled joules come from no meter, but from the power profile {_some(profiles)}."
        )
    if rows["provenance"].nunique() > 1 or len(profiles) > 1:
        said += " No mean or ratio mixes the two."
    if captured := list(select(results.repeats, quantity="frames")["provenance"].unique()):
        said += f" The bytes, frames and handshake times of the captures are {listed(captured)}."
    return said


def _traces(rows: pd.DataFrame) -> str:
    steps = span(rows["trace_step_s"], lambda step_s: quantity(step_s, "s", 3))
    said = f"The traces have a sample every {steps}."
    if marked := int(rows["trace_pulses"].notna().sum()):
        said += f" In {_share(marked, rows)}, only the time of a marker's pulses counts."
    if rows["energy_error_j"].notna().any():
        worst = quantity(rows["energy_error_j"].max(), "J", 2)
        return f"{said} The sensor's own error is at most {worst} a recording, and in no interval."
    meter = (rows["provenance"] == "measured").any()
    return said + " The meter's own error is not known, and is in no interval." * bool(meter)


def _alignment(rows: pd.DataFrame) -> str | None:
    if "alignment_method" not in rows:
        return None
    counts = rows["alignment_method"].value_counts(sort=False)
    ways = listed(
        [f"{_ALIGNED[str(way)]} in {_share(count, rows)}" for way, count in counts.items()]
    )
    worst = quantity(rows["alignment_uncertainty_s"].max(), "s", 2)
    said = f"The capture was put on the trace's time axis {ways}, to within {worst}."
    if pd.notna(share := rows["alignment_handshake_share"].max()):
        moved = percent(share) if share >= 0.0005 else "0.1%"
        said += f" That moves a handshake's energy by at most {moved}, which no interval includes."
    return said


def _idle(rows: pd.DataFrame) -> str | None:
    if (known := rows.dropna(subset="idle_power_w")).empty:
        return None
    watts = span(known["idle_power_w"], lambda power_w: quantity(power_w, "W", 3))
    sources = listed(list(known["idle_from"].unique()))
    return f"Energy is gross, unless it is called above idle: {watts}, taken from {sources}."


def _first_pulse(summary: pd.DataFrame) -> str | None:
    first, later = (
        select(summary, quantity=f"{which}_pulse_energy_j").groupby("cell")["value"].first()
        for which in ("first", "later")
    )
    if (ratios := (first / later).dropna()).empty:
        return None
    return f"A recording's first pulse takes {span(ratios)} times the energy of a later one."


def _steps(steps: pd.DataFrame) -> str | None:
    if (gross := select(steps, quantity="energy_j")).empty:
        return None
    shares = gross.assign(share=gross["value"] / gross.groupby("cell")["value"].transform("sum"))
    largest = shares.loc[shares.groupby("cell")["share"].idxmax()]
    said = [
        f"the step that ends with {str(step).rpartition(', ')[2]} from the {sender} "
        f"({span(own['share'], '{:.0%}'.format)} of the connection, in {_some(list(own['cell']))})"
        for (step, sender), own in largest.groupby(["step", "sender"], sort=False)
    ]
    return f"Most energy goes to {_some(said)}."


def _warnings(rows: pd.DataFrame) -> str | None:
    """Those that differ only in their numbers are given once, in the first row's words."""
    kinds: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for row in rows.to_dict("records"):
        for warning in filter(None, row["warnings"].split("\n")):
            kinds[re.sub(r"\S*\d\S*( [µm]?s\b)?", "", warning)[:40]].append((row["trial"], warning))
    said = [
        f"Row {row}{f' and {len(others)} like it' * bool(others)}: {warning.rstrip('.')}."
        for (row, warning), *others in kinds.values()
    ]
    return "\n".join(said) or None


def _withdrawn(rows: pd.DataFrame) -> str:
    said = [
        f"row {row['trial']} ({row['cell']}; {row['reason'] or 'no reason given'})"
        for row in rows.to_dict("records")
    ]
    return f"Withdrawn, and left out: {listed(said)}." if said else "No row was withdrawn."


def _share(count: int, rows: pd.DataFrame) -> str:
    return "every recording" if count == len(rows) else f"{count:,} of the recordings"


def _some(parts: list[str]) -> str:
    more = [f"{len(parts) - _NAMED:,} more"] if len(parts) > _NAMED + 1 else parts[_NAMED:]
    return listed(parts[:_NAMED] + more)
