"""Run the host that reads the current sensors."""

from pathlib import Path
from typing import Annotated

import typer

from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.lab.meters import service
from cipherwatt.lab.meters.access import FOLDER, LOOPBACK, PORT
from cipherwatt.lab.meters.bundle import write_bundle

command = typer.Typer(no_args_is_help=True)


@command.command()
def serve(
    bind: Annotated[
        str, typer.Option(help="Any address but loopback needs $CIPHERWATT_METER_TOKEN.")
    ] = LOOPBACK,
    port: Annotated[int, typer.Option(help="0 picks a free one.")] = PORT,
    folder: Annotated[Path, typer.Option(help="Where windows are kept.")] = FOLDER,
) -> None:
    """Serve this host's INA219 and INA226 sensors: start, stop and fetch over HTTP."""

    service.serve(bind, port, folder)


@command.command()
def bundle(
    file: Annotated[Path, typer.Argument(help="The file to write.")] = Path("cipherwatt-meter.pyz"),
    as_json: JsonFlag = False,
) -> None:
    """Write `meter serve` as one file, for a board with only Python 3.9 or later."""

    write_bundle(file)
    rows = [("wrote", file), ("on the board", f"python3 {file.name} --help")]
    emit({"file": str(file), "size_bytes": file.stat().st_size}, table(rows), as_json=as_json)
