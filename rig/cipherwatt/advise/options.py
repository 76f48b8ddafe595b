"""The options to choose from: each a way to agree a key, and a cipher, priced on one platform."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from cipherwatt.analysis.cost import model
from cipherwatt.analysis.cost.devices import DeviceCosts
from cipherwatt.analysis.model_error import Allowance
from cipherwatt.analysis.stats import Estimate, Values
from cipherwatt.base.catalog import Platform
from cipherwatt.base.display import NAMES
from cipherwatt.base.labels import Provenance
from cipherwatt.base.units import DAY_S
from cipherwatt.studies.modern.costs import Aead, Handshake, PostQuantum

LEAST_BITS = 112
LEAST_TAG_BYTES = 12
_QUANTUM_SAFE_KEY_BITS = 256
_TICKET_S = {"tls1.2": DAY_S, "dtls1.2": DAY_S, "tls1.3": 7 * DAY_S}
"""How long a full handshake is taken to serve for resuming."""
_RECORD_BYTES, _DATAGRAM_BYTES = 2048, 1200
"""The buffer and the MTU of the image whose RAM was measured."""


@dataclass(frozen=True)
class Exchange:
    """One handshake. Energies here and below are arrays of a value, its low and its high end."""

    compute_j: Values
    sent: tuple[float, ...]
    received: tuple[float, ...]


@dataclass(frozen=True)
class Cipher:
    name: str
    record_j: Values
    byte_j: Values
    added_bytes: int
    longest_bytes: float
    """Of the message that one record holds."""


@dataclass(frozen=True, kw_only=True)
class Option:
    handshake: str
    cipher: Cipher
    tcp: bool = False
    full: Exchange
    resumed: Exchange | None = None
    ticket_s: float = 0
    security_bits: int
    authentication: str
    mutual: bool
    forward_secrecy: bool
    post_quantum: bool = False
    flash_bytes: int = 0
    ram_bytes: int = 0
    memory_known: bool = True
    """If not, flash and RAM are only the part that is known."""
    inputs: Mapping[str, str]
    """The provenance of its cycles and bytes."""

    @property
    def name(self) -> str:
        return f"{self.handshake}, {self.cipher.name}"


@dataclass(frozen=True)
class RecordedCosts:
    """The modern study's costs on one device, and the cycle model's error there if it is known."""

    handshakes: Sequence[Handshake]
    aeads: Sequence[Aead]
    additions: Sequence[PostQuantum]
    error: float | None


def on_platform(
    everything: RecordedCosts, errors: Mapping[str, float], platform: Platform
) -> RecordedCosts | None:
    """One device's costs: the platform itself, or else a real board with its core."""
    with_ciphers = {aead.device for aead in everything.aeads if not unusable(aead)}
    found = [
        h for h in everything.handshakes if h.core == platform.core and h.device in with_ciphers
    ]
    if not found:
        return None
    best = max(found, key=lambda h: (h.device == platform.name, h.provenance == "measured"))
    wait_states = platform.flash_wait_states
    return RecordedCosts(
        [h.at_wait_states(wait_states) for h in found if h.device == best.device],
        [a.at_wait_states(wait_states) for a in everything.aeads if a.device == best.device],
        everything.additions,
        errors.get(platform.core) if best.provenance is Provenance.EMULATED else 0.0,
    )


def unusable(aead: Aead) -> str | None:
    """Why a cipher is never offered."""
    if aead.key_bits < LEAST_BITS:
        return f"a {aead.key_bits}-bit key"
    if aead.tag_bytes < LEAST_TAG_BYTES:
        return f"a {8 * aead.tag_bytes}-bit tag"
    return None if aead.record_bytes else "no cipher suite"


def cipher_name(aead: Aead) -> str:
    return NAMES.get(aead.name, aead.name.upper())


def recorded(recording: RecordedCosts, platform: Platform) -> list[Option]:
    options = []
    for full in recording.handshakes:
        if full.resumed or full.security_bits < LEAST_BITS:
            continue
        for aead in recording.aeads:
            if _has_suite(full, aead) and not unusable(aead):
                pricing = _Pricing(
                    platform, Allowance.of(0 if recording.error is None else recording.error)
                )
                plain = pricing.option(full, aead)
                options += [plain, *pricing.resuming(plain, full, recording.handshakes)]
                options += pricing.post_quantum(plain, full, recording.additions)
    return options


def of_paper(device: DeviceCosts) -> list[Option]:
    """The budget paper's three set-up methods, with its costs and no protocol around them."""
    byte_j = _ends(device.joules[model.Operation.AES_GCM])
    return [
        Option(
            handshake=name.upper(),
            cipher=Cipher("AES-GCM", np.zeros(3), byte_j, model.TAG_BYTES, math.inf),
            full=Exchange(
                _ends(device.evaluate(model.recipe_j, setup.computes)),
                (setup.bytes_each_way,),
                (setup.bytes_each_way,),
            ),
            security_bits=128,
            authentication="ecdsa" if "sign" in setup.computes else "psk",
            mutual=True,
            forward_secrecy="DHE" in setup.computes,
            memory_known=False,
            inputs={"cycles": device.inputs, "bytes": Provenance.PUBLISHED},
        )
        for name, setup in model.SETUPS.items()
    ]


@dataclass(frozen=True)
class _Pricing:
    platform: Platform
    allowance: Allowance

    def joules(self, cycles: float) -> Values:
        joules = Estimate.exact(model.computation_j(self.platform, cycles))
        return _ends(self.allowance.on_count(joules))

    def exchange(self, handshake: Handshake) -> Exchange:
        flights = handshake.sent_flights, handshake.received_flights
        return Exchange(self.joules(handshake.cycles), *flights)

    def option(self, full: Handshake, aead: Aead) -> Option:
        tcp, added = not full.protocol.startswith("dtls"), aead.record_bytes[full.protocol]
        costs = self.joules(max(aead.fixed_cycles, 0)), self.joules(aead.cycles_per_byte)
        longest = _RECORD_BYTES if tcp else _DATAGRAM_BYTES - added
        bits, psk = min(full.security_bits, aead.key_bits), full.authentication == "psk"
        return Option(
            handshake=_name(full),
            cipher=Cipher(cipher_name(aead), *costs, added, longest),
            tcp=tcp,
            full=self.exchange(full),
            security_bits=bits,
            authentication=full.authentication,
            mutual=full.mutual or psk,
            forward_secrecy=full.forward_secrecy,
            post_quantum=psk and not full.forward_secrecy and bits >= _QUANTUM_SAFE_KEY_BITS,
            # The image's own cipher may share code with the rest, so nothing is taken off for it.
            flash_bytes=full.flash_bytes + (0 if aead.name == full.aead else aead.flash_bytes),
            ram_bytes=max(full.stack_bytes, aead.stack_bytes) + full.heap_bytes,
            inputs={"cycles": full.provenance, "bytes": Provenance.MEASURED},
        )

    def resuming(
        self, plain: Option, full: Handshake, handshakes: Sequence[Handshake]
    ) -> Iterator[Option]:
        def kind(h: Handshake) -> tuple[str, str, int]:
            return h.protocol, h.authentication, h.security_bits

        found = [h for h in handshakes if h.resumed and kind(h) == kind(full)]
        if not found or not full.forward_secrecy:
            return
        short = max(found, key=lambda h: h.mutual == full.mutual)
        yield replace(
            plain,
            handshake=f"{plain.handshake} resumed",
            resumed=self.exchange(short),
            ticket_s=_TICKET_S[full.protocol],
            forward_secrecy=short.forward_secrecy,
            flash_bytes=plain.flash_bytes + max(short.flash_bytes - full.flash_bytes, 0),
            ram_bytes=max(plain.ram_bytes, short.stack_bytes + short.heap_bytes),
        )

    def post_quantum(
        self, plain: Option, full: Handshake, additions: Sequence[PostQuantum]
    ) -> Iterator[Option]:
        """The option with the smallest ML-KEM that is strong enough, then with ML-DSA too."""
        if full.protocol != "tls1.3" or not full.forward_secrecy:
            return
        strong = [a for a in additions if a.security_bits >= full.security_bits]
        strong.sort(key=lambda addition: addition.security_bits)
        if not (kems := [a for a in strong if a.purpose == "key exchange"]):
            return
        yield (hybrid := self._with(plain, kems[0]))
        signatures = [a for a in strong if a.purpose == "signature" and a.mutual == full.mutual]
        if signatures and full.authentication == "ecdsa":
            signed = self._with(hybrid, signatures[0])
            name = hybrid.handshake.replace("ECDSA", signatures[0].scheme.upper())
            yield replace(signed, handshake=name, authentication="ml-dsa")

    def _with(self, option: Option, addition: PostQuantum) -> Option:
        def longer(flights: tuple[float, ...], extra: float) -> tuple[float, ...]:
            return (flights[0] + extra, *flights[1:])

        full = option.full
        # A real chip counted these, so they get no allowance.
        cycles = addition.cycles.get(self.platform.core, math.nan)
        return replace(
            option,
            handshake=f"{option.handshake}+{addition.scheme.upper()}",
            full=Exchange(
                full.compute_j + model.computation_j(self.platform, cycles),
                longer(full.sent, addition.extra_sent_bytes),
                longer(full.received, addition.extra_received_bytes),
            ),
            post_quantum=True,
            memory_known=False,
            inputs={**option.inputs, "post_quantum_cycles": Provenance.PUBLISHED},
        )


def _has_suite(full: Handshake, aead: Aead) -> bool:
    """Whether the two combine. For ECDHE-PSK in 1.2, Mbed TLS has only the recorded AEAD."""
    if full.authentication == "psk" and full.forward_secrecy and full.protocol != "tls1.3":
        return aead.name == full.aead
    return full.protocol in aead.record_bytes


def _name(full: Handshake) -> str:
    if full.authentication == "psk":
        who = "ECDHE-PSK" if full.forward_secrecy else f"PSK-{full.security_bits}"
    else:
        who = "mutual ECDSA" if full.mutual else "ECDSA"
    group = f" {full.key_exchange}" if full.forward_secrecy else ""
    return f"{NAMES[full.protocol]} {who}{group}"


def _ends(estimate: Estimate) -> Values:
    return np.array(astuple(estimate))
