"""The real service and its client on loopback, over the simulated chips."""

import io
import json
import socket
import time
import tracemalloc
from contextlib import ExitStack, closing
from dataclasses import asdict
from http.client import HTTPConnection
from pathlib import Path

import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.meters import access, remote
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.ina_driver import Settings, Shunt
from cipherwatt.lab.meters.service import Handler, Service
from cipherwatt.lab.meters.windows import Windows
from support.ina_chip import VirtualTime
from support.meter_samples import parse

SENSORS = {"board": Shunt("ina219", 0.1, 1)}
BODY = json.dumps(asdict(Settings(1, SENSORS)))
SECRET = "0123456789abcdef"


def client(service, sensors=SENSORS):
    return remote.RemoteMeter(remote.Settings(1, sensors, service.url))


def ask(service, method, path, body=None, **headers):
    with closing(HTTPConnection(*service.server_address)) as link:
        link.request(method, path, body, headers)
        response = link.getresponse()
        return response.status, response.read()


def kept(service):
    return sorted(path.name for path in service.windows.folder.iterdir())


class Skewed(Clock):
    ahead_s = 0.0

    def now(self):
        return super().now() + self.ahead_s


@pytest.mark.parametrize("ahead_s", [3600, -1.7e9])
def test_samples_are_put_on_the_recording_machines_clock(serve, ahead_s):
    clock = Skewed()
    clock.ahead_s = ahead_s
    meter = client(serve(clock=clock))
    before_s = time.time()
    meter.start()
    start_s = time.time()
    samples = parse(meter.stop()["board"])
    slack_s = float(samples.fields["clock_uncertainty_s"]) + 1e-5
    assert float(samples.fields["clock_offset_s"]) == pytest.approx(ahead_s, abs=slack_s)
    assert before_s - slack_s <= samples.span[0] <= start_s <= samples.span[1]


def test_drift_during_a_window_widens_the_uncertainty_and_the_window(serve):
    clock = Skewed()
    meter = client(serve(clock=clock))
    meter.start()
    clock.ahead_s = -0.2
    end_s = time.time()
    samples = parse(meter.stop()["board"])
    assert float(samples.fields["clock_uncertainty_s"]) > 0.1
    assert samples.span[1] >= end_s


@pytest.mark.parametrize("lost_after_bytes", [0, 30, -1])
def test_every_answer_can_be_cut_once_and_the_window_still_arrives(
    serve, monkeypatch, lost_after_bytes
):
    seen, route = set(), Handler._route

    def flaky(handler, body):
        request = handler.command, handler.path
        if request in seen:
            return route(handler, body)
        seen.add(request)
        link, handler.wfile = handler.wfile, io.BytesIO()
        route(handler, body)
        return link.write(handler.wfile.getvalue()[:lost_after_bytes])

    monkeypatch.setattr(Handler, "_route", flaky)
    meter = client(serve())
    meter.start()
    assert set(parse(meter.stop()["board"])["current_a"]) == {0.25}
    assert len(seen) == 4


def test_a_fetched_window_is_kept_until_the_next_one_starts(serve):
    service = serve()
    meter = client(service)
    meter.start()
    meter.stop()
    [first] = kept(service)
    meter.start()
    assert first not in kept(service)
    meter.close()
    assert kept(service) == []


def test_a_window_pushed_aside_by_another_client_fails(serve):
    service = serve()
    first, second = client(service), client(service)
    first.start()
    second.start()
    with pytest.raises(TrialError, match="cut short"):
        first.stop()
    assert list(second.stop()) == ["board"]


@pytest.mark.parametrize(
    "wrong",
    [
        Settings(1, SENSORS | {"other": Shunt("ina219", 0.1, 1, 0x45)}),
        Settings(1, {"board": Shunt("ina226", 0.1, 0.5)}),
        Settings(7, SENSORS),
    ],
    ids=["absent-sensor", "other-chip", "absent-bus"],
)
def test_a_window_that_cannot_start_leaves_the_open_one_undisturbed(serve, wrong):
    service = serve()
    meter = client(service)
    meter.start()
    assert ask(service, "PUT", "/windows/b", json.dumps(asdict(wrong)))[0] == 400
    samples = parse(meter.stop()["board"])
    assert (set(samples["current_a"]), samples.fields["resets"]) == ({0.25}, "0")


def test_an_open_window_is_started_again_only_with_the_same_settings(serve):
    service = serve()
    bodies = BODY, BODY.replace("0.1", "0.01"), BODY
    assert [ask(service, "PUT", "/windows/a", body)[0] for body in bodies] == [200, 409, 200]
    assert ask(service, "POST", "/windows/a/stop")[0] == 200


def test_idle_connections_give_way_to_a_request_with_the_token(serve, monkeypatch):
    monkeypatch.setattr(Handler, "timeout", None)
    service = serve(SECRET)
    with ExitStack() as stack:
        address = service.server_address
        idle = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(70)]
        assert ask(service, "GET", "/clock", Authorization=f"Bearer {SECRET}")[0] == 200
        assert idle[0].recv(1) == b""


def test_a_request_that_has_shown_the_token_does_not_give_way(serve, monkeypatch):
    service, route = serve(SECRET), Handler._route

    def crowded(handler, body):
        with ExitStack() as stack:
            address = service.server_address
            idle = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(70)]
            idle[0].recv(1)
            route(handler, body)

    monkeypatch.setattr(Handler, "_route", crowded)
    assert ask(service, "GET", "/clock", Authorization=f"Bearer {SECRET}")[0] == 200


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("PATCH", "/windows/a", 501), ("GET", "/" + "a" * 65530, 414)],
    ids=["method", "long-path"],
)
def test_what_is_no_request_of_ours_is_refused_in_json_too(serve, method, path, status):
    answer = ask(serve(), method, path)
    assert (answer[0], list(json.loads(answer[1]))) == (status, ["error"])


def test_a_finished_window_is_never_overwritten(serve):
    service = serve()
    ask(service, "PUT", "/windows/a", BODY)
    assert ask(service, "POST", "/windows/a/stop") == (200, b'{"targets": ["board"]}')
    before = ask(service, "GET", "/windows/a/board")
    assert ask(service, "PUT", "/windows/a", BODY)[0] == 400
    assert ask(service, "GET", "/windows/a/board") == before


def test_memory_stays_flat_while_samples_go_to_disk(tmp_path, bus):
    bus.clock = VirtualTime()
    bus.epoch_s = 0
    windows = Windows(tmp_path, bus.clock)
    windows.start("long", Settings(1, SENSORS))
    file = tmp_path / "long.part" / "board.csv"
    tracemalloc.start()
    try:
        grown = file.stat().st_size + 100_000
        while file.stat().st_size < grown:
            time.sleep(0.05)
        only_ours = [tracemalloc.Filter(True, "*/cipherwatt/lab/meters/*")]
        held = sum(t.size for t in tracemalloc.take_snapshot().filter_traces(only_ours).traces)
    finally:
        tracemalloc.stop()
        windows.close()
    assert held < 10_000


def test_the_meter_hosts_complaint_reaches_the_user(serve):
    service = serve()
    with pytest.raises(InputError, match=r"http://127.*address 0x45 \(board\): no answer"):
        client(service, {"board": Shunt("ina219", 0.1, 1, 0x45)}).start()
    assert kept(service) == []


def test_a_meter_host_that_is_gone_fails_the_trial(serve, monkeypatch):
    meter = client(serve())
    meter.start()
    monkeypatch.setattr(Service, "verify_request", lambda *_: False)
    with pytest.raises(TrialError, match="no answer"):
        meter.stop()


def test_the_meter_host_can_be_recognised(serve):
    ours = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    assert client(serve()).boot_id() == ours


@pytest.mark.parametrize("name", ["..", "../out", "%2e%2e%2fout", "a.part", ".a", "", "a" * 65])
def test_a_name_cannot_become_a_path(serve, tmp_path, name):
    service = serve()
    named_target = json.dumps(asdict(Settings(1, {name: SENSORS["board"]})))
    answers = [
        ask(service, "PUT", f"/windows/{name}", BODY),
        ask(service, "PUT", "/windows/a", named_target),
        ask(service, "POST", f"/windows/{name}/stop"),
        ask(service, "GET", f"/windows/{name}/board"),
        ask(service, "GET", f"/windows/a/{name}"),
        ask(service, "DELETE", f"/windows/{name}"),
    ]
    assert {status for status, _ in answers} <= {400, 404}
    assert list(tmp_path.rglob("*")) == [tmp_path / "windows"]


@pytest.mark.parametrize("length", ["8193", "-1", "9" * 30, "many"])
def test_a_large_request_is_refused_unread(serve, length):
    assert ask(serve(), "PUT", "/windows/a", **{"Content-Length": length})[0] == 413


@pytest.mark.parametrize(
    "body",
    ["", "[]", "[" * 5000, BODY.replace("64", "80"), BODY.replace('"bus": 1', '"bus": "/a/file"')],
    ids=["empty", "list", "deep", "another-chips-address", "path-for-bus"],
)
def test_bad_settings_are_refused_before_the_bus_is_touched(serve, bus, body):
    assert ask(serve(), "PUT", "/windows/a", body)[0] == 400
    assert bus.transfers == 0


def test_without_a_token_only_loopback_names_are_served(serve):
    service = serve()
    assert ask(service, "GET", "/clock", Host="localhost:8219")[0] == 200
    assert ask(service, "GET", "/clock", Host="127.0.0.1.example")[0] == 403


def test_another_address_needs_a_token(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Service, "server_bind", lambda _: pytest.fail("it went on to bind"))
    answer = cli("meter", "serve", "--bind", "0.0.0.0", "--folder", tmp_path)
    assert answer.status == 2
    assert "needs a token" in answer.err


def test_a_port_in_use_is_explained(cli, serve, tmp_path):
    answer = cli("meter", "serve", "--port", serve().server_address[1], "--folder", tmp_path)
    assert answer.status == 2
    assert "change --bind or --port" in answer.err


@pytest.mark.parametrize("given", ["", "f" * 16])
def test_a_missing_or_wrong_token_is_refused(serve, bus, monkeypatch, given):
    monkeypatch.setenv(access.TOKEN, given)
    with pytest.raises(InputError, match="token is missing or wrong"):
        client(serve(SECRET)).start()
    assert bus.transfers == 0


def test_a_token_file_as_notepad_saves_it_works_and_stays_out_of_the_samples(
    serve, tmp_path, monkeypatch
):
    (tmp_path / "token").write_text(f"\ufeff{SECRET}\r\n", "utf-8")
    monkeypatch.setenv(access.TOKEN_FILE, str(tmp_path / "token"))
    meter = client(serve(SECRET))
    meter.start()
    assert SECRET.encode() not in meter.stop()["board"]


def test_a_weak_token_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv(access.TOKEN, "hunter2")
    with pytest.raises(InputError, match="16 to 256") as refusal:
        access.read_token()
    assert "hunter2" not in str(refusal.value)
