"""Whether the client reaches the server, and the server can listen, capture and load Apache."""

from collections.abc import Mapping

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.studies.gateway.servers import PORTS, apache_modules, find_apache


def check(hosts: Mapping[str, Host]) -> Findings:
    if not {"server", "client"} <= hosts.keys():
        return
    server, client = hosts["server"], hosts["client"]
    ports = [port for by_security in PORTS.values() for port in by_security.values()]
    listening = run(server, "ss", "-Hltn")
    if taken := ", ".join(str(port) for port in ports if f":{port} " in listening):
        yield Finding("ports", "fail", f"{taken} in use on the server; stop what `ss -ltp` shows")

    # Nothing listens yet, so a refusal is the server's answer.
    knock = 'timeout 5 bash -c ": </dev/tcp/$0/$1" && echo accepted; :'
    said = run(client, "sh", "-c", knock, server.address, str(ports[0]), env={"LC_ALL": "C"})
    if "refused" in said or "accepted" in said:
        yield Finding("route", "ok", f"the client reaches {server.address}")
    else:
        fix = "check the cables, the firewall, and the server's `address` or the client's `peer`"
        yield Finding("route", "fail", f"the client does not reach {server.address}; {fix}")

    capture = 'dumpcap -L -i "$0" >/dev/null 2>&1 || echo denied'
    if run(server, "sh", "-c", capture, server.interface):
        fix = "`sudo dpkg-reconfigure wireshark-common` there, and join the group wireshark"
        yield Finding("capture", "fail", f"dumpcap cannot capture on the server; run {fix}")
    else:
        yield Finding("capture", "ok", f"dumpcap may use {server.interface}")

    try:
        apache_modules(server, find_apache(server))
    except InputError as error:
        yield Finding("modules", "fail", str(error))
    except TrialError:
        pass  # No Apache at all, which the check of the tools reports.
