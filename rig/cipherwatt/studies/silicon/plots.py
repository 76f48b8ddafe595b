"""How the silicon study's tables look. Its figure is shaped in the notebook."""

from cipherwatt.analysis.model_error import AS_THE_STUDIES, LIKE_WITH_LIKE
from cipherwatt.base import display
from cipherwatt.base.text import percent, signed
from cipherwatt.report.layout import Columns
from cipherwatt.studies.silicon.design import CHIPS

NAMES = display.NAMES | {
    LIKE_WITH_LIKE: "NIST's build, chip's flash",
    "as-nist, ideal": "NIST's build, ideal flash",
    "as-nist, bench": "NIST's build, studies' flash",
    "current, chip": "Our build, chip's flash",
    AS_THE_STUDIES: "Our build, studies' flash",
    "outside, once": "Outside code, counted once",
    "outside, recounted": "p256-m, counted again",
    **{chip.name: f"{display.NAMES[core]} against the {chip.name}" for core, chip in CHIPS.items()},
    "nuc": "STM32L073 (nuc)",
    "max": "MAX32620 (max)",
}


summary_layout = Columns(
    {"variant": "Variant", "core": "Core", "n": "Counts", "median_abs_error": "Median |error|"}
    | {"lowest_error": "Lowest", "highest_error": "Highest"},
    NAMES,
    formats=dict.fromkeys(("lowest_error", "highest_error"), signed)
    | {"median_abs_error": percent},
)
paper_layout = Columns(
    {"chip": "Platform", "operation": "Operation", "message_bytes": "Bytes"}
    | {"cycles": "Emulated cycles", "silicon_cycles": "Paper's cycles", "error": "Error"},
    NAMES,
    formats={"error": signed},
)
_allowance_layout = Columns(
    {"core": "Core", "n": "Counts", "low": "A count, from", "high": "to"}
    | {"pairs": "Pairs", "ratio": "A ratio, either way"},
    NAMES,
    formats=dict.fromkeys(("low", "high"), lambda factor: signed(factor - 1)) | {"ratio": percent},
)
_recount_layout = Columns(
    {"operation": "Operation", "flash_wait_states": "Wait states", "cycles": "Emulated cycles"}
    | {"silicon_cycles": "Published cycles", "error": "Error"},
    {"ecdh": "ECDH", "sign": "Sign", "verify": "Verify"},
    formats={"error": signed},
)
_boards_layout = Columns(
    {"board": "Board", "operation": "Operation", "bytes": "Bytes", "cycles": "Emulated cycles"}
    | {"silicon_cycles": "Published cycles", "error_percent": "Error", "unlike": "Not alike"},
    NAMES,
    formats={"error_percent": lambda error: signed(error / 100), "bytes": lambda n: str(n or "")},
)
LOOKS = {
    "cortex-a7": _boards_layout,
    "errors": summary_layout,
    "allowance": _allowance_layout,
    "p256-m": _recount_layout,
    "budget-paper": paper_layout,
}
