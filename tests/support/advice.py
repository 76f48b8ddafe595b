"""A small modern run for the tests of advice: round numbers, to work answers by hand."""

from itertools import product

from cipherwatt.base import project
from cipherwatt.runs.format import Manifest, Outcome, Trial
from cipherwatt.runs.writer import RunWriter

# Name: key bits, tag bytes and cycles a byte.
AEADS = {
    "aes-128-gcm": (128, 16, 100),
    "aes-256-gcm": (256, 16, 130),
    "aes-128-ccm-8": (128, 8, 50),
    "ascon-aead128": (128, 16, 40),
}
# Keying, bits and mutual: cycles, bytes each way and heap.
HANDSHAKES = {
    ("psk", 80, True): (1_000, 10, 1_000),
    ("psk", 128, True): (480_000, 200, 8_000),
    ("psk", 256, True): (600_000, 220, 8_000),
    ("ecdhe-ecdsa", 128, False): (48_000_000, 600, 30_000),
    ("ecdhe-ecdsa", 128, True): (60_000_000, 1_000, 32_000),
    ("ecdhe-ecdsa", 192, False): (96_000_000, 800, 34_000),
}
FRAMES = {
    ("P-256", "ecdsa"): 1_000,
    ("X25519", "ecdsa"): 1_000,
    ("X25519MLKEM768", "ecdsa"): 2_100,
    ("P-256", "ml-dsa-44"): 5_000,
}


def record(bench, cores=("cortex-m0plus", "cortex-m4"), slower=1, wait_share=None):
    """With `wait_share`, each flash wait state adds that share of a count."""
    about = {"grid": "smoke", "seed": 1, "basis": "stand-in", "planned_trials": 1}
    manifest = Manifest(bench=bench, study="modern", started="2020", **about)
    writer = RunWriter(project.raw_dir(bench) / "modern-smoke", manifest)
    for cell, outcome in _outcomes(cores, slower):
        if wait_share:
            outcome.values |= {"flash_wait_states": 0}
            outcome.rows = [
                row | {"wait_cycles": wait_share * row["cycles"]} for row in outcome.rows
            ]
        writer.append(Trial(cell=cell, repeat=0, epoch_s=0, took_s=0), outcome)
    writer.finish()


def _outcomes(cores, slower):
    for core in cores:
        device = {"core": core, "provenance": "emulated"}
        for name, (bits, tag, per_byte) in AEADS.items():
            values = device | {"key_bits": bits, "tag_bytes": tag, "flash_bytes": 5_000}
            rows = [{"message_bytes": n, "cycles": n * per_byte, "stack_bytes": 9} for n in (1, 99)]
            yield {"test": "aead", "device": core, "aead": name}, Outcome(values, rows)
        for protocol, option in product(("dtls1.2", "tls1.3"), HANDSHAKES):
            cell = {"test": "handshake", "device": core, "protocol": protocol}
            cell |= dict(zip(("keying", "security_bits", "mutual"), option, strict=True))
            values = device | {"suite_aead": "aes-128-gcm", "flash_bytes": 60_000}
            yield cell, Outcome(values, list(_handshakes(option, slower)))
    for (group, certificate), size in FRAMES.items():
        cell = {"test": "frames", "protocol": "tls1.3", "mode": "full", "mutual": False}
        cell |= {"group": group, "certificate": certificate}
        yield cell, Outcome({"sent_bytes": size, "received_bytes": size})


def _handshakes(option, slower):
    cycles, size, heap = HANDSHAKES[option]
    group = {128: "P-256", 192: "P-384"}[option[1]] if option[0] != "psk" else "none"
    for resumed in (False, True) if group != "none" else (False,):
        each_way = 200 if resumed else size
        yield {
            "resumed": resumed,
            "key_exchange": "none" if resumed else group,
            "cycles": 700_000 if resumed else cycles * slower,
            **dict.fromkeys(("sent_bytes", "received_bytes"), each_way),
            **dict.fromkeys(("sent_flights", "received_flights"), str(each_way)),
            "stack_bytes": 2_000,
            "heap_bytes": heap,
        }
