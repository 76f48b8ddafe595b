"""A board behind a pseudo-terminal: the real firmware in the emulator, with faults to order."""

import fcntl
import os
import select
import shlex
import struct
import termios
import threading
import tty

from cipherwatt.lab.emulator import Machine

BOOT_NOISE = b"\xff\x00ets Jun  8 2016\r\nrst:0x1 (POWERON_RESET)\r\n\xe0\x80load:"


class PtyBoard:
    """`keys` are its entry in a bench file. It runs only what the flash command has copied."""

    def __init__(self, folder, core="cortex-m0plus"):
        self.core = core
        self.flash = folder / "flash memory"
        self.to_host = self.to_board = lambda data: data
        self.reboot_on = None
        self.boots = 0
        self._machine = None
        self._line, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.mkfifo(pin := folder / "reset-pin")
        self._pin = os.open(pin, os.O_RDWR)
        self.keys = {
            "device": os.ttyname(self._host_end),
            "port": core,
            "flash": f"cp {{elf}} {shlex.quote(str(self.flash))}",
            "reset": shlex.join(["sh", "-c", 'printf r > "$0"', str(pin)]),
        }
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def wire_modem_lines(self, monkeypatch):
        """An ESP32 kit's two transistors: RTS holds the chip in reset, unless DTR is on too."""
        ioctl, asserted = fcntl.ioctl, 0

        def with_modem_lines(descriptor, request, *arguments):
            nonlocal asserted
            if request not in (termios.TIOCMBIS, termios.TIOCMBIC):
                return ioctl(descriptor, request, *arguments)
            [lines], held = struct.unpack("I", *arguments), asserted == termios.TIOCM_RTS
            asserted = asserted | lines if request == termios.TIOCMBIS else asserted & ~lines
            if held and asserted != termios.TIOCM_RTS:
                os.write(self._pin, b"r")
            return None

        monkeypatch.setattr(fcntl, "ioctl", with_modem_lines)

    def unplug(self):
        if self._thread.is_alive():
            os.write(self._pin, b"q")
            self._thread.join()
            for descriptor in (self._line, self._host_end, self._pin):
                os.close(descriptor)

    def boot(self):
        self.boots += 1
        self._machine = Machine(self.flash, self.core)
        os.write(self._line, BOOT_NOISE)
        self._run(b"")

    def _serve(self):
        while True:
            if self._pin in select.select([self._pin, self._line], [], [])[0]:
                if os.read(self._pin, 1) == b"q":
                    return
                self.boot()
                continue
            data = self.to_board(os.read(self._line, 4096))
            if self.reboot_on and self.reboot_on in data:
                self.reboot_on = None
                self.boot()
            else:
                self._run(data)

    def _run(self, data):
        uart = self._machine.uart
        uart.incoming += data
        self._machine.run(10**9)
        sent, uart.outgoing = bytes(uart.outgoing), bytearray()
        os.write(self._line, self.to_host(sent))
