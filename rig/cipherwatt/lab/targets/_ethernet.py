"""Whether a board's Ethernet link is like the papers', by what ethtool says of it."""

import re

from cipherwatt.lab.finding import Finding, Findings

LEAST_LINK_MBIT = 100
_MERGING = ("tcp-segmentation-offload", "generic-segmentation-offload", "generic-receive-offload")


def check_link(interface: str, ethtool: str) -> Findings:
    if not (found := re.search(r"Speed: (\d+)Mb/s.*?Duplex: (\w+)", ethtool, re.S)):
        yield Finding("link", "warn", f"{interface} states no speed; use a cable, install ethtool")
    else:
        speed = f"{found[1]} Mbit/s, {found[2].lower()} duplex"
        if int(found[1]) >= LEAST_LINK_MBIT and found[2] == "Full":
            yield Finding("link", "ok", speed)
        else:
            yield Finding("link", "fail", f"{speed}; try another cable or port of the switch")
    if any(f"{feature}: on" in ethtool for feature in _MERGING):
        fix = f"sudo ethtool --offload {interface} tso off gso off gro off"
        yield Finding("offloads", "warn", f"captures will show merged frames; run `{fix}`")
