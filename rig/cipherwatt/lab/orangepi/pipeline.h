// The Cortex-A7's in-order pipeline, followed through one block of straight-line code.
#pragma once

#include <stdbool.h>

enum { CORE_REGISTERS = 16, REGISTERS = CORE_REGISTERS + 32 };

struct pipeline {
    int cycles;            // When the next instruction may issue, and so the block's price.
    bool slot_free;        // The last instruction has room for another in its cycle.
    int ready[REGISTERS];  // When each result reaches an adder: r0 to r15, then d0 to d31.
    int addend[REGISTERS]; // When it reaches the multiplier's own adder.
};

// `text` is an ARM, Thumb or NEON instruction as Capstone prints it. A block starts from zeros.
void issue(struct pipeline *pipeline, const char *text);
