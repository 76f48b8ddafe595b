"""Count a capture's frames and bytes, and time each connection's handshake."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table

from cipherwatt.base.errors import InputError
from cipherwatt.base.progress import Progress
from cipherwatt.base.text import quantity
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.readers.captures import PURPOSES, Capture, Connection, read_capture

_LISTED = 40
_PLOTTED = 6


def command(
    file: Annotated[Path, typer.Argument(help="pcap, pcapng, or Wireshark's CSV export.")],
    keylog: Annotated[
        Path | None, typer.Option(help="An SSLKEYLOGFILE, to read TLS 1.3's whole handshake.")
    ] = None,
    connection: Annotated[
        int | None, typer.Option(min=1, help="Show only this connection, counted from 1.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the timeline to this SVG, PDF or PNG file.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    with Progress("Reading frames") as progress:
        capture = read_capture(file, keylog, progress.show, udp_flows=True)
    shown = dict(enumerate(capture.connections, 1))
    if connection is not None:
        if connection not in shown:
            raise InputError(f"{file}: no connection {connection}; it holds {len(shown)}.")
        shown = {connection: shown[connection]}
    warnings = list(capture.warnings)
    if plot:
        warnings += _plot(file, shown, plot)
    result = {
        "provenance": capture.provenance,
        "frames": capture.frames,
        "wire_bytes": capture.wire_bytes,
        "pseudo_header_bytes": capture.pseudo_header_bytes,
        "remainder": [vars(each) for each in capture.remainder],
        "connections": [_plain(each) for each in shown.values()] if as_json else [],
    }
    views = [] if as_json else _views(file, capture, shown)
    emit(result, *views, as_json=as_json, warnings=warnings)


def _plot(file: Path, shown: dict[int, Connection], path: Path) -> list[str]:
    from cipherwatt.report.plots import style, timeline

    drawable = [(number, each) for number, each in shown.items() if each.steps]
    if not drawable:
        raise InputError(f"{file}: holds no connection to draw. Leave out --plot.")
    style.use()
    style.save(timeline.draw(dict(drawable[:_PLOTTED])), path)
    if len(drawable) > _PLOTTED:
        return [f"{path} shows the first {_PLOTTED} connections; choose one with --connection."]
    return []


def _plain(connection: Connection) -> dict[str, Any]:
    """A connection as JSON values. `asdict` copies each, which is slow on thousands."""
    return vars(connection) | {"steps": [vars(step) for step in connection.steps]}


def _views(file: Path, capture: Capture, shown: dict[int, Connection]) -> list[Table | str]:
    totals = [
        ("file", f"{file} ({capture.provenance})"),
        ("frames", f"{capture.frames:,}"),
        ("wire bytes", f"{capture.wire_bytes:,}"),
        ("connections", f"{len(capture.connections):,}"),
    ]
    if capture.pseudo_header_bytes:
        totals.insert(3, ("left out", f"{capture.pseudo_header_bytes:,} bytes of sniffer headers"))
    views: list[Table | str] = [table(totals)]
    if capture.remainder:
        rows = ((each.protocol, each.frames, each.wire_bytes) for each in capture.remainder)
        views.append(table(rows, "in no connection", "frames", "bytes"))
    if len(shown) == 1:
        return views + _details(*shown.values())
    if shown:
        headers = ("", "client", "server", "protocol", "suite", "frames", "bytes", "handshake")
        views.append(table((_line(*item) for item in list(shown.items())[:_LISTED]), *headers))
        more = f"{len(shown) - _LISTED:,} more are in --json. " if len(shown) > _LISTED else ""
        views.append(f"{more}--connection N shows one connection's bytes and steps.")
    return views


def _line(number: int, c: Connection) -> tuple[object, ...]:
    ends = (c.client, c.server, c.tls_version or c.protocol, c.cipher_suite or "")
    return (number, *ends, c.frames, c.wire_bytes, _handshake(c))


def _handshake(c: Connection) -> str:
    pause = f", with a pause of {quantity(c.long_pause_s, 's')} before the request"
    return quantity(c.handshake_s, "s") + pause * bool(c.long_pause_s)


def _details(c: Connection) -> list[Table | str]:
    facts: list[tuple[str, object]] = [("client", c.client), ("server", c.server)]
    facts.append(("protocol", c.protocol))
    if "TLS" in c.protocol:
        resumed = {True: "yes", False: "no", None: None}[c.resumed]
        facts += [("version", c.tls_version), ("suite", c.cipher_suite), ("group", c.group)]
        facts.append(("resumed", resumed))
    facts += [("handshake", _handshake(c)), ("payload", quantity(c.payload_s, "s"))]
    labels = {"client": "from the client", "server": "from the server"}
    counts = (
        (labels.get(name, name), getattr(c, f"{name}_frames"), getattr(c, f"{name}_bytes"))
        for name in (*labels, *PURPOSES)
    )
    steps = ((quantity(s.time_s, "s"), s.sender, s.name, s.size_bytes) for s in c.steps)
    views: list[Table | str] = [
        table(facts),
        table(counts, "", "frames", "bytes"),
        table(steps, "time", "sender", "step", "bytes"),
    ]
    if c.split_estimated:
        exact = "" if c.protocol.endswith("DTLS") else "; --keylog is exact"
        views.append(f"Encrypted records were sorted by their size and order{exact}.")
    return views
