"""The smoke grid for real: in the emulator, and with the firmware as a board on a network."""

import math
from contextlib import contextmanager
from functools import partial

import pandas as pd
import pytest

from cipherwatt.analysis.stats import select
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Basis, Provenance
from cipherwatt.lab.firmware import build
from cipherwatt.lab.targets import native
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.ingest import ingest
from cipherwatt.studies.across.recording import find_campaign, load_bench
from cipherwatt.studies.mist import messages, plots
from cipherwatt.studies.mist.claims import judge_mist
from cipherwatt.studies.mist.keys import LEVELS, PAYLOADS
from cipherwatt.studies.mist.transactions import per_request
from support.checkout import skip_without_namespaces
from support.studies import plan

BOARD_BENCH = """
targets:
  air: {kind: namespace, core: 0}
  pi: {kind: namespace, core: 0, peer: air}
  board: {kind: native}
  m4: {kind: emulator, core: cortex-m4}
meters:
  cpu: {kind: cpu, watches: [pi, board]}
studies:
  mist: {targets: %s, meters: [cpu]}
"""


def record(bench, folder):
    skip_without_namespaces()
    ingest([find_campaign(bench, "mist", "smoke").record()], folder / "tidy")
    files = (folder / "tidy").glob("*.parquet")
    tidy = {file.stem: pd.read_parquet(file) for file in files}
    assert len(tidy.get("failures", ())) == 0
    return tidy


def lab(project, roles):
    (project / "rig/benches/lab.yaml").write_text(BOARD_BENCH % roles)
    return load_bench("lab")


class NetworkedBoard(native.ProcessLink):
    """The firmware's host port in a namespace. Like a board, it has a real clock."""

    def __init__(self, namespace):
        super().__init__(None)
        self.namespace, self.launcher_id = namespace, namespace.launcher_id

    def boot(self, app, optimisation="-Os", defines=None):
        image = build(app, "host", optimisation, defines)
        self.program = image.elf
        return Device(self, image, Provenance.MEASURED)

    def reset(self):
        self.close()
        address = {"CIPHERWATT_ADDRESS": self.namespace.address}
        self.process = self.namespace.start([str(self.program)], address)


def test_an_emulated_smoke_run_lines_up_with_its_capture(project):
    tidy = record("local", project)
    cells, connections = tidy["cells"], tidy["connections"]
    steps = messages.with_energy(cells, tidy["rows"])

    assert set(connections["group"]) == {"secp256r1"}
    assert connections["retransmitted_frames"].sum() == 0
    assert set(zip(connections["pairing"], connections["cipher_suite"], strict=True)) == {
        ("gateway-device", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"),
        ("device-device", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"),
        ("device-gateway", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"),
    }

    # With a gateway that takes no time, the device's cycles make up all but the link's share.
    alone = select(steps, pairing="gateway-device").groupby("transaction")["cycles"].sum()
    lasted_s = select(connections, pairing="gateway-device")["duration_s"]
    assert list(lasted_s) == pytest.approx(list(alone / 96e6), abs=0.003)

    lined_up = messages.beside_capture(steps, tidy["steps"], ["secp256r1"])
    counted = select(lined_up, provenance="emulated")
    client, server = (select(counted, side=s).set_index("message") for s in ("client", "server"))
    assert client["bytes"].equals(server["bytes"])
    for message, writer, reader in [
        ("ServerKeyExchange", server, client),
        ("ClientKeyExchange", client, server),
        ("ServerFinished", server, client),
    ]:
        arrived_s = writer.loc[message, "captured_s"]
        assert arrived_s == pytest.approx(writer.loc[message, "end_s"], abs=3e-4)
        assert arrived_s <= reader.loc[message, "start_s"]
    assert len(plots.messages(lined_up).axes) == 4

    at_idle_w = partial(per_request, cells, steps, connections)
    assert at_idle_w().groupby("pairing")["total_j"].count().tolist() == [2, 2, 2]
    verdicts = [j.verdict for j in judge_mist(at_idle_w, cells, math.nan, Basis.STAND_IN)]
    assert verdicts == 8 * ["not-measured"] + ["needs-hardware"]


def test_a_board_is_metered_and_captured_in_real_time(project, monkeypatch):
    @contextmanager
    def connect(settings, rig):
        yield NetworkedBoard(rig.part("targets", "air"))

    monkeypatch.setattr(native, "connect", connect)
    lab(project, "{device: board, gateway: pi}")
    tidy = record("lab", project)
    loads = select(tidy["cells"], test="load")

    assert set(tidy["cells"]["provenance"]) == {"measured"}
    assert (loads[["device_energy_j", "gateway_energy_j", "device_window_excess"]] > 0).all(
        axis=None
    )
    assert "ServerKeyExchange" in set(tidy["rows"]["message"])
    assert tidy["connections"]["first_call"].tolist() == [True, False, False]
    requests = per_request(tidy["cells"], pd.DataFrame(), tidy["connections"])
    assert list(requests["server_j"]) == list(loads["device_energy_j"] / 2)


def test_the_standard_grid_has_every_key_payload_and_pairing():
    cells = plan("mist", "standard", load_bench("local"))
    grid = pd.DataFrame([{**cell.params, "timed": cell.timed} for cell in cells])
    for pairing in ("gateway-device", "device-device", "gateway-gateway"):
        assert set(select(grid, pairing=pairing)["key"]) == set(LEVELS)
    assert set(select(grid, nist_optim=False)["key"]) == set(LEVELS)
    assert set(grid["payload_bytes"]) == set(PAYLOADS)
    assert set(select(grid, timed=True)["pairing"]) == {"gateway-gateway"}


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ("{device: m4, second_device: board, gateway: pi}", "share no timeline"),
        ("{device: m4, gateway: pi}", "role 'second_gateway'"),
        ("{devise: board, gateway: pi}", "did you mean 'device'"),
    ],
)
def test_roles_that_cannot_work_are_explained(project, roles, cause):
    with pytest.raises(InputError, match=cause):
        plan("mist", "smoke", lab(project, roles))
