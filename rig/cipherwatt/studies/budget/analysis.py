"""The budget study's results, on the paper's costs and on the bench's cycles."""

import numpy as np

from cipherwatt.analysis.cost.devices import with_bench_cycles
from cipherwatt.analysis.cost.model import SCENARIOS, Operation
from cipherwatt.analysis.cost.solve import published_nodes
from cipherwatt.base import catalog
from cipherwatt.base.labels import Provenance
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.budget import printed
from cipherwatt.studies.budget import tables as of
from cipherwatt.studies.model_error import model_errors

_PERIODS_S = {"healthcare": np.geomspace(0.1, 1e4, 21), "weather": np.geomspace(1e3, 1e8, 21)}


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        paper, cycles = published_nodes(tables.published_folder()), tables.rows_with_cells()
        self.errors = model_errors(tables)
        nodes = paper + with_bench_cycles(paper, cycles, self.errors)
        emulated = (n.device for n in nodes if n.device.inputs is Provenance.EMULATED)
        self.wait_states = {device.profile.name: device.wait_states for device in emulated}
        self.papers_profiles = {n.device.profile for n in nodes} == {
            n.device.profile for n in paper
        }
        table2, table6, table7 = (tables.published(f"table{n}") for n in (2, 6, 7))
        radios = [catalog.radio(name, shipped=True) for name in table2["radio"]]
        self.platforms = printed.platforms([node.device.profile for node in paper])
        self.radios = printed.labelled_apart(
            printed.radios(radios, table2), "tx_j_per_byte", "rx_j_per_byte"
        )
        self.recipes = {
            "table3": printed.algorithms(),
            "table4": printed.setup_computation(),
            "table5": printed.setup_communication(),
            "table8": printed.schemes(),
        }
        self.cycles, self.metered = of.cycle_counts(cycles), of.metered_calls(cycles)
        self.times, self.energies = of.times(nodes, Operation), of.energies(nodes, Operation)
        self.setup_parts = of.setup_parts(nodes, radios)
        self.setups = printed.with_printed(of.setups(nodes), table6, "total_uj")
        self.runtime = printed.with_printed(of.runtime(nodes), table7, "total_uj_per_byte")
        self.checks = printed.labelled_apart(of.in_text(paper, tables.published("text")), "value")
        self.signatures, self.parity = of.signatures(nodes), of.parity(nodes)
        self.mean_power = {s: of.mean_power(nodes, SCENARIOS[s], _PERIODS_S[s]) for s in SCENARIOS}
        self.sessions, self.assumptions = of.sessions(nodes), of.assumptions(nodes)
