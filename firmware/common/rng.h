/* Repeatable bytes for benchmarks. NOT SECURE: the seed is 32 bits, and the output reveals it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

/* The built-in command `seed` calls this. */
void rng_seed(uint32_t seed) CW_SYMBOL(rng_seed);

/* Has the shape of Mbed TLS's f_rng. Ignores its context, and returns 0. */
int rng_fill(void *context, unsigned char *bytes, size_t count) CW_SYMBOL(rng_fill);
