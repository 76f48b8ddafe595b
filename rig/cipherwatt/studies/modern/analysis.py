"""The modern study's tidy tables as results."""

from cipherwatt.analysis.cost.devices import to_energy
from cipherwatt.analysis.cost.solve import published_nodes
from cipherwatt.base import catalog
from cipherwatt.base.cores import CORES
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.model_error import model_errors
from cipherwatt.studies.modern import costs, devices, loads

_RADIOS = ("wifi", "ble", "lora-sf7", "lora-sf12")


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        cells, rows = tables.read("cells"), tables.read("rows")
        self.requests = requests = loads.per_request(cells)
        self.cpu_time, self.cpu_ratios = loads.cpu_time(requests), loads.cpu_ratios(requests)
        self.energy, self.wire = loads.energy(requests), loads.wire(tables.read("connections"))
        handshakes = costs.handshakes(cells, rows)
        self.cores, self.errors = list(CORES), model_errors(tables)
        self.handshakes = devices.handshake_table(handshakes)
        self.ciphers = devices.aead_table(costs.aeads(cells, rows))
        self.additions = costs.post_quantum(cells, tables.published("pqm4", "silicon"))
        self.post_quantum = devices.post_quantum_table(self.additions)

        targets = tables.manifest().get("setup", {}).get("targets", {})
        cycles = devices.with_flash_of(handshakes, targets, tables.rows_with_cells("budget"))
        paper = {
            n.device.name: n.device for n in published_nodes(tables.published_folder("budget"))
        }
        platforms = [catalog.platform(core.platform) for core in CORES.values()]
        known = filter(None, (to_energy(cycles, p, {}) or paper.get(p.name) for p in platforms))
        radios = [catalog.radio(name) for name in _RADIOS]
        self.estimates = devices.against_estimates(handshakes, list(known), radios)
        self.estimate_counts = devices.estimate_counts(self.estimates)
