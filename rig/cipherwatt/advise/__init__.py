"""Which protocol, handshake and cipher a device should use, and how long its battery lasts."""
