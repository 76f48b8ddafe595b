"""What a bench ran the ciphers on, nearest to the paper's phones first."""

from dataclasses import dataclass, field

import pandas as pd

from cipherwatt.analysis.model_error import Allowance
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.labels import Basis, Provenance
from cipherwatt.runs.platforms import Platform, nearest_first
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.aead.counts import as_if_timed
from cipherwatt.studies.aead.design import MACHINES
from cipherwatt.studies.model_error import a7_allowance


@dataclass(frozen=True)
class Device:
    """Its `cells` and `rows` are those of timed trials, even where cycles were `counted`."""

    name: str
    cells: pd.DataFrame
    rows: pd.DataFrame
    basis: Basis = Basis.STAND_IN
    arm: str | None = None
    """`armv7` or `armv8`."""
    allowance: Allowance | None = None
    """None for a real processor."""
    counted: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def emulated(self) -> bool:
        return self.allowance is not None

    @property
    def time_label(self) -> str:
        return (Provenance.MODELLED if self.emulated else Provenance.MEASURED).value

    @property
    def ratio_label(self) -> str:
        """The clock cancels in a ratio of times."""
        return (Provenance.EMULATED if self.emulated else Provenance.MEASURED).value

    def on_ratio(self, ratio: Estimate | None, surplus: bool = False) -> Estimate | None:
        if ratio is None or self.allowance is None:
            return ratio
        return self.allowance.on_ratio(ratio, surplus=surplus)

    def on_amounts(self, numbers: pd.DataFrame, inverse: bool = False) -> pd.DataFrame:
        """With the allowance on cycles, times or joules. A rate is their `inverse`."""
        if (room := self.allowance) is None:
            return numbers
        low, high = (1 / room.high, 1 / room.low) if inverse else (room.low, room.high)
        ends = {end: numbers[end].fillna(numbers["value"]) for end in ("low", "high")}
        return numbers.assign(low=ends["low"] * low, high=ends["high"] * high)


def devices(tables: Tables) -> list[Device]:
    """A real ARM processor, then the emulated one, then any other."""
    found = [_device(tables, own) for own in nearest_first(tables, "aead", "aead@a7")]
    return sorted(found, key=lambda device: (device.arm is None, device.emulated))


def _device(tables: Tables, platform: Platform) -> Device:
    cells, rows = (tables.read(name, platform.recording) for name in ("cells", "rows"))
    if platform.emulated:
        allowance = a7_allowance(tables)
        return Device(platform.name, *as_if_timed(cells), platform.basis, "armv7", allowance, cells)
    said = tables.manifest(platform.recording).get("tools", {}).get("device", "")
    machine = said.partition(",")[0]
    arm = next((name for name, machines in MACHINES.items() if machine in machines), None)
    return Device(platform.name if len(cells) else "", cells, rows, platform.basis, arm)
