"""Text as people save it: gzipped or not, UTF-8, UTF-16 or Windows-1252, any line ending."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from cipherwatt.base.errors import InputError

MAX_LINE_BYTES = 1 << 20
MAX_TEXT_BYTES = 1 << 30
"""For a file that is held in memory. Streamed files have only the ratio to keep."""
MAX_UNPACK_RATIO = 500
"""Logs pack 3 to 50 times; deflate reaches 1,000 only on one short pattern repeated."""
_HEAD_BYTES = 4096
_CONTROLS = bytes([*range(7), *range(14, 26)])


def read_text(path: Path) -> str:
    """The whole file, with plain line feeds. Refuses one that is empty, binary or too large."""
    with path.open("rb") as file:
        return whole_text(line_blocks(file, str(path)), str(path))


def whole_text(blocks: Iterable[bytes], name: str) -> str:
    parts, size = [], 0
    try:
        for block in blocks:
            if (size := size + len(block)) > MAX_TEXT_BYTES:
                raise InputError(f"{name}: over {MAX_TEXT_BYTES >> 30} GiB of text. Split it.")
            parts.append(decode(block))
    except EOFError:
        raise InputError(f"{name}: the gzip data is cut short. Copy the file again.") from None
    return "".join(parts)


def decode(block: bytes) -> str:
    try:
        text = block.decode()
    except UnicodeDecodeError:
        text = block.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_blocks(file: io.BufferedReader, name: str, size: int = 1 << 20) -> Iterator[bytes]:
    """Blocks of whole lines for `decode`. An unterminated last line is a block of its own.

    Raises EOFError, after the last whole line, if gzip data is cut short.
    """
    rest = b""
    for piece in _ascii_compatible(_unpacked(file, name, size), name):
        # A final CR may be half of a CRLF, so it waits for the next piece.
        end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
        if len(rest) + (piece.find(b"\n") if end else len(piece)) > MAX_LINE_BYTES:
            raise InputError(
                f"{name}: a line is over {MAX_LINE_BYTES >> 20} MiB long. "
                "Export the data with one record a line."
            )
        if end:
            yield b"".join((rest, memoryview(piece)[:end]))
            rest = piece[end:]
        else:
            rest += piece
    # A logger that loses power leaves NULs, and DOS tools end a file with Ctrl-Z.
    if rest := rest.rstrip(b"\0\x1a"):
        yield rest


def check_unpacked_size(name: str, unpacked: int, packed: int, harmless: int = 4 << 20) -> None:
    if unpacked > max(harmless, MAX_UNPACK_RATIO * packed):
        raise InputError(
            f"{name}: unpacks to over {MAX_UNPACK_RATIO} times its size, which no recording does. "
            "If it is one, unpack it first."
        )


def _unpacked(file: io.BufferedReader, name: str, size: int) -> Iterator[bytes]:
    if file.peek(2)[:2] != b"\x1f\x8b":
        yield from iter(lambda: file.read(size), b"")
        return
    with gzip.GzipFile(fileobj=file) as archive:
        piece = bytearray()
        try:
            # Unlike `read`, `read1` loses nothing that came before a cut.
            while part := archive.read1(size):
                piece += part
                if len(piece) >= size:
                    if file.seekable():
                        check_unpacked_size(name, archive.tell(), file.tell())
                    yield bytes(piece)
                    piece.clear()
        except EOFError:
            yield bytes(piece)
            raise
        except (gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{name}: damaged gzip data ({error}). Copy it again.") from None
        yield bytes(piece)


def _ascii_compatible(pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    first = next(pieces, b"")
    if encoding := _wide_encoding(first):
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        first = decoder.decode(first).encode()
        pieces = (decoder.decode(piece).encode() for piece in pieces)
    while first.startswith(codecs.BOM_UTF8):
        first = first.removeprefix(codecs.BOM_UTF8)
    if not first or first.isspace():
        raise InputError(f"{name}: the file is empty. Record or export it again.")
    head = first[:_HEAD_BYTES].rstrip(b"\0")
    if len(head.translate(None, _CONTROLS)) <= 0.97 * len(head):
        raise InputError(f"{name}: binary data in no known format. Export it as CSV or text.")
    yield first
    yield from pieces


def _wide_encoding(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = start[0:64:2], start[1:64:2]
    for letters, padding, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if 0 not in letters and padding.count(0) > len(padding) / 2:
            return encoding
    return None
