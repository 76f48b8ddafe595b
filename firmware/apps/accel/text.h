/* What the workloads share. Encryption reads `message`, and decryption what encryption wrote. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

#define TEXT_BYTES 1600

struct text {
    uint8_t bytes[TEXT_BYTES];
    size_t count;
};

extern struct text message CW_SYMBOL(message);
extern struct text ciphertext CW_SYMBOL(ciphertext);
extern struct text plaintext CW_SYMBOL(plaintext);

/* A workload's `prepare`. Its argument is how much of the loaded message to use. */
int take_length(void) CW_SYMBOL(take_length);

/* A workload's `result`. */
int put_ciphertext(void) CW_SYMBOL(put_ciphertext);
int put_plaintext(void) CW_SYMBOL(put_plaintext);
