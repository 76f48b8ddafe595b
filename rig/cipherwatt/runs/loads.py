"""A run's measured power beside its CPU activity, trial by trial: what a profile is fitted to."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from cipherwatt.analysis.calibration import fit_profile
from cipherwatt.analysis.energy import integrate
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.readers.traces import open_trace
from cipherwatt.readers.traces.model import Trace
from cipherwatt.runs.format import Trial
from cipherwatt.runs.samples import cpu_time_s, own_span
from cipherwatt.runs.store import Run


@dataclass(frozen=True)
class MeteredLoad:
    busy_cores: float
    power_w: float
    voltage_v: float | None
    clipped: bool


def read_loads(run: Run) -> dict[str, list[MeteredLoad]]:
    """For each physical meter on a target that a `cpu` meter watches too."""
    run.verify()
    loads = defaultdict(list)
    provenances = set()
    for trial in run.trials():
        traces = _traces(run, trial)
        provenances |= {trace.provenance for trace in traces.values()}
        activity = {role: t for (_, role), t in traces.items() if "busy_core_w" in t.metadata}
        measured = {
            meter: trace
            for (meter, role), trace in traces.items()
            if trace.provenance == Provenance.MEASURED and role in activity
        }
        for meter, trace in measured.items():
            # A cpu meter watches only this machine, so all its targets are behind the one sensor.
            cores = sum(_busy_cores(cpu, trial) for cpu in activity.values())
            loads[meter].append(_load(trace, trial, cores))
    if loads:
        return dict(loads)
    if provenances == {Provenance.MODELLED}:
        raise InputError(
            f"{run.path}: its current is modelled, and a fit would only return the profile that "
            "made it. Add a physical meter to the study's `meters`, and record again"
        )
    raise InputError(
        f"{run.path}: no target has both a physical meter and a `cpu` meter. "
        "List both in the study's `meters`, and record again"
    )


def fitted_profile(name: str, loads: list[MeteredLoad]) -> tuple[dict[str, Any], list[str]]:
    """The power profile that fits the loads, and the doubts about it."""
    sound = [load for load in loads if not load.clipped]
    clipped = f"{len(loads) - len(sound)} of {len(loads)} trials overflowed the sensor's range"
    doubts = [f"{clipped} and are left out"] if len(sound) < len(loads) else []
    try:
        fit = fit_profile([load.busy_cores for load in sound], [load.power_w for load in sound])
    except InputError as error:
        raise InputError("; ".join([*doubts, str(error)])) from None
    voltages_v = [load.voltage_v for load in sound if load.voltage_v]
    profile = {"profile": name, "voltage_v": median(voltages_v) if voltages_v else None}
    return profile | asdict(fit), doubts + fit.warnings


def _traces(run: Run, trial: Trial) -> dict[tuple[str, str], Trace]:
    """By meter and role."""
    names = {name: name.split(".") for name in trial.attachments if name.startswith("samples.")}
    return {
        (meter, role): open_trace(run.attachment(trial, name))
        for name, (_, meter, role, _) in names.items()
    }


def _load(trace: Trace, trial: Trial, busy_cores: float) -> MeteredLoad:
    energy = integrate(trace, own_span(trace, trial))
    power_w = energy.mean_power_w or 0.0
    voltage_v = power_w / energy.mean_current_a if energy.mean_current_a else None
    return MeteredLoad(busy_cores, power_w, voltage_v, int(trace.metadata.get("overflows", 0)) > 0)


def _busy_cores(trace: Trace, trial: Trial) -> float:
    energy = integrate(trace, own_span(trace, trial))
    return cpu_time_s(trace, energy) / energy.duration_s
