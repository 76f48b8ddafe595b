import pandas as pd
import pytest

from cipherwatt.analysis.cost.power_error import error_at_median_power, power_error
from cipherwatt.base import project


def test_the_error_is_that_of_the_modelled_joules_over_the_metered():
    error = error_at_median_power([40, 60, 80])
    assert error.median == pytest.approx(0.25)
    assert error.percentile_95 == pytest.approx(0.475)
    assert "25% in the median" in error.sentence


def test_the_published_powers_give_12_and_44_percent():
    error = power_error()
    assert (round(error.median, 2), round(error.percentile_95, 2)) == (0.12, 0.44)
    assert all(share in text for share in ("12%", "44%") for text in (error.sentence, error.brief))


def test_the_published_joules_are_power_times_cycles_at_one_clock():
    table = pd.read_csv(project.PUBLISHED / "silicon" / "pqps-power.csv")
    clock_hz = table["power_mw"] * table["cycles"] / table["energy_mj"]
    assert clock_hz.to_numpy() == pytest.approx(96e6, rel=0.002)
