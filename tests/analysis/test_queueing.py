from math import factorial

import numpy as np
import pytest

from cipherwatt.analysis.queueing import Station, throughput


def by_convolution(stations, clients):
    """Buzen's algorithm, which shares no step with mean-value analysis."""
    constants = np.array([1.0])
    for demand, servers in stations:
        ways = [
            demand**n / (factorial(min(n, servers)) * servers ** max(n - servers, 0))
            for n in range(clients + 1)
        ]
        constants = np.convolve(constants, ways)[: clients + 1]
    return constants[:-1] / constants[1:]


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_the_product_form_solution(seed):
    draw = np.random.default_rng(seed)
    stations = [Station(draw.uniform(0.2, 3), int(draw.integers(1, 5))) for _ in range(4)]
    assert throughput(stations, 128) == pytest.approx(by_convolution(stations, 128), rel=1e-9)


def test_one_client_waits_for_each_station_and_many_for_the_busiest():
    rates = throughput([Station(0.02, 4), Station(0.008, 4), Station(0.002)], 128)
    assert rates[[0, -1]] == pytest.approx([1 / 0.03, 4 / 0.02])


def test_networks_solved_together_equal_those_solved_apart():
    together = throughput([Station([0.02, 0.01], [4, 2]), Station(0.008)], 8)
    assert together[1] == pytest.approx(throughput([Station(0.01, 2), Station(0.008)], 8))
