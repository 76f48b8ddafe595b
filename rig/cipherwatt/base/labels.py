"""The labels that say how far a number or a verdict can be trusted."""

from enum import StrEnum


class Provenance(StrEnum):
    PUBLISHED = "published"
    """Printed by someone else."""
    MEASURED = "measured"
    """Read from a clock, counter, capture or meter on a named machine."""
    EMULATED = "emulated"
    """Cycles from running the real firmware image in an emulator."""
    MODELLED = "modelled"
    """Computed from one of the others and a named power profile."""


class Basis(StrEnum):
    ORIGINAL_HARDWARE = "original-hardware"
    STAND_IN = "stand-in"
    ARITHMETIC = "arithmetic"
    """The paper's own numbers."""
