/* What each step of the latest transaction cost. */
#pragma once

#include <stdint.h>

#include "cw_prefix.h"

/* The step under way. Whoever uses the network adds to it. */
extern struct traffic {
    uint64_t network_ticks;
    uint32_t sent_bytes, received_bytes;
} trace_traffic CW_SYMBOL(trace_traffic);

void trace_start(void) CW_SYMBOL(trace_start);

/* Ends the step under way. `name` must last, and hold no space. */
void trace_step(const char *name) CW_SYMBOL(trace_step);

/* The command `steps`: a frame `step` for each. Its `ticks` leave out those spent in net.h. */
int trace_report(void) CW_SYMBOL(trace_report);
