"""Claims C1 to C7, each as the ratios that it asserts."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from cipherwatt.analysis.aead import CHACHA, KEY_BITS, PACKET_MIB
from cipherwatt.analysis.aead.numbers import OPERATIONS, drains, timings
from cipherwatt.analysis.claims import (
    Comparison,
    Judgement,
    above,
    across_idle_power,
    judge,
    same,
)
from cipherwatt.analysis.stats import Estimate, estimate, ratio, select
from cipherwatt.analysis.tables import contrast
from cipherwatt.labels import Basis

PORTABLE = ("aes", "rc6", "twofish", "speck128", "lea")


def judge_aead(cells: pd.DataFrame, rows: pd.DataFrame, basis: Basis) -> list[Judgement]:
    times = timings(cells, rows)
    software = _software(times)
    light, classic = ("speck128", "lea"), ("rc6", "twofish", "aes")

    def on_time(claim: str, comparisons: Iterator[Comparison], note: str = "") -> Judgement:
        return judge(claim, list(comparisons), "measured", basis, note)

    portable = "Every cipher is on its portable code path."
    return [
        on_time("C1", _faster(times, ["aes-hw"], [*software, CHACHA])),
        _chacha_wins(cells, times, basis),
        on_time("C3", _faster(times, light, classic), portable),
        on_time("C4", _faster(times, ["rc6", "twofish"], ["aes"], [256])),
        on_time("C5", _key_size_slows_only_aes(times)),
        on_time("C6", _directions_are_alike(times)),
        on_time("C7", _speck_mostly_beats_lea(times), portable),
    ]


def versus(
    table: pd.DataFrame, column: str, over: str, under: str, key_bits: int, **where: int
) -> Estimate | None:
    """One variant's `column` over another's. ChaCha20 has its one key size against them all."""
    sides = (
        select(table, variant=variant, key_bits=256 if variant == CHACHA else key_bits, **where)
        for variant in (over, under)
    )
    return ratio(*(side[column] for side in sides))


def _software(times: pd.DataFrame) -> list[str]:
    """The block ciphers without AES instructions: vector code counts where the bench has it."""
    return [*PORTABLE, *sorted(v for v in set(times["variant"]) if v.endswith("-native"))]


def _faster(
    times: pd.DataFrame,
    winners: Sequence[str],
    losers: Sequence[str],
    keys: Sequence[int] = KEY_BITS,
) -> Iterator[Comparison]:
    for winner, loser, bits, size in product(winners, losers, keys, PACKET_MIB):
        ours = versus(times, "both_s", loser, winner, bits, packet_mib=size)
        yield Comparison(f"{loser}/{winner} time, {bits} bits, {size} MiB", ours, above())


def _chacha_wins(cells: pd.DataFrame, times: pd.DataFrame, basis: Basis) -> Judgement:
    """The ARMv7 phone has no AES instructions, so any device that has them only stands in."""
    rivals = _software(times)
    on_time = list(_faster(times, [CHACHA], rivals))
    used = drains(cells)
    column = "energy_j" if used["energy_j"].notna().any() else "drain_mah"

    def compare(table: pd.DataFrame) -> list[Comparison]:
        return on_time + [
            Comparison(f"{rival}/{CHACHA} drain, {bits} bits", ours, above())
            for rival, bits in product(rivals, KEY_BITS)
            for ours in [versus(table, column, rival, CHACHA, bits)]
        ]

    if "aes-hw" in set(times["variant"]):
        basis = Basis.STAND_IN
    note = "Hardware AES is left out, as on ARMv7."
    metered = set(used["device_provenance"].dropna()) == {"measured"}
    judgement = judge("C2", compare(used), "measured" if metered else "modelled", basis, note)
    return across_idle_power(judgement, lambda idle_w: compare(drains(cells, idle_w)))


def _key_size_slows_only_aes(times: pd.DataFrame) -> Iterator[Comparison]:
    for variant, size in product(("aes", "rc6", "twofish"), PACKET_MIB):
        ours = contrast(times, "both_s", "key_bits", 256, 128, variant=variant, packet_mib=size)
        band = above() if variant == "aes" else same()
        yield Comparison(f"{variant} time, 256/128 bits, {size} MiB", ours, band)


def _directions_are_alike(times: pd.DataFrame) -> Iterator[Comparison]:
    """Both directions come from the same trial, so their ratio is taken within it."""
    variants = dict.fromkeys([*PORTABLE, CHACHA, *sorted(set(times["variant"]))])
    for variant, size in product(variants, PACKET_MIB):
        for bits in (256,) if variant == CHACHA else KEY_BITS:
            cell = select(times, variant=variant, key_bits=bits, packet_mib=size)
            ours = estimate(cell["decrypt_s"] / cell["encrypt_s"])
            yield Comparison(f"decrypt/encrypt, {variant}, {bits} bits, {size} MiB", ours, same())


def _speck_mostly_beats_lea(times: pd.DataFrame) -> Iterator[Comparison]:
    """The value, and each end of the interval, that more than half of the cases reach."""
    cases = [
        versus(times, f"{operation}_s", "lea", "speck128", bits, packet_mib=size)
        for operation, bits, size in product(OPERATIONS, KEY_BITS, PACKET_MIB)
    ]
    known = [(case.value, case.low, case.high) for case in cases if case]
    ours = None
    if len(known) == len(cases):
        ours = Estimate(*np.quantile(known, 0.5, axis=0, method="lower"))
    yield Comparison(f"lea/speck128 time, the median of {len(cases)} cases", ours, above())
