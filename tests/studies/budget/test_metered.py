"""From a meter's samples in a raw run to the budget's costs. The currents are round numbers."""

import pandas as pd
import pytest

from cipherwatt.analysis.cost import devices as costs
from cipherwatt.analysis.cost.model import Operation
from cipherwatt.analysis.tables import with_cells
from cipherwatt.base import catalog
from cipherwatt.base.labels import Basis
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import Run
from cipherwatt.studies.budget import claims, findings, plots, tables
from support.budget import published_nodes, record_metered

PAPER, NUC = published_nodes(), catalog.platform("nuc")
ERRORS = {"cortex-m0plus": 0.5}
CYCLE_J = 0.012 / 32e6
"""The geometric mean of 2, 4 and 8 mA, at 3 V. The profile says 19.95 mW."""


@pytest.fixture
def cycles(project):
    ingest([Run(record_metered("lab", [0.002, 0.004, 0.008]))], project / "tidy")
    cells, rows = (pd.read_parquet(project / "tidy" / f"{n}.parquet") for n in ("cells", "rows"))
    return with_cells(cells, rows)


def test_a_metered_loop_is_divided_by_its_calls_and_its_bytes(cycles):
    device = costs.to_energy(cycles, NUC, ERRORS)
    assert device.costs[Operation.POINT_MULTIPLY] == pytest.approx(4e6 * CYCLE_J, rel=1e-4)
    assert device.costs[Operation.AES_GCM] == pytest.approx(200 * CYCLE_J, rel=1e-4)


def test_the_unit_is_the_loop_and_not_the_input(cycles):
    table = tables.metered_calls(cycles).set_index("operation", drop=False)
    assert (set(table["n"]), set(table["provenance"])) == ({3}, {"measured"})
    assert table.loc["sha256", "value"] == pytest.approx(5_500 * CYCLE_J, rel=1e-4)
    assert plots.metered_layout(table).loc["sha256", "µJ a call"].startswith("2.06 [")


def test_a_boards_times_come_from_its_clock_alone_and_are_not_widened(cycles):
    (row,) = tables.times(
        costs.with_bench_cycles(PAPER, cycles, ERRORS), [Operation.SHA256]
    ).itertuples()
    assert (row.low, row.value, row.high) == pytest.approx([100 / 32e6] * 3)
    assert row.provenance == "measured"


def test_only_what_leaves_the_radio_out_is_labelled_measured(cycles):
    ours = costs.with_bench_cycles(PAPER, cycles, ERRORS)
    assert set(tables.energies(ours, Operation)["provenance"]) == {"measured"}
    assert set(tables.setups(ours)["provenance"]) == {"modelled"}
    judgements = claims.judgements(PAPER, ours, Basis.ORIGINAL_HARDWARE)
    assert [j.id for j in judgements if j.provenance == "measured"] == ["B3", "B4"]
    assert "the meter's joules" in findings.operations(tables.energies(PAPER + ours, Operation))


@pytest.mark.parametrize(
    "change",
    [{"board_provenance": "modelled"}, {"board_energy_j": None}, {"clock_hz": 48e6}],
    ids=["a model", "no voltage", "another clock"],
)
def test_other_joules_are_not_taken_for_the_platforms(cycles, change):
    ours = costs.with_bench_cycles(PAPER, cycles.assign(**change), ERRORS)
    (row,) = tables.energies(ours, [Operation.SHA256]).itertuples()
    assert (row.low, row.value, row.high) == pytest.approx([100 * 0.01995 / 32e6] * 3)
    assert row.provenance == "modelled"


def test_what_the_meter_warned_of_is_shown(cycles):
    cycles.loc[cycles["repeat"] == 1, "board_warnings"] = "clipped"
    assert set(tables.metered_calls(cycles)["warnings"]) == {"clipped"}
