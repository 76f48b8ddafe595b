"""The emulator's check: operations whose cycles others have counted on real chips."""

from cipherwatt.analysis.quantities import Quantity, cycles
from cipherwatt.studies import Study, Variant

STUDY = Study(
    title="How wrong is the emulator?",
    order=7,
    original_hardware="NIST's SAMD21 and nRF52840, and Cortex-A7 boards",
    stand_in={"targets": ["m0plus", "m4"]},
    reads=["published/budget", "platforms"],
    quantities=[cycles("operation", "message_bytes")],
    variants={
        "a7": Variant(
            {"targets": {"board": "pi-server"}},
            [Quantity("cycles", "cycles", "rows", by=("operation",), seeded=False)],
        )
    },
)
