"""All that a user says about one recording: the options of `energy`, which `import` stores."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from cipherwatt.analysis.energy import WHOLE, Window
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Options
from cipherwatt.readers.traces.columns import parse_choices

LARGEST = 10**12
"""Far beyond any meter, and far enough from a float's limits for every result to be finite."""
POSITIVE = 1 / LARGEST


@dataclass(frozen=True)
class Method:
    options: Options = field(default_factory=Options)
    window: Window = WHOLE
    operations: int | None = None
    idle: Window | None = None
    idle_power_w: float | None = None
    skip_gaps: bool = False
    sensor: str | None = None
    shunt_tolerance: float = 0.01
    offset_s: float | None = None
    align: str | None = None
    """`auto`, or a marker's channel."""
    offset_error_s: float | None = None
    address: str | None = None

    @staticmethod
    def of(asked: Mapping[str, Any]) -> "Method":
        """From the options by their names, such as `idle_power`. What is absent is None."""
        get = asked.get
        for one, other, what in (("idle", "idle_power", "baseline"), ("offset", "align", "offset")):
            if get(one) is not None and get(other) is not None:
                both = f"--{one} and --{other.replace('_', '-')}"
                raise InputError(f"{both} both give the {what}. Pass one of them.")
        if get("align") and get("offset_error") is not None:
            raise InputError("--align works out its own uncertainty. Drop --offset-error.")
        columns, units = parse_choices(get("column") or [], get("unit") or [])
        reading = get("voltage"), get("shunt"), get("rate"), columns, units, get("decimal")
        tolerance = get("shunt_tolerance")
        return Method(
            options=Options(*reading, get("marker"), _labels(get("select") or [])),
            window=_window(get("start"), get("end")),
            operations=get("operations"),
            idle=_window(*asked["idle"]) if get("idle") else None,
            idle_power_w=get("idle_power"),
            skip_gaps=bool(get("skip_gaps")),
            sensor=get("sensor"),
            shunt_tolerance=(1 if tolerance is None else tolerance) / 100,
            offset_s=get("offset"),
            align=get("align"),
            offset_error_s=get("offset_error"),
            address=get("address"),
        )

    @property
    def needs_capture(self) -> bool:
        about_it = self.offset_s, self.align, self.offset_error_s, self.address
        return any(given is not None for given in about_it)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str) -> "Method":
        keys = json.loads(text)
        windows = {name: tuple(keys[name]) for name in ("window", "idle") if keys.get(name)}
        return Method(**keys | windows | {"options": Options(**keys["options"])})


def _window(start: float | None, end: float | None) -> Window:
    first, last = -math.inf if start is None else start, math.inf if end is None else end
    if not first < last:
        raise InputError(f"a window from {first:g} s to {last:g} s is empty. Swap its ends.")
    return first, last


def _labels(pairs: list[str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for pair in pairs:
        name, _, label = (part.strip() for part in pair.partition("="))
        if not name or not label or name in labels:
            raise InputError(f"--select {pair}: write COLUMN=LABEL, and each column once.")
        labels[name] = label
    return labels
