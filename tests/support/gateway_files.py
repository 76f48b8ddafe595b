"""Real captures of the gateway study's cells, out of the shipped run."""

from functools import cache

from cipherwatt.base.project import SOURCE
from cipherwatt.runs.store import Run


@cache
def captures(security, payload_bytes=512, gzip=False):
    """Of nginx, one for each repeat."""
    run = Run(SOURCE / "data/raw/reference/gateway-standard")
    cell = {"test": "frames", "server": "nginx", "security": security, "gzip": gzip}
    cell["payload_bytes"] = payload_bytes
    trials = (trial for trial in run.trials() if cell.items() <= trial.cell.items())
    return [run.attachment(trial, "capture.pcapng") for trial in trials]


def write_sheet(folder, repeats=3):
    """nginx with RSA and ECDSA at 512 B and 32 clients, with made traces of 40 and 30 mJ."""
    lines = ["server,security,gzip,payload_bytes,clients,server_trace,capture,operations,voltage"]
    for security, milliamps in (("rsa", 400), ("ecdsa", 300)):
        for repeat in range(repeats):
            name = f"{security}{repeat}"
            level = milliamps * 1.02 ** (repeat - 1)
            rows = "".join(f"{second},{level}\n" for second in range(3))
            (folder / f"{name}.csv").write_text(f"time (s),current (mA)\n{rows}")
            (folder / f"{name}.pcapng").write_bytes(captures(security)[repeat])
            lines.append(f"nginx,{security},false,512,32,{name}.csv,{name}.pcapng,100,5")
    (folder / "sheet.csv").write_text("\n".join(lines))
    return folder / "sheet.csv"
