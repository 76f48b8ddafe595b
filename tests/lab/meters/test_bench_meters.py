"""Meters as a bench file declares them."""

import math
import time
from itertools import product

import pytest

from cipherwatt.analysis.energy import integrate
from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.readers.traces import open_trace
from support.meter_samples import parse

SHUNT = {"chip": "ina219", "shunt_ohms": 0.1, "max_current_a": 1}
PAIR = {"bus": 1, "sensors": {"server": SHUNT, "client": SHUNT | {"address": 0x41}}}


@pytest.mark.parametrize("kind", ["ina2xx", "remote"])
def test_each_window_encloses_its_test_with_a_file_for_each_target(rig_with, serve, kind):
    url = {"url": serve().url} if kind == "remote" else {}
    with rig_with({"kind": kind, **PAIR, **url}) as rig:
        for _ in range(2):
            with rig.metered() as files:
                start_s = time.time()
                time.sleep(0.02)
                end_s = time.time()
            for target, current_a in {"server": 0.25, "client": 0.5}.items():
                trace = open_trace(files[f"samples.m.{target}.csv"])
                epoch_s = float(trace.metadata["epoch_s"])
                energy = integrate(trace, (start_s - epoch_s, end_s - epoch_s))
                assert energy.provenance == "measured"
                assert energy.energy_j == pytest.approx(5 * current_a * (end_s - start_s))


def test_a_sensor_lost_in_a_window_fails_that_trial_and_not_the_next(rig_with, bus):
    with rig_with({"kind": "ina2xx", **PAIR}) as rig:
        meter = rig.meters()["m"]
        meter.start()
        bus.fails = lambda transfer: True
        time.sleep(0.01)
        with pytest.raises(TrialError, match="no new reading"):
            meter.stop()
        bus.fails = lambda transfer: False
        meter.start()
        assert parse(meter.stop()["server"]).fields["bus_errors"] == "0"


def one_sensor(**changes):
    return {"kind": "ina2xx", "bus": 1, "sensors": {"server": SHUNT | changes}}


@pytest.mark.parametrize(
    ("meter", "message"),
    [
        (one_sensor(adress=0x41), "meters.m.sensors.server.adress"),
        (one_sensor(address=40), "sensors.server.*from 0x40 to 0x4f"),
        (one_sensor(chip="ina3221"), "ina219 or ina226"),
        (one_sensor(shunt_ohms=0), "above 0"),
        (one_sensor(max_current_a=4), "at most 3.2 A .* a shunt of at most 0.08 Ω"),
        ({"kind": "ina2xx", "bus": 1, "sensors": {"server": SHUNT, "client": SHUNT}}, "bridge A0"),
        ({"kind": "remote", **PAIR, "url": "http://me:secret@127.0.0.1"}, "METER_TOKEN"),
        ({"kind": "remote", **PAIR, "url": "http://127.0.0.1:99999"}, "[Pp]ort"),
        ({"kind": "remote", **PAIR, "url": "http://127.0.0.1", "token": "x"}, "meters.m.token"),
        ({"kind": "hwmon", "watches": ["server"], "chip": "x", "reading": "../name"}, "reading"),
        ({"kind": "hwmon", "watches": ["server"], "chip": "x", "reading": "curr1_input"}, "volt"),
    ],
)
def test_a_wrong_key_is_named(rig_with, meter, message):
    with pytest.raises(InputError, match=message):
        rig_with(meter)


@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan])
@pytest.mark.parametrize(
    ("kind", "key"),
    [
        *product(["cpu", "cycles"], ["voltage_v", "idle_w", "busy_core_w"]),
        *product(["cycles"], ["clock_hz", "cores", "link_mbit"]),
        *product(["ina2xx"], ["shunt_ohms", "max_current_a", "address"]),
    ],
)
def test_a_number_that_is_not_finite_is_named(rig_with, kind, key, value):
    profile = {"kind": kind, "watches": ["server"], key: value}
    with pytest.raises(InputError, match=f"{key}.* finite"):
        rig_with(one_sensor(**{key: value}) if kind == "ina2xx" else profile)


def test_a_misspelt_target_is_refused(rig_with):
    with pytest.raises(InputError, match="'sever' \\(did you mean 'server'"):
        rig_with({"kind": "rapl", "watches": ["sever"]}).meters()
