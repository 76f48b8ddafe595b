"""The accel study's tidy tables as results."""

from itertools import product

from cipherwatt.runs.tables import Tables
from cipherwatt.studies.accel import tables as thesis
from cipherwatt.studies.accel import times
from cipherwatt.studies.accel.design import LONGEST_BYTES


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        self.cells, self.printed = tables.read("cells"), tables.published("tables5-1_to_5-8")
        self.samples = times.samples(self.cells, tables.read("rows"), tables.read("connections"))
        self.points = times.per_repeat(self.samples)
        self.times = times.times(self.points)
        self.throughput = times.throughputs(self.points)
        self.rates = thesis.rates(self.throughput, self.printed)
        self.gains = thesis.gains(self.throughput, self.printed)
        self.rates_and_gains = {
            (algorithm, mhz): thesis.throughput_table(self.rates, self.gains, algorithm, mhz)
            for algorithm, mhz in product(LONGEST_BYTES, times.CLOCKS_MHZ)
        }
        self.gains_by_algorithm = thesis.gains_by_algorithm(self.gains)
        self.timer = thesis.timer(self.points, tables.published("table3-2"))
        self.first_calls = times.first_calls(self.cells)
        self.first_call = thesis.first_call(self.first_calls)
        self.posts = thesis.posts(self.samples, tables.published("table6-1"))
