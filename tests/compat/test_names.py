import importlib
import sys

import pytest
from cipherwatt.report.advice import words

from cipherwatt.compat.moved import MODULES, NAMES
from support.checkout import ROOT
from support.projects import succeed


@pytest.mark.parametrize("name", NAMES)
def test_every_renamed_name_resolves(name):
    module, _, attribute = f"cipherwatt.{name}".rpartition(".")
    assert getattr(importlib.import_module(module), attribute)


@pytest.mark.parametrize("name", MODULES)
def test_an_old_module_is_gone_from_the_package_and_lacks_what_it_never_had(name):
    module = importlib.import_module(f"cipherwatt.{name}")
    assert not hasattr(module, "__file__")
    assert not hasattr(module, "never_there")


def test_a_module_that_never_existed_is_still_an_import_error():
    with pytest.raises(ModuleNotFoundError, match=r"cipherwatt\.plots\.pies"):
        importlib.import_module("cipherwatt.plots.pies")


def test_todays_package_never_loads_compat():
    script = """
import importlib, sys
from cipherwatt.cli.workflow.code import every_module
for name in every_module():
    if ".compat" not in name and not name.endswith("__main__"):
        importlib.import_module(name)
print([name for name in sys.modules if name.startswith("cipherwatt.compat")])
"""
    assert succeed(ROOT, sys.executable, "-c", script) == "[]\n"


@pytest.mark.parametrize(
    ("typed", "prose"), [("224B", "224 B"), ("2,5Ah", "2,5 Ah"), ("1e3 s", "1e3 s"), ("64", "64")]
)
def test_prose_has_one_space_before_a_unit(typed, prose):
    assert words.spaced(typed) == prose
