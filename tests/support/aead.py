"""The cipher paper's phones, replayed as trials."""

import pandas as pd

from cipherwatt.base import project
from cipherwatt.studies.aead.design import CHACHA

KEY = ["cipher", "key_bits", "accelerated"]


def published(name):
    return pd.read_csv(project.PUBLISHED / "aead" / f"{name}.csv").assign(provenance="published")


def replay(encrypt, decrypt, battery):
    """Two trials of 20 runs for each cipher, each with a first call that takes a second."""
    rates = published(encrypt).merge(published(decrypt), on=[*KEY, "packet_mib"])
    drains = published(battery).set_index(KEY)["battery_drain_mah"]
    cells, rows = [], []
    for key, sizes in list(rates.groupby(KEY)) * 2:
        path = "native" if key[2] or key[0] == CHACHA else "portable"
        trial = dict(zip(KEY, key, strict=True), trial=len(cells), path=path, runs=20)
        cells.append(trial | {"code_path": "C++", "battery_drain_mah": drains[key] / 5})
        calls = [(1, True, 1, 1)] + [
            (s.packet_mib, False, s.throughput_mib_per_s_x, s.throughput_mib_per_s_y)
            for s in sizes.itertuples()
        ]
        rows += [
            trial
            | {"packet_bytes": mib << 20, "first_call": first}
            | {"encrypt_ns": 1e9 * mib / there, "decrypt_ns": 1e9 * mib / back}
            for mib, first, there, back in calls
        ]
    return pd.DataFrame(cells), pd.DataFrame(rows)
