"""Packet captures, and Wireshark's CSV export of them, summed up by connection."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text_files import read_text
from cipherwatt.readers.captures import container, export, faults, fields, tshark
from cipherwatt.readers.captures.connection import PURPOSES, Connection, FrameTimes, Step
from cipherwatt.readers.captures.tally import Tally, Unconnected

__all__ = ["PURPOSES", "Capture", "Connection", "Step", "Unconnected", "read_capture"]

Progress = Callable[[int, int], None]
"""Told now and then how many frames are read, and of how many."""


@dataclass(frozen=True)
class Capture:
    frames: int
    wire_bytes: int
    connections: list[Connection]
    """In order of first frame."""
    warnings: list[str]
    provenance: Provenance
    remainder: list[Unconnected] = field(default_factory=list)
    """With the connections, it adds up to `frames` and `wire_bytes`."""
    pseudo_header_bytes: int = 0
    """The sniffer's own notes in the file's frames, which no other count includes."""
    frame_times: list[FrameTimes] = field(default_factory=list)
    """For each connection, if it was read `timed`."""


def read_capture(
    path: Path,
    keylog: Path | None = None,
    progress: Progress | None = None,
    *,
    udp_flows: bool = False,
    timed: bool = False,
) -> Capture:
    """Read pcap or pcapng, gzipped or not and several joined or not, or a CSV export.

    A connection is a TCP stream or a DTLS session, and with `udp_flows` also a plain UDP flow.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a regular file. Save the capture to one first.")
    if container.is_capture(path):
        with tempfile.TemporaryDirectory(prefix="cipherwatt-") as scratch:
            found = container.survey(path, Path(scratch))
            tally, warnings = _read_packets(path, found, keylog, Path(scratch), progress)
        if tshark.is_old():
            warnings += faults.of_old_tshark(tally.frames)
        provenance = found.provenance
    else:
        tally, warnings = _read_export(path)
        provenance = Provenance.MEASURED
    if not tally.frames:
        raise InputError(f"{path}: holds no whole frame. Check the capture's interface and filter.")
    connections, remainder = tally.result(udp_flows)
    warnings += faults.find(tally.frames, connections)
    if keylog and not any(connection.decrypted for connection in connections):
        warnings.append(f"the keys in {keylog} open no connection.")
    return Capture(
        frames=len(tally.frames),
        wire_bytes=sum(frame.wire_bytes for frame in tally.frames),
        connections=connections,
        warnings=[f"{path}: {warning}" for warning in warnings],
        provenance=provenance,
        remainder=remainder,
        pseudo_header_bytes=sum(frame.pseudo_header_bytes for frame in tally.frames),
        frame_times=tally.frame_times(connections) if timed else [],
    )


def _read_export(path: Path) -> tuple[Tally, list[str]]:
    table = export.read(path)
    tally = Tally(dated=table.dated)
    for frame in table.frames:
        tally.add(frame)
    return tally, table.warnings


def _read_packets(
    path: Path,
    found: container.Container,
    keylog: Path | None,
    scratch: Path,
    progress: Progress | None,
) -> tuple[Tally, list[str]]:
    secrets = _clean_keylog(keylog, scratch) if keylog else None
    tally = Tally(found.section_starts)
    try:
        with (
            found.path.open("rb") as file,
            closing(tshark.udp_payloads(found.path, scratch)) as payloads,
        ):
            rows = tshark.rows(found.path, fields.COLUMNS, secrets, scratch)
            for frame in fields.frames(rows, file, payloads):
                tally.add(frame)
                if progress and frame.number % 1024 == 0:
                    progress(frame.number, found.frames)
    except tshark.TsharkError as error:
        if not tally.frames:
            raise InputError(f"{path}: tshark cannot read it. {error}") from None
        if not found.cut or len(tally.frames) < found.frames:
            return tally, [f"reading stopped after frame {len(tally.frames)}. {error}"]
    cut = f"cut short or damaged after frame {len(tally.frames)}; the whole frames are counted."
    return tally, [cut] if found.cut else []


def _clean_keylog(keylog: Path, scratch: Path) -> Path:
    """tshark silently ignores a key log that is missing, UTF-16, or not a key log at all."""
    lines = [" ".join(line.split()) for line in read_text(keylog).splitlines()]
    if not any(line.startswith(("CLIENT_", "SERVER_", "RSA ", "PMS_")) for line in lines):
        raise InputError(f"{keylog}: holds no TLS secret. Pass a file written by SSLKEYLOGFILE.")
    clean = scratch / "keylog"
    clean.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return clean
