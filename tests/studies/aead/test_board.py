"""The cipher benchmark on the emulated Orange Pi PC."""

from dataclasses import replace
from itertools import product

import pandas as pd
import pytest

from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.across.recording import find_campaign
from cipherwatt.studies.aead.design import CHACHA, STEPS
from support.checkout import skip_without_the_board

SIZES = [16 << 10, 64 << 10, 256 << 10]


def test_both_paths_pass_their_checks_and_cost_the_same_for_each_further_byte(project):
    skip_without_the_board()
    cells = [
        Cell({"cipher": CHACHA, "key_bits": 256, "path": path, "packet_bytes": size, "until": step})
        for path, size, step in product(("native", "portable"), SIZES, STEPS)
    ]
    campaign = find_campaign("local", "aead@a7", "smoke")
    ingest([replace(campaign, plan=lambda grid, equipment: cells).record()], project / "tables")
    trials = pd.read_parquet(project / "tables/cells.parquet")
    assert "untimed" not in trials
    assert set(trials["path"] + " " + trials["code_path"]) == {"native NEON", "portable C++"}
    ends = trials.set_index(["until", "path", "packet_bytes"])["device_user_cycles"].sort_index()
    per_byte = {}
    for path in ("native", "portable"):
        cycles = ends["encrypt"][path] - ends["prepare"][path]
        first, second = (cycles.diff() / cycles.index.to_series().diff()).dropna()
        assert first == pytest.approx(second, rel=0.01)
        per_byte[path] = second
    assert 5 < per_byte["native"] < 0.95 * per_byte["portable"] < 100
