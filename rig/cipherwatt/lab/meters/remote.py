"""Current sensors on another host, which runs `cipherwatt meter serve`."""

import json
import re
import time
import uuid
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.meters import access, ina_driver
from cipherwatt.lab.meters.base import MeterKind
from cipherwatt.lab.meters.clock import Clock, Offset, RoundTrip, estimate_offset
from cipherwatt.lab.meters.local import require_targets

if TYPE_CHECKING:
    from cipherwatt.lab.rig import Rig

TIMEOUT_S = 10
RETRY_AFTER_S = (0.1, 0.5, 2.0, 5.0)
_EXCHANGES = 5
_EPOCH = re.compile(rb"^# epoch_s: ([0-9.]+)$", re.MULTILINE)


KIND = MeterKind("INA2xx on a meter host")


@dataclass(frozen=True)
class Settings(ina_driver.Settings):
    url: str

    def __post_init__(self) -> None:
        super().__post_init__()
        # No room for a user or a query: a run stores its bench file.
        if not re.fullmatch(r"http://([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?/?", self.url, re.ASCII):
            raise ValueError(f"url must be http://HOST or http://HOST:PORT; {access.HOW_TO_SET}")
        if urlsplit(self.url).port == 0:
            raise ValueError("url: the port must be from 1 to 65535")


@dataclass(frozen=True)
class _Window:
    path: str
    clock: Clock
    offset: Offset


class RemoteMeter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        token = access.read_token()
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._window: _Window | None = None
        self._spent: str | None = None

    def start(self) -> None:
        self.close()
        clock = Clock()
        window = _Window(f"/windows/{uuid.uuid4().hex}", clock, self._offset(clock))
        wanted = {key: asdict(self._settings)[key] for key in ("bus", "sensors")}
        self._request("PUT", window.path, json.dumps(wanted).encode())
        self._window = window
        # Whatever the offset's error, the test must lie inside the window.
        clock.sleep(window.offset.uncertainty_s)

    def stop(self) -> dict[str, bytes]:
        window, self._window = self._window, None
        if not window:
            raise TrialError("the meter has no open window")
        first, last = window.offset, self._offset(window.clock)
        # Two crystals drift apart by some milliseconds a minute.
        drift_s = abs(last.ahead_s - first.ahead_s)
        offset = Offset(first.ahead_s, max(first.uncertainty_s, drift_s + last.uncertainty_s))
        window.clock.sleep(min(offset.uncertainty_s, 1.0))
        self._request("POST", f"{window.path}/stop")
        files = {
            target: _on_our_clock(self._request("GET", f"{window.path}/{target}"), offset)
            for target in self._settings.sensors
        }
        self._spent = window.path
        return files

    def close(self) -> None:
        """Drops an open window, and the last fetched one, which the caller has stored by now."""
        path = self._window.path if self._window else self._spent
        self._window = self._spent = None
        if path:
            with suppress(OSError, HTTPException):
                self._send("DELETE", path)

    def boot_id(self) -> str:
        """Equals a device's /proc/sys/kernel/random/boot_id if the meter host is that device."""
        return str(self._value(self._request("GET", "/host"), "boot_id", str))

    def _offset(self, clock: Clock) -> Offset:
        return estimate_offset(self._exchange(clock) for _ in range(_EXCHANGES))

    def _exchange(self, clock: Clock) -> RoundTrip:
        sent_s = clock.now()
        answer = self._request("GET", "/clock")
        received_s = clock.now()
        return RoundTrip(sent_s, self._value(answer, "time_s", float), received_s)

    def _request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        for pause_s in (0, *RETRY_AFTER_S):
            time.sleep(pause_s)
            try:
                status, answer = self._send(method, path, body)
            except (OSError, HTTPException) as error:
                cause = error
                continue
            if status == HTTPStatus.OK:
                return answer
            users_fault = status in (400, 401, 403)
            message = f"{self._settings.url}: {self._value(answer, 'error', str)}"
            raise InputError(message) if users_fault else TrialError(message)
        raise TrialError(
            f"{self._settings.url}: no answer ({cause}); "
            "run `cipherwatt meter serve --bind 0.0.0.0` there, and check the network"
        )

    def _send(self, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        # Not urllib: a proxy or a redirect would carry the token elsewhere.
        url = urlsplit(self._settings.url)
        link = HTTPConnection(url.hostname or "", url.port or access.PORT, timeout=TIMEOUT_S)
        with closing(link):
            link.request(method, path, body, self._headers)
            with link.getresponse() as response:
                if response.length is None:
                    raise HTTPException("an answer without a length")  # Cut within its head.
                return response.status, response.read()

    def _value(self, answer: bytes, key: str, kind: type) -> Any:
        try:
            return kind(json.loads(answer)[key])
        except (ValueError, TypeError, KeyError):
            raise InputError(
                f"{self._settings.url}: this is not `cipherwatt meter serve`; correct `url`"
            ) from None


def connect(settings: Settings, rig: "Rig") -> "closing[RemoteMeter]":
    require_targets(settings.sensors, rig)
    return closing(RemoteMeter(settings))


def _on_our_clock(samples: bytes, offset: Offset) -> bytes:
    def corrected(epoch: re.Match[bytes]) -> bytes:
        return (
            f"# epoch_s: {float(epoch[1]) - offset.ahead_s:.6f}\n"
            f"# clock_offset_s: {offset.ahead_s:.6f}\n"
            f"# clock_uncertainty_s: {offset.uncertainty_s:.6f}"
        ).encode()

    return _EPOCH.sub(corrected, samples, count=1)
