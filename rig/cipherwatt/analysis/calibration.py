"""Fits the power profile of a `cpu` meter: power = idle + power per busy core × busy cores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cipherwatt.analysis.stats import Estimate, StudentT
from cipherwatt.base.errors import InputError

LEAST_TRIALS = 5
LEAST_SPREAD_CORES = 0.05
_NEAR_IDLE_CORES = 0.1
_GOOD_R_SQUARED = 0.8


@dataclass(frozen=True)
class Fit:
    idle_w: Estimate
    busy_core_w: Estimate
    r_squared: float
    trials: int
    least_cores: float
    most_cores: float

    @property
    def warnings(self) -> list[str]:
        doubts = {
            f"no trial had under {self.least_cores:.2f} busy cores, so idle_w is extrapolated": (
                self.least_cores > _NEAR_IDLE_CORES
            ),
            f"CPU activity explains only {self.r_squared:.0%} of the variation in power; "
            "fix the governor, and look for other loads on the supply": (
                self.r_squared < _GOOD_R_SQUARED
            ),
            "the interval of busy_core_w is too wide to rely on; record a larger grid": (
                self.busy_core_w.too_wide
            ),
        }
        return [doubt for doubt, holds in doubts.items() if holds]


def fit_profile(busy_cores: ArrayLike, power_w: ArrayLike) -> Fit:
    """Least squares on one mean a trial, since the samples within a trial are not independent.

    A busy board scatters more than an idle one, so the 95% intervals use the HC3 covariance.
    """
    cores, power = np.asarray(busy_cores, dtype=float), np.asarray(power_w, dtype=float)
    if len(cores) < LEAST_TRIALS:
        raise InputError(f"{len(cores)} trials are too few to fit; record at least {LEAST_TRIALS}")
    # Without the two extremes: one trial at a load tells nothing of the scatter there.
    if np.ptp(np.sort(cores)[1:-1]) < LEAST_SPREAD_CORES:
        raise InputError(
            f"the trials are all near {np.median(cores):.2f} busy cores, which cannot tell idle "
            "from busy power; record a larger grid, with both light and heavy cells"
        )
    design = np.column_stack([np.ones_like(cores), cores])
    solver = np.linalg.pinv(design)
    values = solver @ power
    residuals = power - design @ values
    leverage = np.einsum("ij,ji->i", design, solver)
    errors = np.linalg.norm(solver * residuals / (1 - leverage), axis=1)
    idle, busy = (
        StudentT(float(values[i]), float(errors[i]), len(cores) - 2).interval for i in (0, 1)
    )
    if busy.low <= 1e-9 * abs(idle.value) or idle.value < 0:
        raise InputError(
            f"the fit, {idle} W idle and {busy} W a busy core, is no power profile; "
            "check that the sensor is on this target's supply, or record a larger grid"
        )
    r_squared = float(1 - residuals.var() / power.var())
    return Fit(idle, busy, r_squared, len(cores), float(cores.min()), float(cores.max()))
