"""Text as people save it: gzipped or not, UTF-8, UTF-16 or Windows-1252, any line ending."""

import codecs
import gzip
import io
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import charset_normalizer

from cipherwatt.base.errors import InputError

MAX_LINE_BYTES = 1 << 20
MAX_TEXT_BYTES = 1 << 30
"""For a file that is held in memory. Streamed files have only the ratio to keep."""
MAX_UNPACK_RATIO = 500
"""Logs pack 3 to 50 times; deflate reaches 1,000 only on one short pattern repeated."""
FIRST_BLOCK_BYTES = 1 << 18
"""It is small, because readers decode it to learn a file's layout."""
_HEAD_BYTES = 4096
_WHOLE_CHARACTERS = re.compile(rb"(?:....)*..[\0-\x7f]{2}", re.DOTALL)
"""Up to a place that is between two characters in every encoding below."""
# Left to choose among all that it knows, the library takes a Windows-1252 `µA` for Big5.
# Latin-1 is for the noise of a serial line, which has bytes that Windows-1252 lacks.
_NARROW = ["ascii", "utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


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
    """Each block is judged anew, since a file's first `µ` may come a gigabyte after its start."""
    text = block.decode(_encoding(block, _NARROW) or "utf_8", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_blocks(file: io.BufferedReader, name: str, size: int = 1 << 20) -> Iterator[bytes]:
    """Blocks of whole lines for `decode`. An unterminated last line is a block of its own.

    Raises EOFError, after the last whole line, if gzip data is cut short.
    """
    rest = b""
    pieces = _ascii_compatible(_unpacked(file, name, max(size, 2 * _HEAD_BYTES)), name)
    if size < 2 * _HEAD_BYTES:
        pieces = (read[at : at + size] for read in pieces for at in range(0, len(read), size))
    for piece in pieces:
        # A final CR may be half of a CRLF, so it waits for the next piece.
        end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
        if len(rest) + (piece.find(b"\n") if end else len(piece)) > MAX_LINE_BYTES:
            raise InputError(
                f"{name}: a line is over {MAX_LINE_BYTES >> 20} MiB long. "
                "Export the data with one record a line."
            )
        if end:
            yield b"".join((rest, memoryview(piece)[:end])) if rest else piece[:end]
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
        yield file.read(_to_line_end(file, min(size, FIRST_BLOCK_BYTES)))
        yield from iter(lambda: file.read(_to_line_end(file, size)), b"")
        return
    with gzip.GzipFile(fileobj=file) as archive:
        piece = bytearray()
        try:
            # Unlike `read`, `read1` loses nothing that came before a cut.
            while part := archive.read1(size - len(piece)):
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


def _to_line_end(file: io.BufferedReader, size: int) -> int:
    """At least `size` bytes. A piece that ends with its line is a block without being copied."""
    if file.seekable():
        start = file.tell()
        file.seek(start + size)
        size += len(file.readline(_HEAD_BYTES))
        file.seek(start)
    return size


def _ascii_compatible(pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    """UTF-16 and UTF-32 become UTF-8, so that lines can be found without decoding them."""
    first = next(pieces, b"")
    whole = _WHOLE_CHARACTERS.match(first, 0, _HEAD_BYTES) if len(first) > _HEAD_BYTES else None
    head = whole[0] if whole else first
    encoding = _encoding(head, _NARROW + _WIDE)
    # A serial log may open with the noise of a boot at another baud rate.
    if not (encoding or _encoding(head[len(head) // 2 :], _NARROW)):
        raise InputError(f"{name}: binary data in no known format. Export it as CSV or text.")
    if encoding and encoding in _WIDE:
        texts = codecs.iterdecode(itertools.chain([first], pieces), encoding, errors="replace")
        pieces = map(str.encode, texts)
        first = next(pieces, b"")
    while first.startswith(codecs.BOM_UTF8):
        first = first.removeprefix(codecs.BOM_UTF8)
    if not first.lstrip(b"\0 \t\r\n"):
        raise InputError(f"{name}: the file is empty. Record or export it again.")
    yield first
    yield from pieces


def _encoding(data: bytes, candidates: list[str]) -> str | None:
    """None for what is text in none of them."""
    match = charset_normalizer.from_bytes(data, cp_isolation=candidates).best()
    return match.encoding if match else None
