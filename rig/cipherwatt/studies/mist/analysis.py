"""The mist study's tidy tables as results."""

from cipherwatt.runs.tables import Tables
from cipherwatt.studies.mist import messages, transactions
from cipherwatt.studies.mist.claims import Requests, key_ratios
from cipherwatt.studies.mist.design import ECDHE
from cipherwatt.studies.mist.keys import COMPARED, PAYLOADS
from cipherwatt.studies.mist.tables import delays, request_times, window_excess
from cipherwatt.studies.model_error import model_errors


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        cells, connections = tables.read("cells"), tables.read("connections")
        self.cells = cells
        self.steps = steps = messages.with_energy(cells, tables.read("rows"))
        self.requests = requests = transactions.per_request(cells, steps, connections)
        self.with_error = Requests(requests, messages.model_error(steps, model_errors(tables)))
        every_level = {"ecdhe": ECDHE, "nist_optim": (True, False), "payload_bytes": PAYLOADS}
        quantities = ["total_j", "client_j", "server_j", "requests_per_s"]
        self.summary = transactions.summaries(requests, quantities, **every_level)
        self.ratios = key_ratios(self.with_error)
        self.window_excess = window_excess(cells, tables.published("table3"))
        self.request_times = request_times(requests, tables.published("text"))
        self.delays = delays(cells, connections, tables.published("table4"))
        self.messages = messages.beside_capture(steps, tables.read("steps"), list(COMPARED))
