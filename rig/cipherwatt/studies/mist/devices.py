"""The study's devices, each with the NIST optimisation on or off, booted when first wanted."""

from functools import cached_property

from cipherwatt.lab.net.tls import TlsNode
from cipherwatt.lab.net.tls.emulated import Tracer, emulated_node, tracer
from cipherwatt.lab.net.tls.node import APP, WITHOUT_NIST_OPTIM
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.board import Board
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.namespace import Namespace

_NETWORK_OF = {"device": "second_gateway", "second_device": "gateway"}
"""The namespace that each emulated device borrows: across the link from all its peers."""


class Boards:
    """Real boards. Each holds one image, and is flashed again when a cell wants the other."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._running: dict[str, tuple[bool, TlsNode]] = {}

    def node(self, role: str, nist_optim: bool) -> TlsNode:
        if role in self._running and self._running[role][0] != nist_optim:
            self._running.pop(role)[1].device.close()
        if role not in self._running:
            defines = None if nist_optim else WITHOUT_NIST_OPTIM
            device = self._rig.enter_context(
                self._rig.target(role, Board).boot(APP, defines=defines)
            )
            self._running[role] = nist_optim, TlsNode(device)
        return self._running[role][1]


class Emulators:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._running: dict[tuple[str, bool], TlsNode] = {}

    @cached_property
    def tracer(self) -> Tracer:
        return self._rig.enter_context(tracer(self._rig.target("gateway", Namespace)))

    def node(self, role: str, nist_optim: bool) -> TlsNode:
        if (role, nist_optim) not in self._running:
            emulator = self._rig.target(role, Emulator)
            namespace = self._rig.target(_NETWORK_OF[role], Namespace)
            node = emulated_node(emulator, namespace, None if nist_optim else WITHOUT_NIST_OPTIM)
            self._running[role, nist_optim] = self._rig.enter_context(node)
        return self._running[role, nist_optim]
