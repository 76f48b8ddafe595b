import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text
from cipherwatt.readers.batterystats import parse_batterystats

OLD = """Statistics since last charge:
  Time on battery: 1m 40s 0ms (90,0%) realtime, 1m 40s 0ms (90,0%) uptime
  Estimated power use (mAh):
    Capacity: 1000, Computed drain: 10,0, actual drain: 0-10,0
    Screen: 7,50 Excluded from smearing
    Uid u0a7: 2,50 ( cpu=2,00 wifi=0,500 ) Including smearing: 4,00 ( screen=1,50 )

  All kernel wake locks:
    Other: 9
"""
NEW = """Statistics since last charge:
  Estimated power use (mAh):
    Capacity: 1000, Rated: 900, Computed drain: 10, actual drain: 10-20
    Global
      screen: 7.50 apps: 7.50 duration: 1m 40s 0ms
    UID u0a7: 2.50 fg: 1.00 ( cpu=2.00 (3s 5ms) cpu:fg=1.00 (1s 2ms) wifi=0.500 (9ms) )
"""


@pytest.mark.parametrize("text", [OLD, NEW, NEW.replace("\n", "\r\r\n")])
def test_each_layout_gives_the_drain_per_uid(text):
    stats = parse_batterystats(text)
    assert (stats.capacity_c, stats.charge_c) == (3600, 36)
    assert list(stats.components_c.values()) == [27]
    assert stats.uids["u0a7"].charge_c == 9
    assert stats.uids["u0a7"].parts_c == {"cpu": 7.2, "wifi": 1.8}


@pytest.mark.parametrize(
    ("printed", "mah", "warned"),
    [
        ("0-10,0", (0, 10), False),
        ("0", (0, 0), False),  # the level has not yet fallen by one percent
        ("60.0-70.0", (60, 70), True),
    ],
)
def test_the_gauge_stands_beside_the_computed_drain(cli, tmp_path, printed, mah, warned):
    (path := tmp_path / "dump.txt").write_text(OLD.replace("0-10,0", printed))
    result = cli("energy", path, "--voltage", 4, "--json").json
    joules = [result["gauge"][bound]["energy_j"] for bound in ("low", "high")]
    assert joules == pytest.approx([bound * 3.6 * 4 for bound in mah])
    assert ("gauge fell by 60 to 70 mAh" in result["warnings"][-1]) == warned
    assert len(result["warnings"]) == 1 + warned
    assert "gauge (measured)" in cli("energy", path).out


def test_a_computed_drain_above_the_gauge_contradicts_it():
    assert parse_batterystats(NEW.replace("drain: 10,", "drain: 400,")).contradicts_gauge()


def test_a_dump_without_an_estimate_says_how_to_get_one():
    with pytest.raises(InputError, match="battery unplug"):
        parse_batterystats("Statistics since last charge:\n  System starts: 0\n")


def test_the_energy_command_labels_it_as_an_estimate(cli, tmp_path):
    (tmp_path / "dump.txt").write_text(OLD, encoding="utf-16")
    result = cli("energy", tmp_path / "dump.txt", "--voltage", 4, "--json").json
    assert (result["provenance"], result["duration_s"], result["energy_j"]) == (
        "modelled",
        100,
        144,
    )
    assert result["uids"][0]["energy_j"] == 36
    assert "Android's estimate" in cli("energy", tmp_path / "dump.txt").out


@pytest.mark.parametrize(
    ("name", "uid", "mah"), [("old-b", "u0a248", 0.639), ("2024-phone", "u0a210", 7.32)]
)
def test_real_dumps_give_every_uid(samples, name, uid, mah):
    text = read_text(samples / "traces" / f"batterystats-{name}.txt")
    stats = parse_batterystats(text)
    assert len(stats.uids) == text.lower().count("    uid ")
    assert stats.uids[uid].charge_c == pytest.approx(mah * 3.6)
