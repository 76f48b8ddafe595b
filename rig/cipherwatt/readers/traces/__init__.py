"""Current and power traces from any meter, streamed as chunks of SI samples."""

from pathlib import Path

from cipherwatt.readers.traces import delimited, jls, power_shield, ppk2
from cipherwatt.readers.traces.model import Chunk, Options, Sampling, Trace
from cipherwatt.readers.traces.source import Source

__all__ = ["Chunk", "Options", "Sampling", "Source", "Trace", "is_text", "open_trace"]

_BINARY = (ppk2, jls)
_PARQUET_MAGIC = b"PAR1"
_DETECT = Options()


def open_trace(source: Path | bytes | Source, options: Options = _DETECT) -> Trace:
    """Tells the format from the content, never from the file's extension."""
    if not isinstance(source, Source):
        source = Source(source)
    if source.magic.startswith(_PARQUET_MAGIC):
        from cipherwatt.readers.traces import parquet  # Arrow is slow to import.

        return parquet.open_trace(source, options)
    reader = next((r for r in _BINARY if source.magic.startswith(r.MAGIC)), delimited)
    if reader is delimited and power_shield.recognises(source.head):
        reader = power_shield
    trace: Trace = reader.open_trace(source, options)
    return trace


def is_text(source: Source) -> bool:
    magics = (_PARQUET_MAGIC, *(reader.MAGIC for reader in _BINARY))
    return not any(map(source.magic.startswith, magics))
