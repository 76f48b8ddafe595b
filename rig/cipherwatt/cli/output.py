"""How every command answers: a readable table, or JSON with `--json`."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherwatt.base.errors import printable, warn

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

__all__ = ["JsonFlag", "emit", "printable", "table"]

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON in SI units.")]


def emit(
    result: Mapping[str, Any],
    *views: "RenderableType",
    as_json: bool,
    warnings: Sequence[str] = (),
) -> None:
    """Print `result` as JSON, or else the `views`. Warnings go to standard error either way."""
    for warning in warnings:
        warn(warning)
    if as_json:
        document = {**result, "warnings": list(warnings)}
        indent = 2 if sys.stdout.isatty() else None
        try:
            print(json.dumps(document, indent=indent, allow_nan=False, check_circular=False))
        except ValueError:
            print(json.dumps(_nulled(document), indent=indent))
        return
    from rich.console import Console

    console = Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 200)
    for view in views:
        console.print(view)


def table(rows: Iterable[Sequence[object]], *headers: str, title: str | None = None) -> "Table":
    """A table of plain text, never Rich markup. Without headers, a list of names and values."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    view = Table(
        *headers,
        title=Text(printable(title), style="bold") if title else None,
        title_justify="left",
        show_header=bool(headers),
        box=box.SIMPLE_HEAD if headers else None,
    )
    for row in rows:
        view.add_row(*(Text("unknown" if cell is None else printable(str(cell))) for cell in row))
    return view


def _nulled(value: Any) -> Any:
    """The value with null in place of NaN, which JSON lacks."""
    if isinstance(value, Mapping):
        return {key: _nulled(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_nulled(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
