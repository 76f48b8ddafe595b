"""Small traces, and their energy through the real reader and integrator."""

from cipherwatt.analysis.energy import WHOLE, integrate
from cipherwatt.readers.traces import Options, Source, open_trace


def csv(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def watts(*rows):
    return csv("time_s,power_w", rows)


def energy(data, window=WHOLE, *, idle=None, skip_gaps=False, block_bytes=1 << 20, **options):
    source = Source(data.encode() if isinstance(data, str) else data, block_bytes=block_bytes)
    return integrate(open_trace(source, Options(**options)), window, idle=idle, skip_gaps=skip_gaps)


def warning(result):
    (only,) = result.warnings
    return only
