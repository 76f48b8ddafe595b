"""HTTP and HTTPS between devices and gateways, for any study.

A `TlsNode` is the firmware's `tls` application on any board, and a `Gateway` is Python and OpenSSL
on a Linux host. Either can be the client or the server of an `exchange`. `emulated` has what only
an emulator needs: its network, its captures and the virtual timeline.
"""

from cipherwatt.lab.net.tls.gateway import Gateway
from cipherwatt.lab.net.tls.node import TlsNode
from cipherwatt.lab.net.tls.parties import Account, Address, DeviceStep, Party, Tls, exchange

__all__ = ["Account", "Address", "DeviceStep", "Gateway", "Party", "Tls", "TlsNode", "exchange"]
