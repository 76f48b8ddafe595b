"""Links a user's C and assembly with the emulated port, into an image that boots and sleeps."""

import codecs
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base import project
from cipherwatt.base.cores import CORES
from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import configured
from cipherwatt.lab.programs import run_program

PORT = project.SOURCE / "firmware" / "ports" / "emulated"
ENTRY, SETUP = "bench", "bench_setup"
STACK_BYTES = 256 * 1024
_SUFFIXES = (".c", ".s", ".S")
_WANTS_MBEDTLS = re.compile(r"(mbedtls|psa)/\S+: No such file|reference to `(mbedtls|psa)_")
_MOST_LINES = 40


@dataclass(frozen=True)
class Build:
    compiler: str
    mbedtls: dict[str, str] | None
    """Its version and configuration, if the code took ours."""
    warnings: list[str]


def link(
    files: Sequence[Path],
    core: str,
    optimisation: str,
    elf: Path,
    defines: Sequence[str] = (),
    folders: Sequence[Path] = (),
) -> Build:
    """Writes `elf`, with scratch files beside it. `folders` hold headers."""
    for file in files:
        _check(file)
    codegen = [*CORES[core].compiler_flags, optimisation, "-ffunction-sections", "-fdata-sections"]
    distinct = {file.resolve(): file for file in files}.values()
    sources = {
        str(elf.with_name(f"{n}.o")): _source(file, elf.with_name(f"{n}.s"))
        for n, file in enumerate(distinct)
    }
    compiling = [*codegen, "-g", "--specs=nano.specs"]
    flags = [word for folder in folders for word in ("-I", _as_path(folder))]
    flags += [f"-D{define}" for define in defines]
    linking = [
        *codegen,
        _port(codegen, elf.with_name("port.o")),
        *("--specs=nano.specs", "-nostartfiles", "-Wl,--entry=port_sleep"),
        *(f"-Wl,--defsym=port_stack_size={STACK_BYTES}", "-T", str(PORT / "memory.ld")),
        # A main() among the files is left out, like all else that bench() does not reach.
        "-Wl,--gc-sections,--wrap=main,--defsym=__wrap_main=port_sleep",
        *(f"-Wl,--require-defined={ENTRY},--undefined={SETUP}", "-lm", "-o", str(elf)),
    ]
    built, said = _build(sources, [*compiling, *flags], linking)
    described, warnings = None, []
    # Mbed TLS takes a while to fetch and build, so it waits until something asks for it.
    if not built and _WANTS_MBEDTLS.search(said):
        library = configured.library(core, optimisation, defines, folders)
        described, warnings = library.description, library.warnings
        linking.append(str(library.archive))
        built, said = _build(sources, [*compiling, *library.flags], linking)
    if not built:
        raise InputError(f"{', '.join(map(str, files))}: {_explain(said)}")
    if said := _shortened(said):
        warnings = [f"the compiler says:\n{said}", *warnings]
    return Build(_tool("gcc", "--version").stdout.splitlines()[0], described, warnings)


def _as_path(path: Path) -> str:
    """gcc takes a leading - for an option, @ for a file of options, and = for its sysroot."""
    return f"./{path}" if str(path).startswith(("-", "@", "=", "$")) else str(path)


def source_line(elf: Path, address: int) -> str | None:
    """`file:line`, for code that was compiled here with debugging information."""
    if not address:  # The lines of every function that the linker dropped claim to be here.
        return None
    answer = _tool("addr2line", "-e", str(elf), hex(address)).stdout.strip()
    found = re.match(r"(/.+):([1-9]\d*)", answer)
    return f"{os.path.normpath(found[1])}:{found[2]}" if found and Path(found[1]).exists() else None


def _build(
    sources: Mapping[str, str], compiling: list[str], linking: list[str]
) -> tuple[bool, str]:
    """Whether it built, and what gcc said. `sources` is by object file."""
    # One by one and with -dumpbase, or gcc hands its compiler the bare name, @ and all.
    steps = [
        _tool("gcc", *compiling, "-c", source, "-dumpbase", output, "-o", output)
        for output, source in sources.items()
    ]
    if not any(step.returncode for step in steps):
        steps.append(_tool("gcc", *sources, *linking))
    return not any(step.returncode for step in steps), "".join(step.stderr for step in steps)


def _check(file: Path) -> None:
    if not file.is_file():
        cause = "is not a file" if file.exists() else "no such file"
        raise InputError(f"{file}: {cause}. Name each C or assembly file")
    if not os.access(file, os.R_OK):
        raise InputError(f"{file}: not readable. Check its permissions")
    if file.suffix not in _SUFFIXES:
        raise InputError(
            f"{file}: not C or assembly. Name files that end in {', '.join(_SUFFIXES)}, "
            "and give a folder of headers with -I"
        )


def _port(codegen: Sequence[str], output: Path) -> str:
    """Built apart and with its names hidden, as users have a hal.h and a reset_handler too."""
    sources = [str(PORT / name) for name in ("startup.c", "hal.c", "syscalls.c")]
    headers = ["-I", str(PORT.parents[1] / "common"), "--specs=nano.specs"]
    for step in (
        ["gcc", *codegen, *headers, *sources, "-r", "-nostdlib", "-o", str(output)],
        ["objcopy", "--wildcard", "-L", "cw_*", "-L", "reset_handler", str(output)],
    ):
        if (done := _tool(*step)).returncode:
            raise InputError(f"{PORT}: {_explain(done.stderr)}")
    return str(output)


def _source(file: Path, copy: Path) -> str:
    """What to call `file` on gcc's command line."""
    if file.suffix == ".s" and (text := file.read_bytes()).startswith(codecs.BOM_UTF8):
        # Only the preprocessor skips a byte order mark. The line marker keeps the file's name.
        name = re.sub(rb'["\\]', rb"\\\g<0>", bytes(file))
        copy.write_bytes(b'# 1 "%s"\n%s' % (name, text.removeprefix(codecs.BOM_UTF8)))
        return str(copy)
    return _as_path(file)


def _tool(name: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    in_english = {**os.environ, "LC_ALL": "C"}
    return run_program(f"arm-none-eabi-{name}", *arguments, failed=None, env=in_english)


def _explain(diagnostics: str) -> str:
    if f"required symbol `{ENTRY}' not defined" in diagnostics:
        return (
            f"no function `void {ENTRY}(void)`. Put the work to be counted in one. "
            f"It must not be static, and assembly needs `.global {ENTRY}`"
        )
    return f"does not build. The compiler says:\n{_shortened(diagnostics)}"


def _shortened(diagnostics: str) -> str:
    text = re.sub(r"^/\S+/(ld: )|^collect2: .*", lambda m: m[1] or "", diagnostics, flags=re.M)
    lines = text.strip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES} more lines"]
    return "\n".join(lines)
