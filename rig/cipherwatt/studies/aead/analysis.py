"""The bench's trials, and its numbers in the shape of the paper's tables.

A *variant* is a cipher on one code path: `aes` in portable C++, `aes-hw` on AES instructions,
`lea-native` on whatever vector code or assembler the library picked.
"""

import pandas as pd

from cipherwatt.analysis.aead import CHACHA
from cipherwatt.analysis.stats import select, summarise
from cipherwatt.analysis.tables import labelled

VARIANTS = {
    "aes": "AES",
    "aes-native": "AES assembler",
    "aes-hw": "AES hardware",
    "rc6": "RC6",
    "twofish": "Twofish",
    "speck128": "SPECK128",
    "speck128-native": "SPECK128 vector",
    "lea": "LEA",
    "lea-native": "LEA vector",
    CHACHA: "ChaCha20-Poly1305",
}
LIGHTWEIGHT = ["speck128", "speck128-native", "lea", "lea-native"]
CLASSIC = [variant for variant in VARIANTS if variant not in LIGHTWEIGHT]
OPERATIONS = ("encrypt", "decrypt")
PAPER_RUNS = 100
_IDENTITY = ["variant", "key_bits", "code_path"]
_PHONES = {"armv7": "ARMv7 phone", "armv8": "ARMv8 phone"}
_BENCH = "This bench"


def trials(cells: pd.DataFrame) -> pd.DataFrame:
    """One row a trial, with every column that any bench can give."""
    columns = ["trial", "cipher", "key_bits", "path", "runs", "code_path", "hash_path"]
    columns += ["accelerated", "untimed", "duration_s", "battery_drain_mah"]
    columns += [f"device_{name}" for name in ("energy_j", "cpu_s", "idle_w")]
    columns += ["device_provenance", "device_profile"]
    table = cells.reindex(columns=columns)
    return table.assign(variant=_variants(table, table["path"] == "native"))


def timings(cells: pd.DataFrame, rows: pd.DataFrame, first_call: bool = False) -> pd.DataFrame:
    """One row for each trial and packet size: the mean seconds a call, as in the paper."""
    clocks = [f"{operation}_ns" for operation in OPERATIONS]
    calls = select(rows, first_call=first_call).reindex(columns=["trial", "packet_bytes", *clocks])
    means = calls.groupby(["trial", "packet_bytes"], as_index=False)[clocks].mean()
    table = means.merge(trials(cells)[["trial", *_IDENTITY]], on="trial")
    return table[["trial", *_IDENTITY]].assign(
        packet_mib=table["packet_bytes"] // 2**20,
        encrypt_s=table["encrypt_ns"] / 1e9,
        decrypt_s=table["decrypt_ns"] / 1e9,
        both_s=(table["encrypt_ns"] + table["decrypt_ns"]) / 1e9,
    )


def drains(cells: pd.DataFrame, idle_w: float | None = None) -> pd.DataFrame:
    """One row a trial, scaled to the paper's 100 runs. `idle_w` prices modelled joules again."""
    table = trials(cells)
    gross_j = table["device_energy_j"]
    above_idle_j = gross_j - table["device_idle_w"] * table["duration_s"]
    if idle_w is not None:
        gross_j = (above_idle_j + idle_w * table["duration_s"]).fillna(gross_j)
    scale = PAPER_RUNS / table["runs"]
    return table[[*_IDENTITY, "device_provenance"]].assign(
        energy_j=gross_j * scale,
        above_idle_j=above_idle_j * scale,
        drain_mah=table["battery_drain_mah"] * scale,
    )


def throughput(times: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A published throughput table, and the bench's for the same operation."""
    seconds = times[f"{published['operation'].iloc[0]}_s"]
    ours = times.assign(rate=times["packet_mib"] / seconds)
    return _beside(published, "throughput_mib_per_s", ours, "rate", "MiB/s")


def seconds(times: pd.DataFrame, published: pd.DataFrame, variants: list[str]) -> pd.DataFrame:
    """The paper does not print what it plots, but that is its packet size over its throughput."""
    theirs = published.assign(seconds=published["packet_mib"] / published["throughput_mib_per_s"])
    both = _beside(theirs, "seconds", times, f"{published['operation'].iloc[0]}_s", "s")
    return select(both, variant=variants)


def drain(cells: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A published battery table, and the bench's joules, Android's estimate, or both."""
    ours = drains(cells)
    by = [*_IDENTITY, "device_provenance"]
    joules = labelled(summarise(ours, by, "energy_j"), "J", "device_provenance")
    above_idle = summarise(ours, by, "above_idle_j")
    profile = next(iter(trials(cells)["device_profile"].dropna()), None)
    joules["profile"] = [profile if p == "modelled" else None for p in joules["provenance"]]
    estimate = labelled(summarise(ours, _IDENTITY, "drain_mah"), "mAh", "modelled")
    both = _stack(
        _theirs(published, "battery_drain_mah", "mAh"),
        joules.assign(source=_BENCH, above_idle_j=above_idle["value"]),
        estimate.assign(source="Android's estimate"),
    )
    return both.assign(source=both["source"] + " (" + both["unit"] + ")")


def first_calls(cells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """A process's first encryption, and its later ones of the same size."""
    first = timings(cells, rows, first_call=True)
    steady = select(timings(cells, rows), packet_mib=list(first["packet_mib"].unique()))
    calls = pd.concat([first.assign(call="First call"), steady.assign(call="Steady state")])
    table = summarise(select(calls, key_bits=256), [*_IDENTITY, "packet_mib", "call"], "encrypt_s")
    return labelled(table.sort_values("variant", key=_rank, kind="stable"), "s", "measured")


def code_paths(cells: pd.DataFrame) -> pd.DataFrame:
    """What the library said that it ran, and whether that passed its checks."""
    table = trials(cells).sort_values("variant", key=_rank, kind="stable")
    table["result"] = [f"not timed: {w}" if pd.notna(w) else "correct" for w in table["untimed"]]
    columns = ["variant", "code_path", "hash_path", "result"]
    return table[columns].drop_duplicates().assign(provenance="measured")


def _beside(
    published: pd.DataFrame, theirs: str, times: pd.DataFrame, ours: str, unit: str
) -> pd.DataFrame:
    bench = labelled(summarise(times, [*_IDENTITY, "packet_mib"], ours), unit, "measured")
    return _stack(_theirs(published, theirs, unit), bench.assign(source=_BENCH))


def _theirs(published: pd.DataFrame, column: str, unit: str) -> pd.DataFrame:
    return published.filter(["key_bits", "packet_mib", "provenance"]).assign(
        variant=_variants(published, native=False),
        source=published["device"].map(_PHONES),
        value=published[column],
        unit=unit,
    )


def _stack(*parts: pd.DataFrame) -> pd.DataFrame:
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    table = table.sort_values("variant", key=_rank, kind="stable")
    table.insert(0, "algorithm", list(map(_algorithm, table["variant"], table["key_bits"])))
    return table


def _algorithm(variant: str, key_bits: int) -> str:
    """'AES-128 hardware'. ChaCha20 has only one size of key."""
    cipher, *path = VARIANTS[variant].split()
    return cipher if variant == CHACHA else " ".join([f"{cipher}-{key_bits}", *path])


def _variants(table: pd.DataFrame, native: "pd.Series[bool] | bool") -> "pd.Series[str]":
    cipher = table["cipher"].astype(str)
    variant = cipher.mask((cipher != CHACHA) & native, cipher + "-native")
    return variant.mask(table["accelerated"].eq(True), "aes-hw")


def _rank(variants: "pd.Series[str]") -> "pd.Series[int]":
    return variants.map({variant: rank for rank, variant in enumerate(VARIANTS)})
