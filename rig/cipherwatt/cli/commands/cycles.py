"""Count the cycles of your own `bench` function on an emulated Cortex-M."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import typer
from rich.table import Table

from cipherwatt.analysis.cost.model import computation_j
from cipherwatt.analysis.cost.power_error import power_error
from cipherwatt.base import catalog
from cipherwatt.base.catalog import Platform
from cipherwatt.base.cores import CORES, known_core
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text import quantity
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.lab.emulator import Flash, user_code
from cipherwatt.lab.emulator.machine import CycleLimitError, FaultError
from cipherwatt.lab.emulator.profile import Profile, profile

_FUNCTIONS_SHOWN = 15


def command(
    files: Annotated[list[Path], typer.Argument(help="C or assembly, with `int bench(void)`.")],
    core: Annotated[str | None, typer.Option(help=f"One of {', '.join(CORES)}.")] = None,
    platform: Annotated[
        str | None, typer.Option(help="Gives the core, flash wait states, time and energy.")
    ] = None,
    level: Annotated[
        Literal["0", "1", "2", "3", "s"], typer.Option("-O", help="Optimisation level.")
    ] = "s",
    includes: Annotated[list[Path] | None, typer.Option("-I", help="A folder of headers.")] = None,
    defines: Annotated[list[str] | None, typer.Option("-D", help="NAME or NAME=VALUE.")] = None,
    max_cycles: Annotated[
        int, typer.Option(min=1, help="Give up after this many cycles.")
    ] = 1_000_000_000,
    as_json: JsonFlag = False,
) -> None:
    board = None if platform is None else catalog.platform(platform)
    core = _core(core, board)
    wait_states = board.flash_wait_states if board else 0
    macros = [_macro(define) for define in defines or ()]
    with TemporaryDirectory() as scratch:
        elf = Path(scratch) / "bench.elf"
        build = user_code.link(files, core, f"-O{level}", elf, macros, includes or ())
        try:
            cost = profile(elf, core, Flash(wait_states), max_cycles)
        except FaultError as fault:
            place = user_code.source_line(elf, fault.address) or ", ".join(map(str, files))
            hint = ". If it does end, raise --max-cycles" * isinstance(fault, CycleLimitError)
            raise InputError(f"{place}: {fault}{hint}") from None
    time_s = cost.cycles / board.clock_hz if board else None
    result = {
        "provenance": Provenance.EMULATED,
        "core": core,
        "optimisation": f"-O{level}",
        "compiler": build.compiler,
        "defines": macros,
        "mbedtls": build.mbedtls,
        "flash_wait_states": wait_states,
        "platform": platform,
        "time_s": time_s,
        "energy_j": computation_j(board, cost.cycles) if board else None,
        "energy_provenance": Provenance.MODELLED if board else None,
        "power_error": asdict(power_error()) if board else None,
        **asdict(cost),
    }
    views: list[Table | str] = [_summary(result)]
    if build.mbedtls:
        views.append("Mbed TLS {version}, configuration: {configuration}.".format(**build.mbedtls))
    if board:
        views.append(power_error().sentence)
    views.append(_by_function(cost))
    if cost.output:
        views.append(table([[cost.output.rstrip()]], title="Output (printing it is counted)"))
    emit(result, *views, as_json=as_json, warnings=[*build.warnings, *_warnings(cost, board)])


def _macro(define: str) -> str:
    if not define[:1].isidentifier():
        raise InputError(f"-D: {define!r} is not a macro. Give NAME or NAME=VALUE")
    return define


def _core(name: str | None, board: Platform | None) -> str:
    if name is None:
        if board is None:
            raise InputError(f"Name a --platform, or a --core: {', '.join(CORES)}")
        return board.core
    known_core(name)
    if board and board.core != name:
        raise InputError(f"The platform {board.name} has a {board.core}. Leave out --core {name}")
    return name


def _warnings(cost: Profile, board: Platform | None) -> list[str]:
    warnings = [
        f"{function} returned {status} ({status:#x}). If that is an error, it left work undone"
        for function, status in cost.returned.items()
        if status
    ]
    if cost.instructions == 1:
        warnings.append(
            "bench only returns. The compiler removes work whose result is unused: "
            "store the result in a volatile variable"
        )
    if board:
        ram_bytes = cost.static_ram_bytes + cost.stack_bytes + cost.heap_bytes
        needs = ("flash", cost.flash_bytes, board.flash_bytes), ("RAM", ram_bytes, board.ram_bytes)
        warnings += [
            f"bench needs {needed:,} B of {memory}, and {board.name} has {size:,} B"
            for memory, needed, size in needs
            if needed > size
        ]
    return warnings


def _summary(result: dict[str, Any]) -> Table:
    rows: list[tuple[str, str | None]] = [(k, f"{result[k]:,}") for k in ("cycles", "instructions")]
    for label in ("flash", "stack", "heap", "static RAM"):
        rows.append((label, f"{result[label.lower().replace(' ', '_') + '_bytes']:,} B"))
    rows.append(("flash wait states", str(result["flash_wait_states"])))
    if name := result["platform"]:
        rows.append((f"time on {name} (modelled)", quantity(result["time_s"], "s")))
        rows.append((f"energy on {name} (modelled)", quantity(result["energy_j"], "J")))
    view = table(rows, title=f"{result['core']}, {result['optimisation']} (emulated)")
    view.min_width = 40
    return view


def _by_function(cost: Profile) -> Table:
    rows = [(f.name, f.cycles, f.instructions) for f in cost.functions[:_FUNCTIONS_SHOWN]]
    if rest := cost.functions[_FUNCTIONS_SHOWN:]:
        totals = sum(f.cycles for f in rest), sum(f.instructions for f in rest)
        rows.append((f"({len(rest)} more)", *totals))
    cells = ((name, f"{c:,}", f"{c / cost.cycles:.1%}", f"{i:,}") for name, c, i in rows)
    return table(cells, "function", "own cycles", "share", "instructions")
