import pytest

from cipherwatt.advise import words
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.units import YEAR_S


@pytest.mark.parametrize(
    ("years", "text"),
    [((98.7, 69.2, 99.6), "99 years (69–100)"), ((9.96, 2.34, 123.4), "10 years (2.3–123)")],
)
def test_a_battery_life_is_written_without_an_exponent(years, text):
    assert words.life(Estimate(*(count * YEAR_S for count in years))) == text
