"""The sentences that the paper inserts. Each is None where the bench lacks the data."""

import pandas as pd

from cipherwatt.analysis.aead.claims import versus
from cipherwatt.analysis.aead.numbers import VARIANTS, timings, trials
from cipherwatt.analysis.stats import estimate, outliers, select
from cipherwatt.analysis.tables import contrast


def speed_up(times: pd.DataFrame, faster: str, slower: str) -> str | None:
    """With 256-bit keys and 10 MiB, where the paper makes its own comparison."""
    found = versus(times, "encrypt_s", slower, faster, 256, packet_mib=10)
    if found is None:
        return None
    sentence = f"{_name(faster)} encrypts at {found} times the speed of {_name(slower)}."
    return sentence[0].upper() + sentence[1:]


def key_size(times: pd.DataFrame) -> str | None:
    factors = [
        f"{found} for {_name(variant)}"
        for variant in ("aes", "aes-hw", "rc6", "twofish")
        if (
            found := contrast(times, "both_s", "key_bits", 256, 128, variant=variant, packet_mib=10)
        )
    ]
    lead = "Going from 128 to 256 bits multiplies the time to encrypt and decrypt by"
    if not factors:
        return None
    listed = " and ".join(filter(None, [", ".join(factors[:-1]), factors[-1]]))
    return f"{lead} {listed}."


def faults(cells: pd.DataFrame) -> str | None:
    table = trials(cells)
    wrong = table[table["untimed"].astype(str).str.match("wrong|accepts", na=False)]
    sentences = {
        f"{VARIANTS[trial['cipher']]} fails on the library's {trial['code_path']} path "
        f"({trial['untimed']}), so that path is not timed."
        for trial in wrong.to_dict("records")
    }
    return " ".join(sorted(sentences)) or None


def spread(cells: pd.DataFrame, rows: pd.DataFrame) -> str | None:
    times = timings(cells, rows)
    if times.empty:
        return None
    groups = times.groupby(["variant", "key_bits", "packet_mib"])["both_s"]
    found = [estimate(values) for _, values in groups]
    wide = sum(1 for each in found if each and each.too_wide)
    calls = select(rows, first_call=False)
    by_cell = calls.groupby(["cipher", "path", "key_bits", "packet_bytes"])["encrypt_ns"]
    stray = sum(int(outliers(values).sum()) for _, values in by_cell)
    return (
        f"Of {len(calls):,} encryptions, {stray:,} are outliers, and all are kept. The interval"
        f" is too wide to support a conclusion for {wide} of the {len(found)} timings."
    )


def forty_two_percent(table2: pd.DataFrame) -> str:
    rates = select(table2, key_bits=256, packet_mib=10).set_index("cipher")["throughput_mib_per_s"]
    aes, rc6 = rates["aes"], rates["rc6"]
    return (
        f"RC6 and Twofish are said to be 42% faster than AES at 256 bits and 10 MiB. Table 2 has "
        f"{rc6:.3f} MiB/s for RC6, {rates['twofish']:.3f} for Twofish and {aes:.3f} for AES: "
        f"{rc6 / aes - 1:.0%} more throughput, or {1 - aes / rc6:.0%} less time. The difference "
        f"over the mean of the two is {2 * (rc6 - aes) / (rc6 + aes):.0%}."
    )


def _name(variant: str) -> str:
    in_prose = {"aes": "software AES", "aes-hw": "hardware AES"}
    in_prose |= {"lea": "portable LEA", "lea-native": "vector LEA"}
    return in_prose.get(variant, VARIANTS[variant])
