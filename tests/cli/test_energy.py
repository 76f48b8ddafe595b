import gzip
import json
import random
import resource
import subprocess
import sys

import pytest

from cipherwatt.lab.meters.base import header
from support.traces import csv

BURST = csv("time_s,current_a,voltage_v", [(t, 3 if 4 <= t <= 6 else 1, 2) for t in range(11)])
UNUSABLE = {
    "empty": lambda: b"",
    "binary data": lambda: random.Random(1).randbytes(5000),
    "no row of numbers": lambda: b"Dear reader,\nthis is a letter.\n",
    "no column is named as a current": lambda: b"name,age\nAda,36\nBo,41\n",
    "no time passes": lambda: b"time_s,power_w\n0,1\n",
    "a size under 1e+30": lambda: b"time_h,current_a,voltage_v\n-1e308,1,5\n1e308,1,5\n",
    "a line is over 1 MiB": lambda: b"1" * (3 << 20),
    "over 2,000 columns": lambda: b"1," * 5000 + b"\n",
    "damaged gzip": lambda: b"\x1f\x8b" + bytes(50),
    "unreadable Parquet": lambda: b"PAR1 and no more",
    "damaged JLS": lambda: b"jlsfmt\r\n" + bytes(100),
}


@pytest.fixture
def burst(tmp_path):
    path = tmp_path / "burst.csv"
    path.write_text(BURST)
    return path


def test_the_table_says_what_was_read_and_what_it_cost(cli, burst):
    out = cli("energy", burst).out
    assert all(part in out for part in ("(measured)", "current_a, in A", "32 J", "1.6 A"))


@pytest.mark.parametrize("baseline", [("--idle", 0, 3), ("--idle-power", 2)])
def test_energy_stays_gross_beside_the_energy_above_idle(cli, burst, baseline):
    arguments = ("--from", 3, "--to", 7, "--operations", 4, *baseline, "--json")
    result = cli("energy", burst, *arguments).json
    assert (result["energy_j"], result["net_energy_j"]) == (20, 12)
    assert (result["energy_per_operation_j"], result["net_energy_per_operation_j"]) == (5, 3)


def test_the_error_bar_adds_gain_shunt_and_offset(cli, burst):
    result = cli("energy", burst, "--sensor", "INA219", "--shunt", 0.1, "--json").json
    assert result["charge_error_c"] == pytest.approx(16 * 0.015 + 0.002 * 10)
    assert result["energy_error_j"] == pytest.approx(2 * 0.26 + 16 * (0.01 + 0.004))


def test_our_own_file_brings_its_label_and_its_sensor(cli, tmp_path):
    fields = {"provenance": "modelled", "sampling": "instant", "sensor": "ina226", "shunt_ohms": 1}
    (tmp_path / "a").write_text(header(fields) + "0,1,2\n1,1,2\n")
    result = cli("energy", tmp_path / "a", "--json").json
    assert result["provenance"] == "modelled"
    assert result["charge_error_c"] == pytest.approx(0.011 + 1e-5)


def test_plot_draws_the_trace(cli, burst, tmp_path):
    assert cli("energy", burst, "--plot", tmp_path / "a.svg").status == 0
    assert "mean 1.6 A" in (tmp_path / "a.svg").read_text()


@pytest.mark.filterwarnings("error:Glyph")
def test_a_plot_spells_out_what_its_font_lacks(cli, burst, tmp_path):
    trace = burst.rename(tmp_path / "测µ.csv")
    assert cli("energy", trace, "--plot", tmp_path / "a.svg").status == 0
    assert r"\u6d4bµ.csv" in (tmp_path / "a.svg").read_text()


def test_a_plot_that_does_not_fit_is_named_and_leaves_no_stump(cli, burst, tmp_path):
    cli("energy", burst, "--plot", tmp_path / "fills-the-font-cache.svg")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        answer = cli("energy", burst, "--plot", tmp_path / "a.svg")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (answer.status, (tmp_path / "a.svg").exists()) == (2, False)
    assert "a.svg: File too large" in answer.err


def test_a_plot_never_replaces_its_trace(cli, burst, tmp_path):
    (tmp_path / "link.svg").symlink_to(burst)
    answer = cli("energy", burst, "--plot", tmp_path / "link.svg")
    assert (answer.status, burst.read_text()) == (2, BURST)
    assert "the trace itself" in answer.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--voltage", "nan"), "finite"),
        (("--rate", 0), "positive"),
        (("--rate", 1e-320), "positive"),
        (("--voltage", 1e308), "1e+12"),
        (("--idle-power", -1), "zero or positive"),
        (("--operations", 10**400), "--operations"),
        (("--from", 5, "--to", 2), "is empty"),
        (("--unit", "current=V"), "not a unit of current"),
        (("--column", "amps"), "ROLE=VALUE"),
        (("--column", "current=x"), "no column is called"),
        (("--column", "current=voltage_v"), "is in V"),
        (("--sensor", "ina219"), "--shunt"),
        (("--sensor", "other", "--shunt", 1), "ina219 or ina226"),
    ],
)
def test_a_bad_option_is_explained(cli, burst, arguments, cause):
    answer = cli("energy", burst, *arguments)
    assert answer.status == 2
    assert cause in answer.err


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_file_is_refused_with_its_cause(cli, tmp_path, cause):
    (tmp_path / "input.csv").write_bytes(UNUSABLE[cause]())
    answer = cli("energy", tmp_path / "input.csv")
    assert (answer.status, answer.out) == (2, "")
    assert "input.csv" in answer.err
    assert cause in answer.err


def test_a_file_that_unpacks_without_end_is_refused(cli, tmp_path):
    blank = gzip.compress(b"\n" * (1 << 22))
    (tmp_path / "a.gz").write_bytes(gzip.compress(BURST.encode()) + blank * 1000)
    assert "unpacks to over" in cli("energy", tmp_path / "a.gz").err


def test_a_pipe_is_read_without_importing_pandas():
    command = [sys.executable, "-X", "importtime", "-m", "cipherwatt", "energy", "/dev/stdin"]
    done = subprocess.run([*command, "--json"], input=BURST, capture_output=True, text=True)
    assert json.loads(done.stdout)["energy_j"] == 32
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "scipy", "matplotlib"}
