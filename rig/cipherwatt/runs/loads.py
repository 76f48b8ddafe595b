"""A run's measured power beside its CPU activity, trial by trial: what a profile is fitted to."""

from collections import defaultdict
from dataclasses import dataclass

from cipherwatt.analysis.energy import Energy, integrate
from cipherwatt.errors import InputError
from cipherwatt.labels import Provenance
from cipherwatt.readers.traces import open_trace
from cipherwatt.readers.traces.model import Trace
from cipherwatt.runs.format import Trial
from cipherwatt.runs.store import Run


@dataclass(frozen=True)
class Load:
    busy_cores: float
    power_w: float
    voltage_v: float | None
    clipped: bool


def read_loads(run: Run) -> dict[str, list[Load]]:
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


def _traces(run: Run, trial: Trial) -> dict[tuple[str, str], Trace]:
    """By meter and role."""
    names = {name: name.split(".") for name in trial.attachments if name.startswith("samples.")}
    return {
        (meter, role): open_trace(run.attachment(trial, name))
        for name, (_, meter, role, _) in names.items()
    }


def _load(trace: Trace, trial: Trial, busy_cores: float) -> Load:
    energy = _over_the_test(trace, trial)
    power_w = energy.mean_power_w or 0.0
    voltage_v = power_w / energy.mean_current_a if energy.mean_current_a else None
    return Load(busy_cores, power_w, voltage_v, int(trace.metadata.get("overflows", 0)) > 0)


def _busy_cores(trace: Trace, trial: Trial) -> float:
    """Undoes the profile that the activity was stored through."""
    power_w = _over_the_test(trace, trial).mean_power_w or 0.0
    return (power_w - float(trace.metadata["idle_w"])) / float(trace.metadata["busy_core_w"])


def _over_the_test(trace: Trace, trial: Trial) -> Energy:
    epoch_s = float(trace.metadata["epoch_s"])
    start_s, end_s = (trial.values[key] - epoch_s for key in ("start_epoch_s", "end_epoch_s"))
    return integrate(trace, (start_s, end_s))
