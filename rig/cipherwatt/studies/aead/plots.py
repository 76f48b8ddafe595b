"""How the cipher study's figures look."""

from cipherwatt.report.plots.shapes import Bars
from cipherwatt.runs.platforms import CORTEX_A7
from cipherwatt.studies.aead.analysis import VARIANTS
from cipherwatt.studies.aead.design import PACKET_MIB

SIZES = {size: f"{size}\N{NO-BREAK SPACE}MiB" for size in PACKET_MIB}
NAMES = VARIANTS | SIZES
_SOURCES = {"ARMv7 phone": "Phone", "ARMv8 phone": "Phone", CORTEX_A7: "Emulated"}
_PATHS = {"phone": "Phone", "native": "NEON or assembler", "portable": "Plain C++"}
_UNITS = ("", " (mAh)", " (J)")
HEADINGS = NAMES | _PATHS
HEADINGS |= {source + unit: short + unit for source, short in _SOURCES.items() for unit in _UNITS}
"""Shorter, for the columns of a table."""

times = Bars(
    x="algorithm",
    hue="packet_mib",
    panel="source",
    names=SIZES,
    ylabel="Time per packet (ms)",
    scale=1e3,
    sharey=False,
    rotate=50,
    height_in=2.7,
)
LOOKS = {f"fig{n}": times for n in (4, 5, 6, 7, "a3", "a4", "a5", "a6")}
