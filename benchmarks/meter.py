"""Sample rate and integration error of two simulated sensors on one 400 kHz bus, in real time.

Ours goes through the HTTP service and its client. The peer is the usual way to read these chips: a
loop over the current and voltage registers that does not ask whether a conversion is new.
"""

import sys
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from smbus2 import SMBus

from cipherwatt.lab.meters import remote
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.ina_driver import Shunt
from cipherwatt.lab.meters.service import Service
from cipherwatt.lab.meters.windows import Windows

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support.ina_chip import Bus, Ina219, Ina226, bursts, sine
from tests.support.meter_samples import Samples, parse

SECONDS = 10.0
WAVES = {
    "sine": sine(mean_a=0.3, swing_a=0.2, hz=7),
    "bursts": bursts(low_a=0.05, high_a=0.6, on_s=0.013, period_s=0.041),
}
ADDRESSES = dict(zip(WAVES, (0x40, 0x41), strict=True))
# Each datasheet's largest gain error at 25 °C; the offset would come on top.
STATED_ERROR = {Ina219: 0.005, Ina226: 0.001}


def through_the_service(chip: str) -> dict[str, Samples]:
    shunts = {wave: Shunt(chip, 0.1, 0.8, at) for wave, at in ADDRESSES.items()}
    with (
        TemporaryDirectory() as folder,
        Service("127.0.0.1", 0, Windows(Path(folder), Clock()), None) as service,
    ):
        threading.Thread(target=service.serve_forever, daemon=True).start()
        with closing(remote.RemoteMeter(remote.Settings(1, shunts, service.url))) as meter:
            meter.start()
            time.sleep(SECONDS)
            files = meter.stop()
        service.shutdown()
    return {wave: parse(file) for wave, file in files.items()}


def plain_loop() -> dict[str, Samples]:
    rows: dict[str, list[tuple[float, float]]] = {wave: [] for wave in WAVES}
    with SMBus(1) as i2c:
        for address in ADDRESSES.values():
            i2c.write_word_data(address, 5, 0x0010)  # 4096: 100 µA a bit.
        time.sleep(0.01)
        end_s = time.time() + SECONDS
        while time.time() < end_s:
            for wave, address in ADDRESSES.items():
                word = i2c.read_word_data(address, 4).to_bytes(2, "little")
                current_a = int.from_bytes(word, "big", signed=True) * 100e-6
                rows[wave].append((time.time(), current_a))
                i2c.read_word_data(address, 2)
    names = "time_s", "current_a"
    return {
        wave: Samples({"epoch_s": "0"}, dict(zip(names, np.array(table).T, strict=True)))
        for wave, table in rows.items()
    }


def report(name: str, bus: Bus, wave: str, samples: Samples) -> None:
    chip = bus.chips[ADDRESSES[wave]]
    begin_s, end_s = (time_s - bus.epoch_s for time_s in samples.span)
    error = samples.charge_c / (chip.charge(end_s) - chip.charge(begin_s)) - 1
    new = 1 - chip.repeated_reads / len(samples["time_s"])
    print(
        f"| {name} | {type(chip).__name__.upper()} | {wave} | {samples.rate_hz * new:.0f} "
        f"| {1 - new:.0%} | {np.diff(samples['time_s']).max() * 1e3:.1f} "
        f"| {error:+.3%} | ±{STATED_ERROR[type(chip)]:.1%} |"
    )


def main() -> None:
    print(
        "| Reader | Simulated chip | Waveform | New samples/s | Repeats | Longest gap (ms) "
        "| Error of the integral | Chip's stated error |\n|---|---|---|--:|--:|--:|--:|--:|"
    )
    for name, read, model in (
        ("cipherwatt", partial(through_the_service, "ina219"), Ina219),
        ("cipherwatt", partial(through_the_service, "ina226"), Ina226),
        ("plain smbus2 loop", plain_loop, Ina219),
    ):
        bus = Bus({ADDRESSES[wave]: model(charge) for wave, charge in WAVES.items()})
        with bus.plugged_in():
            for wave, samples in read().items():
                report(name, bus, wave, samples)


if __name__ == "__main__":
    main()
