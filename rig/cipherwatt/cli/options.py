"""The options that say how to read a trace, shared by `energy` and `import`."""

import math
from typing import Annotated, Any, Literal

import typer

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Options
from cipherwatt.readers.traces.columns import parse_choices

LARGEST = 10**12
"""Far beyond any meter, and far enough from a float's limits for every result to be finite."""
POSITIVE = 1 / LARGEST


def option(*names: str, metavar: str, help: str, least: float | None = None) -> Any:
    def check(value: object) -> object:
        if isinstance(value, float) and not math.isfinite(value):
            raise typer.BadParameter("must be finite")
        if isinstance(value, float) and least is not None and not least <= value <= LARGEST:
            sign = "positive" if least else "zero or positive"
            raise typer.BadParameter(f"must be {sign}, from {least:g} to {LARGEST:g}")
        return value

    return typer.Option(*names, metavar=metavar, help=help, callback=check)


Voltage = Annotated[float | None, option(metavar="V", help="Voltage at the load.", least=POSITIVE)]
Shunt = Annotated[float | None, option(metavar="OHMS", help="Shunt resistance.", least=POSITIVE)]
Rate = Annotated[
    float | None,
    option(metavar="HZ", help="Sample rate; replaces the time column.", least=POSITIVE),
]
Start = Annotated[float | None, option("--from", metavar="S", help="Start of the window.")]
End = Annotated[float | None, option("--to", metavar="S", help="End of the window.")]
Columns = Annotated[
    list[str] | None,
    option(metavar="ROLE=NAME", help="Column for time, current, voltage, power or shunt."),
]
Units = Annotated[
    list[str] | None, option(metavar="ROLE=UNIT", help="Its unit, such as current=mA.")
]
Select = Annotated[
    list[str] | None,
    option(metavar="COLUMN=LABEL", help="Read only these rows, such as one device's."),
]
Decimal = Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark.")]


def window_of(start: float | None, end: float | None) -> tuple[float, float]:
    first, last = -math.inf if start is None else start, math.inf if end is None else end
    if not first < last:
        raise InputError(f"a window from {first:g} s to {last:g} s is empty. Swap its ends.")
    return first, last


def how_to_read(
    voltage: Voltage,
    shunt: Shunt,
    rate: Rate,
    column: Columns,
    unit: Units,
    decimal: Decimal,
    marker: str | None = None,
    select: Select = None,
) -> Options:
    labels: dict[str, str] = {}
    for pair in select or []:
        name, _, label = (part.strip() for part in pair.partition("="))
        if not name or not label or name in labels:
            raise InputError(f"--select {pair}: write COLUMN=LABEL, and each column once.")
        labels[name] = label
    columns, units = parse_choices(column or [], unit or [])
    return Options(voltage, shunt, rate, columns, units, decimal, marker, labels)
