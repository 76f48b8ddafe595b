"""How the cipher study's figures look."""

from cipherwatt.analysis.aead import PACKET_MIB
from cipherwatt.plots.shapes import Bars

SIZES = {size: f"{size}\N{NO-BREAK SPACE}MiB" for size in PACKET_MIB}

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
