"""How the modern study's levels are printed. Its figures are shaped in the notebook."""

from cipherwatt.analysis.tables import rejoined
from cipherwatt.base import display
from cipherwatt.base.cores import CORES
from cipherwatt.report.layout import Columns, Layout
from cipherwatt.studies.modern.loads import CHANGES

NAMES = display.NAMES | {change: change for change in CHANGES}
NAMES |= {core.platform: f"{core.title} ({core.platform})" for core in CORES.values()}
_ESTIMATE_COUNTS = {
    "kind": "Handshake",
    "protocol": "Protocol",
    "platform": "Platform",
    "cycles": "Cycles",
    "estimated_cycles": "Estimated cycles",
    "bytes": "Bytes",
    "estimated_bytes": "Estimated bytes",
}
LOOKS: dict[str, Layout] = {
    "estimate-counts": lambda table: Columns(_ESTIMATE_COUNTS, NAMES)(rejoined(table))
}
