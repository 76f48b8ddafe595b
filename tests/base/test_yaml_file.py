import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.base.yaml_file import read_mapping

BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.yaml").write_text(text)
        return read_mapping(tmp_path / "a.yaml")

    return read


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("032000000", 32_000_000),
        ("080000000", 80_000_000),
        ("-010", -10),
        ("32_000_000", 32_000_000),
        ("0", 0),
        ("0x40", 64),
        ("03.30", 3.3),
        ("1:30", "1:30"),
        ("1:30.5", "1:30.5"),
        ("'007'", "007"),
    ],
)
def test_a_number_is_what_it_looks_like(read, typed, value):
    assert read(f"key: {typed}") == {"key": value}


def test_an_alias_is_its_value(read):
    assert read("a: &a {x: 1}\nb: {<<: *a, y: 2}")["b"] == {"x": 1, "y": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: " + "[" * 5000 + "]" * 5000, "nested over 30 levels"),
        ("a: " + "{a: " * 40 + "}" * 40, "nested over 30 levels"),
        ("a: &a [*a]", "nested over 30 levels"),
        (BOMB, "aliases make over 100,000 values"),
        ("# a\n" * 60_000, "over 200,000 characters"),
    ],
    ids=["lists", "mappings", "itself", "aliases", "long"],
)
def test_a_file_past_a_limit_is_refused(read, text, message):
    with pytest.raises(InputError, match=rf"a\.yaml.*{message}"):
        read(text)
