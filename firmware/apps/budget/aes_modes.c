/* AES encryption under a key that is already expanded. Every mode takes the same arguments: key,
 * IV or nonce, associated data, the tag's length and the message. */
#include <string.h>

#include <mbedtls/aes.h>
#include <mbedtls/ccm.h>
#include <mbedtls/gcm.h>

#include "app.h"
#include "protocol.h"

#define BLOCK_BYTES 16

static uint8_t key[32], iv[BLOCK_BYTES], associated[32], message[256];
static uint8_t output[sizeof message + BLOCK_BYTES];
static size_t key_bytes, iv_bytes, associated_bytes, tag_bytes, message_bytes;

static union {
    mbedtls_aes_context aes;
    mbedtls_gcm_context gcm;
    mbedtls_ccm_context ccm;
} context;

enum context_kind { AES, GCM, CCM };

/* Where Mbed TLS has its cipher layer, as in ESP-IDF, GCM and CCM keep their key on the heap. */
static void reuse_context_as(enum context_kind next) {
#ifdef MBEDTLS_CIPHER_C
    static enum context_kind last;
    if (last == GCM)
        mbedtls_gcm_free(&context.gcm);
    if (last == CCM)
        mbedtls_ccm_free(&context.ccm);
    last = next;
#else
    (void)next;
#endif
}

static bool take_arguments(void) {
    uint64_t tag = 0;
    bool taken = protocol_take_bytes(key, sizeof key, &key_bytes) &&
                 protocol_take_bytes(iv, sizeof iv, &iv_bytes) &&
                 protocol_take_bytes(associated, sizeof associated, &associated_bytes) &&
                 protocol_take_number(&tag) && tag <= BLOCK_BYTES &&
                 protocol_take_bytes(message, sizeof message, &message_bytes);
    tag_bytes = (size_t)tag;
    return taken;
}

static int prepare_aes(void) {
    if (!take_arguments() || message_bytes % BLOCK_BYTES != 0)
        return PROTOCOL_BAD_ARGUMENT;
    reuse_context_as(AES);
    mbedtls_aes_init(&context.aes);
    return mbedtls_aes_setkey_enc(&context.aes, key, 8 * key_bytes);
}

static int prepare_gcm(void) {
    if (!take_arguments())
        return PROTOCOL_BAD_ARGUMENT;
    reuse_context_as(GCM);
    mbedtls_gcm_init(&context.gcm);
    return mbedtls_gcm_setkey(&context.gcm, MBEDTLS_CIPHER_ID_AES, key, 8 * key_bytes);
}

static int prepare_ccm(void) {
    if (!take_arguments())
        return PROTOCOL_BAD_ARGUMENT;
    reuse_context_as(CCM);
    mbedtls_ccm_init(&context.ccm);
    return mbedtls_ccm_setkey(&context.ccm, MBEDTLS_CIPHER_ID_AES, key, 8 * key_bytes);
}

static int run_ecb(void) {
    int status = 0;
    for (size_t at = 0; at < message_bytes && status == 0; at += BLOCK_BYTES)
        status =
            mbedtls_aes_crypt_ecb(&context.aes, MBEDTLS_AES_ENCRYPT, message + at, output + at);
    return status;
}

static int run_cbc(void) {
    uint8_t chain[BLOCK_BYTES];
    memcpy(chain, iv, sizeof chain);
    return mbedtls_aes_crypt_cbc(&context.aes, MBEDTLS_AES_ENCRYPT, message_bytes, chain, message,
                                 output);
}

static int run_ctr(void) {
    uint8_t counter[BLOCK_BYTES], stream[BLOCK_BYTES];
    size_t offset = 0;
    memcpy(counter, iv, sizeof counter);
    return mbedtls_aes_crypt_ctr(&context.aes, message_bytes, &offset, counter, stream, message,
                                 output);
}

static int run_gcm(void) {
    return mbedtls_gcm_crypt_and_tag(&context.gcm, MBEDTLS_GCM_ENCRYPT, message_bytes, iv, iv_bytes,
                                     associated, associated_bytes, message, output, tag_bytes,
                                     output + message_bytes);
}

static int run_ccm(void) {
    return mbedtls_ccm_encrypt_and_tag(&context.ccm, message_bytes, iv, iv_bytes, associated,
                                       associated_bytes, message, output, output + message_bytes,
                                       tag_bytes);
}

static int result(void) {
    protocol_put_bytes("output", output, message_bytes + tag_bytes);
    return 0;
}

const struct workload cw_aes_ecb = {"aes-ecb", prepare_aes, run_ecb, result};
const struct workload cw_aes_cbc = {"aes-cbc", prepare_aes, run_cbc, result};
const struct workload cw_aes_ctr = {"aes-ctr", prepare_aes, run_ctr, result};
const struct workload cw_aes_gcm = {"aes-gcm", prepare_gcm, run_gcm, result};
const struct workload cw_aes_ccm = {"aes-ccm", prepare_ccm, run_ccm, result};
