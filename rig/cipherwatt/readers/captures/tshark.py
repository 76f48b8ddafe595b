"""One pass of tshark over a capture file: a row of fields for each frame."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cipherwatt.base.errors import InputError

Row = dict[str, str]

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
    command = [_program(), "-n", "-r", str(path.resolve()), "-d", "tcp.port==1-65535,tls"]
    preferences = [*_PREFERENCES, *([f"tls.keylog_file:{keylog.resolve()}"] if keylog else [])]
    # Columns print what `-T fields` would, but spare tshark from labelling every other field.
    formats = (f'"_","%Cus:{" || ".join(fields)}:0:U"' for fields in columns.values())
    preferences.append("gui.column.format:" + ",".join(formats))
    command += ["-T", "tabs", *(word for preference in preferences for word in ("-o", preference))]
    complaints = scratch / "stderr"
    with (
        complaints.open("w") as stderr,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=_without_profile(scratch),
            encoding="latin-1",
            pipesize=2**18,
        ) as process,
    ):
        for line in process.stdout or ():
            yield dict(zip(columns, line[:-1].split("\t"), strict=True))
    if process.returncode:
        said = complaints.read_text(errors="replace").rpartition("tshark: ")[2]
        raise TsharkError(" ".join(said.split()) or f"exit status {process.returncode}")


def _program() -> str:
    if found := shutil.which("tshark"):
        return found
    raise InputError("Reading a capture needs tshark 4.0 or newer on the PATH. Install it.")


def _without_profile(empty: Path) -> dict[str, str]:
    """The user's Wireshark preferences, plugins and locale must not change a result."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WIRESHARK_", "XDG_"))}
    return inherited | {"HOME": str(empty), "WIRESHARK_CONFIG_DIR": str(empty), "LC_ALL": "C.UTF-8"}
