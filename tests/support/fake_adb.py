"""A stand-in `adb`: a real shell in a scratch folder, with QEMU as the phone's processor.

Like adb before Android 7, it loses the exit status and ends lines with CR LF. From Android 6
on, the shell is billed for its processes' time. Before that, a process that has ended is not.
"""

import os
from dataclasses import dataclass
from pathlib import Path

SERIAL = "stand-in"
DUMP = """\
Statistics since last charge:
  Estimated power use (mAh):
    Capacity: 4000, Computed drain: 0.912, actual drain: 0
    Screen: 0.511
    Uid 1000: 0.276
    Uid 2000: 0.125

"""

_ADB = rf"""
if [ "$1" = -s ]; then
    [ "$2" = {SERIAL} ] || {{ echo "adb: device '$2' not found" >&2; exit 1; }}
    shift 2
fi
local=$(printf '%s' "$2" | sed "s|/data/local/tmp|$PHONE/tmp|g")
case $1 in
    shell)
        [ -e "$PHONE/cable-drops" ] && exit 0
        PATH="$PHONE/system:$PATH" sh -c "$local" | sed 's/$/\r/' ;;
    push)
        pushed=$PHONE/tmp${{3#/data/local/tmp}}
        cp "$2" "$pushed.elf"
        cp "$PHONE/launcher" "$pushed" ;;
    *) exit 1 ;;
esac
"""
_LAUNCHER = """
echo run >>"$PHONE/log"
began=$(date +%s%3N)
qemu-aarch64 "$0.elf" "$@" || exit
echo "+ $(($(date +%s%3N) - began))" >>"$PHONE/unbilled-ms"
"""
_GETPROP = """
case $1 in
    ro.product.cpu.abi) cat "$PHONE/abi" ;;
    ro.product.model) echo Stand-in ;;
    ro.build.version.release) cat "$PHONE/release" ;;
    ro.build.version.sdk) cat "$PHONE/sdk" ;;
esac
"""
_DUMPSYS = """
echo "$*" >>"$PHONE/log"
[ "$1" = batterystats ] || exit 0
[ "$2" != --reset ] || : >"$PHONE/billed-ms"
cat "$PHONE/unbilled-ms" >>"$PHONE/billed-ms" && : >"$PHONE/unbilled-ms"
[ "$2" != --reset ] || exit 0
cat "$PHONE/dump"
ms=$((0 $(cat "$PHONE/billed-ms")))
# With the screen off, half of all CPU time goes to those who hold a wake lock.
[ ! -e "$PHONE/wake-lock" ] || ms=$((ms / 2))
total() {
    [ "$(cat "$PHONE/sdk")" -lt 23 ] ||
        echo "    Total cpu time: u=$(($1 / 1000))s $(($1 % 1000))ms s=0ms p=0mAh"
}
echo "  1000:"; total 900000
echo "  2000:"; total $ms
echo "    Proc adbd:"
echo "      CPU: 10ms usr + 20ms krn ; 0ms fg"
echo "  u0a12:"; total 900000
"""


@dataclass
class FakePhone:
    folder: Path

    @property
    def log(self):
        """Every dumpsys call, and `run` for each start of a pushed program."""
        return (self.folder / "log").read_text().splitlines()

    def run_android(self, release, sdk):
        (self.folder / "release").write_text(f"{release}\n")
        (self.folder / "sdk").write_text(f"{sdk}\n")


def plug_in(folder, monkeypatch):
    for name, script in {
        "bin/adb": _ADB,
        "launcher": _LAUNCHER,
        "system/getprop": _GETPROP,
        "system/dumpsys": _DUMPSYS,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("#!/bin/sh" + script)
        (folder / name).chmod(0o755)
    (folder / "tmp").mkdir()
    (folder / "abi").write_text("arm64-v8a\n")
    (folder / "dump").write_text(DUMP)
    (folder / "unbilled-ms").touch()
    monkeypatch.setenv("PHONE", str(folder))
    monkeypatch.setenv("PATH", f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    phone = FakePhone(folder)
    phone.run_android("6.0.1", sdk=23)
    return phone
