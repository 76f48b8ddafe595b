"""A file, a pipe or bytes in memory, behind one way to look at the start and read on."""

import io
import itertools
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from cipherwatt.base import text_files as text
from cipherwatt.base.errors import InputError

HEAD_BYTES = text.FIRST_BLOCK_BYTES


class Source:
    def __init__(
        self,
        data: Path | bytes,
        name: str | None = None,
        block_bytes: int = 2 << 20,
        on_progress: Callable[[float], None] = lambda fraction: None,
    ) -> None:
        self.name = name or (str(data) if isinstance(data, Path) else "samples")
        self.block_bytes = block_bytes
        self.on_progress = on_progress
        self._data = data
        self._pipe: io.BufferedReader | None = None
        self._pipe_blocks: Iterator[bytes] | None = None
        file = self._open()
        self.magic = file.peek(16)[:16]
        if file.seekable():
            self.size = file.seek(0, io.SEEK_END)
            file.close()
        else:
            self.size, self._pipe = 0, file
            self._pipe_blocks = self._read_blocks(file)

    def open(self) -> io.BufferedReader:
        """For the formats that keep their index at the end."""
        if self._pipe:
            raise InputError(f"{self.name}: this format cannot come through a pipe. Pass the file.")
        return self._open()

    def path(self) -> Path:
        if self._pipe or not isinstance(self._data, Path):
            raise InputError(f"{self.name}: this format is read only from a file. Pass its path.")
        return self._data

    def blocks(self) -> Iterator[bytes]:
        """The text from its start, as `text.line_blocks` gives it."""
        if not self._pipe:
            return self._read_blocks(self._open())
        if not self._pipe_blocks:
            raise InputError(f"{self.name}: a pipe can be read only once. Save it to a file.")
        blocks, self._pipe_blocks = self._pipe_blocks, None
        return blocks

    @cached_property
    def head(self) -> str:
        """The first whole lines of the text."""
        blocks, taken, size = self.blocks(), [], 0
        try:
            while size < HEAD_BYTES and (block := next(blocks, None)):
                taken.append(block)
                size += len(block)
        except EOFError:
            if self._pipe or not taken:
                raise InputError(
                    f"{self.name}: the gzip data is cut short. Copy it again."
                ) from None
        if self._pipe:
            self._pipe_blocks = itertools.chain(taken, blocks)
        head = text.decode(b"".join(taken))
        end = head.find("\n", HEAD_BYTES // 2)
        return head if end < 0 else head[: end + 1]

    def _open(self) -> io.BufferedReader:
        if isinstance(self._data, Path):
            return self._data.open("rb")
        return io.BufferedReader(io.BytesIO(self._data))

    def _read_blocks(self, file: io.BufferedReader) -> Iterator[bytes]:
        with file:
            for block in text.line_blocks(file, self.name, self.block_bytes):
                yield block
                if self.size:
                    self.on_progress(file.tell() / self.size)
