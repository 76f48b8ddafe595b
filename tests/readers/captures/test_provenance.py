import pytest

from cipherwatt.base.project import SOURCE


@pytest.mark.parametrize(("study", "label"), [("gateway", "measured"), ("mist", "emulated")])
def test_a_capture_with_virtual_times_does_not_pass_as_measured(cli, study, label):
    pack = SOURCE / "data/raw/reference" / f"{study}-standard" / "capture.pcapng.gz"
    assert cli("frames", pack, "--json").json["provenance"] == label
