/* Ascon-AEAD128 of NIST SP 800-232: our portable implementation, on 64-bit words and not tuned
 * for any core. It only encrypts, which is all that the benchmark times. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

#define ASCON_TAG_BYTES 16

/* Writes `count` bytes of ciphertext and then the tag. Never use a nonce twice with one key. */
void ascon_seal(const uint8_t key[16], const uint8_t nonce[16], const uint8_t *header,
                size_t header_bytes, const uint8_t *message, size_t count, uint8_t *sealed)
    CW_SYMBOL(ascon_seal);
