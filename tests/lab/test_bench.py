import pytest

from cipherwatt.base import project as places
from cipherwatt.base.errors import InputError
from cipherwatt.lab.rig import Rig
from cipherwatt.studies.across.recording import load_bench

GOOD = """\
description: Zoë's desk
targets:
  a: {kind: namespace, core: 0}
  b: {kind: namespace, core: 1, peer: a}
meters:
  cpu: {kind: cpu, watches: [a, b]}
studies:
  gateway: {targets: {server: a, client: b}, meters: [cpu]}
"""


@pytest.fixture
def load(project):
    def load(text, encoding="utf-8"):
        (project / "rig" / "benches" / "desk.yaml").write_bytes(text.encode(encoding))
        return load_bench("desk")

    return load


@pytest.mark.parametrize("path", sorted((places.SOURCE / "rig" / "benches").iterdir()), ids=str)
def test_every_shipped_bench_loads(path):
    assert load_bench(path.stem).studies


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_the_same_bench(load, encoding):
    assert load(GOOD.replace("\n", "\r\n"), encoding) == load(GOOD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("core: 0", "cor: 0", r"targets\.a\.cor: unknown key 'cor' \(did you mean 'core'"),
        ("core: 0", "core: -1", r"targets\.a\.core: .*greater than or equal to 0"),
        ("kind: cpu", "kind: ina", r"meters\.cpu\.kind: unknown kind 'ina'.*choose from cpu"),
        ("server: a", "server: c", r"studies\.gateway\.targets: unknown target 'c'"),
        ("[a, b]}", "[a, b], idle_w: -1}", r"meters\.cpu: .*idle_w"),
        ("studies:", "study:", r"study: Extra inputs"),
        ("  b: {", "  a: {", r"line 4: .*'a' appears twice"),
        ("  b: {", "  ../b: {", r"targets\.\.\./b"),
        ("meters:\n  cpu", "meters:\n\tcpu", r"line 6: not YAML"),
    ],
)
def test_an_error_names_the_file_and_the_key(load, old, new, message):
    with pytest.raises(InputError, match=rf"desk\.yaml.*{message}"):
        load(GOOD.replace(old, new))


def test_an_unknown_bench_gets_the_known_ones():
    with pytest.raises(InputError, match=r"did you mean 'local'"):
        load_bench("locale")


def test_all_studies_has_the_variants_whose_targets_the_bench_has(load):
    local = (places.SOURCE / "rig/benches/local.yaml").read_text()
    assert "gateway@a7" in load(local).studies
    without = "".join(line for line in local.splitlines(keepends=True) if "pi-" not in line)
    assert {name for name in load(without).studies if "gateway" in name} == {"gateway"}


def test_a_bench_extends_one_that_extends_another(load):
    bench = load("extends: reference\nseed: 7")
    assert (bench.seed, bench.targets) == (7, load_bench("local").targets)
    assert bench.description == load_bench("reference").description


@pytest.mark.parametrize("parent", ["desk", "shelf"])
def test_a_bench_that_extends_itself_is_named(load, project, parent):
    (project / "rig/benches/shelf.yaml").write_text("extends: desk")
    with pytest.raises(InputError, match=f"extends itself: desk extends {parent}"):
        load(f"extends: {parent}")


@pytest.mark.parametrize("peer", ["a", "b"])
def test_peers_in_a_circle_are_named(load, peer):
    bench = load(GOOD.replace("core: 0", f"core: 0, peer: {peer}"))
    with Rig(bench, "gateway") as rig, pytest.raises(InputError, match=r"a\.peer: .* circle"):
        rig.target("server")
