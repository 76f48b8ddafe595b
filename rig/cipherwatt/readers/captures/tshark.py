"""Passes of tshark over a capture file, each with a row for each frame."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from cipherwatt.base.errors import InputError

Row = dict[str, str]

_OLDEST = (3, 4)
_NEEDED = "Reading a capture needs tshark {}.{} or newer".format(*_OLDEST)
_HOW_TO_GET = "Debian 11, Ubuntu 22.04 and later have one (`apt install tshark`), as has Nix."
_HEX = re.compile(r"[0-9a-f]*")

_PREFERENCES = (
    "tcp.reassemble_out_of_order:TRUE",
    "udp.try_heuristic_first:TRUE",
    "frame.show_file_off:TRUE",
    # Work whose result nothing reads.
    "frame.generate_bits_field:FALSE",
    "ip.summary_in_tree:FALSE",
    "tcp.calculate_timestamps:FALSE",
    "tcp.summary_in_tree:FALSE",
    "tcp.track_bytes_in_flight:FALSE",
    "udp.calculate_timestamps:FALSE",
)


class TsharkError(Exception):
    """tshark stopped early. The rows that came before are good."""


def rows(
    path: Path, columns: Mapping[str, Sequence[str]], keylog: Path | None, scratch: Path
) -> Iterator[Row]:
    """A column holds whichever of its fields a frame has: tshark's time grows with the columns."""
    # A port says nothing: a client's random port may be another protocol's. So the TLS
    # dissector gets every TCP stream, and passes over those that are not TLS.
    options = ["-d", "tcp.port==1-65535,tls"]
    if keylog:
        options += ["-o", f"tls.keylog_file:{keylog.resolve()}"]
    if not is_old():
        # Columns print what `-T fields` would, but spare tshark from labelling every other field.
        formats = (f'"_","%Cus:{" || ".join(fields)}:0:U"' for fields in columns.values())
        options += ["-T", "tabs", "-o", "gui.column.format:" + ",".join(formats)]
        for cells in _run(path, options, scratch):
            yield dict(zip(columns, cells, strict=True))
    else:
        names = [name for fields in columns.values() for name in fields]
        for cells in _run(path, [*options, "-T", "fields", *(f"-e{n}" for n in names)], scratch):
            value = dict(zip(names, cells, strict=True)).get
            yield {name: next(filter(None, map(value, columns[name])), "") for name in columns}


def udp_payloads(path: Path, scratch: Path) -> Generator[bytes, None, None]:
    """Each frame's, reassembled. It takes a pass of its own, because a column is too short."""
    options = ["--disable-protocol", "tcp", "-T", "fields", "-E", "occurrence=l", "-eudp.payload"]
    for (digits,) in _run(path, options, scratch):
        yield bytes.fromhex(digits) if _HEX.fullmatch(digits) else b""


def is_old() -> bool:
    """Before 4.0, columns hold labels for numbers, and a segment out of order can derail TLS."""
    return _version(_program()) < (4, 0)


def version_fault() -> str | None:
    """Why the tshark on the PATH will not do, if there is one."""
    if (program := shutil.which("tshark")) and (found := _version(program)) < _OLDEST:
        number = ".".join(map(str, found)) or "of no known version"
        return f"{_NEEDED}, and {program} is {number}. {_HOW_TO_GET}"
    return None


def _program() -> str:
    if (program := shutil.which("tshark")) is None:
        raise InputError(f"{_NEEDED} on the PATH. {_HOW_TO_GET}")
    if fault := version_fault():
        raise InputError(fault)
    return program


@cache
def _version(program: str) -> tuple[int, ...]:
    said = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    found = re.search(rb"TShark \(Wireshark\) (\d+)\.(\d+)", said)
    return tuple(map(int, found.groups())) if found else ()


def _run(path: Path, options: Sequence[str], scratch: Path) -> Iterator[list[str]]:
    """The capture comes through a pipe: AppArmor lets tshark open only temporary files."""
    preferences = (word for preference in _PREFERENCES for word in ("-o", preference))
    with (
        path.open("rb") as capture,
        tempfile.NamedTemporaryFile("w+", errors="replace", dir=scratch) as complaints,
        subprocess.Popen(["cat"], stdin=capture, stdout=subprocess.PIPE) as source,
        subprocess.Popen(
            [_program(), "-n", "-r", "-", *preferences, *options],
            stdin=source.stdout,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=_without_profile(scratch),
            encoding="latin-1",
            pipesize=2**18,
        ) as process,
    ):
        for line in process.stdout or ():
            yield line[:-1].split("\t")
        if process.wait():
            complaints.seek(0)
            said = " ".join(complaints.read().rpartition("tshark: ")[2].split())
            raise TsharkError(
                said.replace("standard input", "file") or f"exit status {process.returncode}"
            )


def _without_profile(empty: Path) -> dict[str, str]:
    """The user's Wireshark preferences, plugins and locale must not change a result."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WIRESHARK_", "XDG_"))}
    return inherited | {"HOME": str(empty), "WIRESHARK_CONFIG_DIR": str(empty), "LC_ALL": "C.UTF-8"}
