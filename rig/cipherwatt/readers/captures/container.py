"""A quick walk over a pcap or pcapng file's headers, before tshark spends time on its frames."""

import gzip
import mmap
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text_files import check_unpacked_size

MAX_BYTES = 4 * 2**30
MAX_FRAMES = 5_000_000

_GZIP = b"\x1f\x8b"
_PCAPNG = b"\n\r\r\n"
_PCAP_BYTE_ORDER = {  # microsecond and nanosecond files
    b"\xd4\xc3\xb2\xa1": "<",
    b"\x4d\x3c\xb2\xa1": "<",
    b"\xa1\xb2\xc3\xd4": ">",
    b"\xa1\xb2\x3c\x4d": ">",
}
_PCAP_HEADER, _PCAP_RECORD_HEADER = 24, 16
_SECTION_BLOCK, _PACKET_BLOCKS = 0x0A0D0D0A, (2, 3, 6)
_EMULATED = b"provenance: emulated"
"""The section comment of a capture whose times come from the emulator."""
_SPLIT = "Split it with `editcap -c 1000000`."


@dataclass
class Container:
    path: Path
    """Unpacked, and with one header if it was several pcap files joined."""
    frames: int = 0
    section_starts: list[int] = field(default_factory=list)
    """How many frames come before each section."""
    cut: bool = False
    provenance: Provenance = Provenance.MEASURED


def is_capture(path: Path) -> bool:
    try:
        with (gzip.open if _is_gzip(path) else open)(path, "rb") as file:
            magic = file.read(4)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error}). Copy it again.") from None
    return magic == _PCAPNG or magic in _PCAP_BYTE_ORDER


def survey(path: Path, scratch: Path) -> Container:
    """Count frames and sections, and enforce the limits. Copies, if any, go in `scratch`."""
    found = Container(path)
    if _is_gzip(path):
        found.path = scratch / "unpacked"
        found.cut = not _unpack(path, found.path)
    if found.path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES >> 30} GiB. {_SPLIT}")
    with (
        found.path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if data[:4] == _PCAPNG:
            _walk_pcapng(data, found)
        elif len(headers := _walk_pcap(data, found)) > 1:
            found.path = scratch / "joined"
            _join(path, data, headers, found.path)
    if found.frames > MAX_FRAMES:
        raise InputError(f"{path}: more than the limit of {MAX_FRAMES:,} frames. {_SPLIT}")
    return found


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == _GZIP


def _unpack(path: Path, target: Path) -> bool:
    """Whether the gzip data was whole. What comes before a fault is kept."""
    packed_bytes = path.stat().st_size
    with gzip.open(path) as packed, target.open("wb") as unpacked:
        try:
            while unpacked.tell() <= MAX_BYTES and (chunk := packed.read1(2**20)):
                unpacked.write(chunk)
                check_unpacked_size(str(path), unpacked.tell(), packed_bytes)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            return False
    return True


def _walk_pcapng(data: mmap.mmap, found: Container) -> None:
    position, size = 0, len(data)
    block = struct.Struct("<II")
    while position + 12 <= size and found.frames <= MAX_FRAMES:
        kind, length = block.unpack_from(data, position)
        if kind == _SECTION_BLOCK:
            block = struct.Struct("<II" if data[position + 8] == 0x4D else ">II")
            _, length = block.unpack_from(data, position)
            found.section_starts.append(found.frames)
            if data.find(_EMULATED, position, position + length) >= 0:
                found.provenance = Provenance.EMULATED
        if not 12 <= length <= size - position:
            break
        found.frames += kind in _PACKET_BLOCKS
        position += length
    found.cut |= position != size


def _walk_pcap(data: mmap.mmap, found: Container) -> list[int]:
    """Returns where each file header starts: `cat` leaves one for each file that it joins."""
    position, size, headers = 0, len(data), []
    magic = data[:4]
    captured_length = struct.Struct(f"{_PCAP_BYTE_ORDER[magic]}8xI")
    while position + _PCAP_RECORD_HEADER <= size and found.frames <= MAX_FRAMES:
        if data[position : position + 4] in _PCAP_BYTE_ORDER:
            headers.append(position)
            found.section_starts.append(found.frames)
            position += _PCAP_HEADER
            continue
        position += _PCAP_RECORD_HEADER + captured_length.unpack_from(data, position)[0]
        found.frames += position <= size
    found.cut |= position != size
    return [start for start in headers if start + _PCAP_HEADER <= size]


def _join(path: Path, data: mmap.mmap, headers: list[int], target: Path) -> None:
    magic_and_link = {data[start : start + 4] + data[start + 20 : start + 24] for start in headers}
    if len(magic_and_link) > 1:
        raise InputError(
            f"{path}: joins pcap files that differ in link type or time unit. "
            "Join them with `mergecap -a`."
        )
    with target.open("wb") as joined, memoryview(data) as view:
        joined.write(view[:_PCAP_HEADER])
        for start, end in zip(headers, [*headers[1:], len(data)], strict=True):
            joined.write(view[start + _PCAP_HEADER : end])
