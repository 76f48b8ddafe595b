"""List the runs in a report of the Siege load generator."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text import quantity
from cipherwatt.base.text_files import read_text
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.readers.siege import parse_siege


def command(
    file: Annotated[Path, typer.Argument(help="Siege's summary, its JSON, or siege.log.")],
    as_json: JsonFlag = False,
) -> None:
    text = read_text(file)
    try:
        runs = parse_siege(text)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if not runs:
        raise InputError(
            f"{file}: holds no Siege summary, JSON report or log row. "
            "Siege prints its summary to standard error: save it with `2> FILE`."
        )
    result = {
        "provenance": Provenance.MEASURED,
        "transactions": sum(run.transactions for run in runs),
        "runs": [asdict(run) for run in runs],
    }
    rows = (
        (
            number,
            run.transactions,
            run.successful_transactions,
            run.failed_transactions,
            quantity(run.elapsed_s, "s"),
            run.transactions_per_s,
            quantity(run.response_time_s, "s"),
            quantity(run.transferred_bytes, "B"),
        )
        for number, run in enumerate(runs, 1)
    )
    headers = ("run", "transactions", "successful", "failed", "elapsed", "per second", "response")
    view = table(rows, *headers, "data", title=f"{file.name} (measured)")
    warnings = [
        f"{file}, run {number}: {discrepancy}"
        for number, run in enumerate(runs, 1)
        if (discrepancy := run.discrepancy())
    ]
    emit(result, view, as_json=as_json, warnings=warnings)
