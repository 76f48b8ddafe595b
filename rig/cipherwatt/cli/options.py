"""The options that say how to read a recording, shared by `energy` and `import`."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cipherwatt.analysis.method import LARGEST, POSITIVE
from cipherwatt.base.sensor_chips import CHIPS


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
Marker = Annotated[str | None, option(metavar="CHANNEL", help="Count only while this is high.")]
Operations = Annotated[
    int | None,
    typer.Option(
        min=1, max=LARGEST, metavar="N", help="Operations counted. Default: marker pulses."
    ),
]
Idle = Annotated[
    tuple[float, float] | None,
    option(metavar="FROM TO", help="Seconds that give the idle baseline."),
]
IdlePower = Annotated[float | None, option(metavar="W", help="A known idle baseline.", least=0)]
SkipGaps = Annotated[bool, typer.Option("--skip-gaps", help="Do not bridge gaps.")]
Sensor = Annotated[
    str | None, option(metavar="NAME", help=f"{' or '.join(CHIPS)}, for an error bar.")
]
ShuntTolerance = Annotated[float, option(metavar="PERCENT", help="For the error bar.", least=0)]
CaptureFile = Annotated[Path | None, option(metavar="FILE", help="A capture of the same test.")]
Offset = Annotated[
    float | None, option(metavar="S", help="The capture's first frame, on the trace's axis.")
]
Align = Annotated[
    str | None, option(metavar="auto|CHANNEL", help="Find that from the current, or a marker.")
]
OffsetError = Annotated[
    float | None, option(metavar="S", help="How far off --offset or the clocks may be.", least=0)
]
Address = Annotated[
    str | None, option(metavar="IP", help="The device's, if the capture has others' traffic.")
]
