"""Fit idle power and power per busy core, and print them as a power profile."""

from typing import Annotated, Any

import typer

from cipherwatt.base.errors import InputError
from cipherwatt.cli.output import JsonFlag, emit
from cipherwatt.runs.loads import fitted_profile, read_loads
from cipherwatt.runs.store import chosen_runs


def command(
    bench: Annotated[str, typer.Option(help="The bench that was recorded.")] = "local",
    study: Annotated[str, typer.Option(help="The study whose run to fit.")] = "gateway",
    run: Annotated[str | None, typer.Option(help="A run other than the newest.")] = None,
    as_json: JsonFlag = False,
) -> None:
    runs = chosen_runs(bench, run).get(study)
    if not runs:
        raise InputError(
            f"bench {bench} has no run of {study}. Record one with a physical meter and a `cpu` "
            f"meter: snakemake measure --config bench={bench} study={study}"
        )
    profiles, views, warnings = [], [], []
    for meter, loads in read_loads(runs[0]).items():
        try:
            profile, doubts = fitted_profile(f"{bench}-{meter}", loads)
        except InputError as error:
            raise InputError(f"{runs[0].path}, meter {meter}: {error}") from None
        profiles.append({"meter": meter} | profile)
        views.append(_as_file(profiles[-1]))
        warnings += [f"meter {meter}: {doubt}" for doubt in doubts]
    result = {"run": str(runs[0].path), "profiles": profiles}
    emit(result, *views, as_json=as_json, warnings=warnings)


def _as_file(profile: dict[str, Any]) -> str:
    """All of it is YAML, so that it can be saved as it is."""
    fits = [
        "# {}: {:.4g} W, 95% from {:.4g} to {:.4g} W".format(label, *profile[key].values())
        for label, key in (("Idle", "idle_w"), ("A busy core", "busy_core_w"))
    ]
    lines = [
        "# Fitted to meter {meter}: {trials} trials, {least_cores:z.2f} to {most_cores:.2f} busy "
        "cores, R² {r_squared:.3f}.".format(**profile),
        f"profile: {profile['profile']}",
        *(f"{key}: {profile[key]['value']:.4g}" for key in ("idle_w", "busy_core_w")),
        *([f"voltage_v: {profile['voltage_v']:.3g}"] if profile["voltage_v"] else []),
    ]
    use = "# Save this for --config profile=FILE, or paste it under a meter of kind cpu:"
    return "\n".join([*fits, use, *(f"    {line}" for line in lines)])
