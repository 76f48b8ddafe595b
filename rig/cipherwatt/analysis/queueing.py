"""Exact mean-value analysis of a closed network, whose stations may have several servers.

The usual recursion finds a station's chance of being empty by subtraction, which fails long before
128 clients. Here stations join two at a time, each pair becoming one station with a rate for each
number of clients in it (Norton's theorem), so that every chance is a product.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cipherwatt.analysis.stats import Values


class Station(NamedTuple):
    demand_s: ArrayLike
    """What one request needs of one server. An array solves many networks at once."""
    servers: ArrayLike = 1


def throughput(stations: Iterable[Station], clients: int) -> Values:
    """Requests a second with 1 to `clients` clients who never pause, along the last axis."""
    present = np.arange(1, clients + 1)
    rates = (
        np.minimum(present, np.expand_dims(servers, -1)) / np.expand_dims(demand_s, -1)
        for demand_s, servers in stations
    )
    return np.asarray(reduce(_joined, rates), dtype=float)


def _joined(first: Values, second: Values) -> Values:
    first, second = np.broadcast_arrays(first, second)
    joined = np.empty(first.shape)
    # Of 0, 1, ... clients being at the first station, and the others at the second.
    chances = np.ones((*first.shape[:-1], 1))
    for clients in range(1, first.shape[-1] + 1):
        places = np.arange(1, clients + 1)
        at_first = chances / first[..., :clients]
        at_second = chances / second[..., clients - 1 :: -1]
        rate = clients / (at_first @ places + at_second @ places[::-1])
        joined[..., clients - 1] = rate
        chances = np.concatenate([at_second[..., :1], at_first], -1) * np.expand_dims(rate, -1)
    return joined
