"""Runs Cortex-M firmware in Unicorn and counts its cycles. docs/emulator.md has the model."""

from cipherwatt.lab.emulator.machine import FaultError, Machine
from cipherwatt.lab.emulator.peripherals import Bus, Peripheral
from cipherwatt.lab.emulator.pricing import IDEAL_FLASH, Flash

__all__ = ["IDEAL_FLASH", "Bus", "FaultError", "Flash", "Machine", "Peripheral"]
