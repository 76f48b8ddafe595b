/* All that the firmware asks of a platform. Each port implements these seven functions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

/* Starts the clock, the serial line and the marker pin. Called once, before any other. */
void hal_init(void) CW_SYMBOL(hal_init);

/* Ticks since hal_init(); never wraps. On a microcontroller, a tick is a core cycle. */
uint64_t hal_ticks(void) CW_SYMBOL(hal_ticks);
uint32_t hal_tick_hz(void) CW_SYMBOL(hal_tick_hz);

/* Waits for one byte from the serial line. Returns -1 if the line has closed for good. */
int hal_read(void) CW_SYMBOL(hal_read);
void hal_write(const void *bytes, size_t count) CW_SYMBOL(hal_write);

/* Drives the pin that shows a meter or an oscilloscope when a workload is running. */
void hal_marker(bool high) CW_SYMBOL(hal_marker);

/* The lowest word that the calling thread's stack may reach. Everything from there up to the
 * stack pointer is overwritten before each measurement, so keep it within about 64 KiB. */
uint32_t *hal_stack_limit(void) CW_SYMBOL(hal_stack_limit);
