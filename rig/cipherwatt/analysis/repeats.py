"""How many repeats an interval needs to stay clear of a threshold."""

import math
from collections.abc import Iterable
from statistics import harmonic_mean

import numpy as np
from scipy.special import ndtri

from cipherwatt.analysis.stats import Estimate, t_quantile

MOST_REPEATS = 1000
POWER = 0.8


def repeats_to_clear(ours: Estimate, edges: Iterable[float], among: int = 1) -> float:
    """The repeats of each group at which a ratio's interval contains no edge, at `POWER`.

    1 for a ratio that does not scatter. Infinite beyond `MOST_REPEATS`, or where the allowance
    alone contains an edge. NaN without an interval, or one whose repeats are unknown.
    """
    fixed = ours.without_scatter
    if not (ours.low > 0 and fixed.low > 0 and (ours.sampling or ours.low == ours.high)):
        return math.nan
    gaps = [math.log(max(fixed.low / e, e / fixed.high)) for e in edges if 0 < e < math.inf]
    gap = min(gaps, default=math.inf)
    if gap < 0:
        return math.inf
    if ours == fixed or not ours.sampling:
        return 1
    sizes = ours.sampling.sizes
    reach = math.log(ours.high / fixed.high * fixed.low / ours.low) / 2
    error_of_one = reach / t_quantile(ours.sampling.freedom) * math.sqrt(harmonic_mean(sizes))
    n = np.arange(2, MOST_REPEATS + 1)
    # Unequal variances cost degrees of freedom, and will cost the same share in a longer run.
    freedom = (n - 1) * min(ours.sampling.freedom / (min(sizes) - 1), len(sizes))
    enough = n[(t_quantile(freedom, among) + ndtri(POWER)) * error_of_one / np.sqrt(n) < gap]
    return float(enough[0]) if enough.size else math.inf
