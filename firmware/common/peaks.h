/* The most stack and heap that a stretch of code uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "cw_prefix.h"

struct peaks {
    size_t stack_bytes; /* below the caller of peaks_start(), to within a few words */
    size_t heap_bytes;  /* held by Mbed TLS, from before too, without the allocator's overhead */
};

/* Routes Mbed TLS's allocations through a counter. app_serve() calls it. */
void peaks_init(void) CW_SYMBOL(peaks_init);

/* Call both from the same function. The second fails if the stack reached hal_stack_limit(). */
void peaks_start(void) CW_SYMBOL(peaks_start);
bool peaks_stop(struct peaks *peaks) CW_SYMBOL(peaks_stop);
