/* Sealing one message under a key that is already set, as a record layer does.
 * The arguments are KEY NONCE HEADER MESSAGE, and the output is the ciphertext and its tag. */
#include <mbedtls/ccm.h>
#include <mbedtls/chachapoly.h>
#include <mbedtls/gcm.h>

#include "app.h"
#include "ascon.h"
#include "protocol.h"

#define MESSAGE_BYTES 256

static uint8_t key[32], nonce[16], header[32], message[MESSAGE_BYTES], sealed[MESSAGE_BYTES + 16];
static size_t key_bytes, nonce_bytes, header_bytes, count, tag_bytes;

static mbedtls_gcm_context gcm;
static mbedtls_ccm_context ccm;
static mbedtls_chachapoly_context chachapoly;

static bool take(size_t wanted_nonce_bytes, size_t wanted_tag_bytes) {
    tag_bytes = wanted_tag_bytes;
    return protocol_take_bytes(key, sizeof key, &key_bytes) &&
           protocol_take_bytes(nonce, sizeof nonce, &nonce_bytes) &&
           protocol_take_bytes(header, sizeof header, &header_bytes) &&
           protocol_take_bytes(message, sizeof message, &count) &&
           nonce_bytes == wanted_nonce_bytes;
}

static int prepare_gcm(void) {
    return take(12, 16) ? mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 8 * key_bytes)
                        : PROTOCOL_BAD_ARGUMENT;
}

static int run_gcm(void) {
    return mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, count, nonce, nonce_bytes, header,
                                     header_bytes, message, sealed, tag_bytes, sealed + count);
}

static int prepare_ccm_8(void) {
    return take(12, 8) ? mbedtls_ccm_setkey(&ccm, MBEDTLS_CIPHER_ID_AES, key, 8 * key_bytes)
                       : PROTOCOL_BAD_ARGUMENT;
}

static int run_ccm_8(void) {
    return mbedtls_ccm_encrypt_and_tag(&ccm, count, nonce, nonce_bytes, header, header_bytes,
                                       message, sealed, sealed + count, tag_bytes);
}

static int prepare_chachapoly(void) {
    return take(12, 16) && key_bytes == 32 ? mbedtls_chachapoly_setkey(&chachapoly, key)
                                           : PROTOCOL_BAD_ARGUMENT;
}

static int run_chachapoly(void) {
    return mbedtls_chachapoly_encrypt_and_tag(&chachapoly, count, nonce, header, header_bytes,
                                              message, sealed, sealed + count);
}

static int prepare_ascon(void) {
    return take(16, ASCON_TAG_BYTES) && key_bytes == 16 ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run_ascon(void) {
    ascon_seal(key, nonce, header, header_bytes, message, count, sealed);
    return 0;
}

static int result(void) {
    protocol_put_bytes("output", sealed, count + tag_bytes);
    return 0;
}

/* Global, so that each can be linked alone and weighed. */
const struct workload cw_aes_gcm = {"aes_gcm", prepare_gcm, run_gcm, result};
const struct workload cw_aes_ccm_8 = {"aes_ccm_8", prepare_ccm_8, run_ccm_8, result};
const struct workload cw_chacha = {"chacha", prepare_chachapoly, run_chachapoly, result};
const struct workload cw_ascon = {"ascon", prepare_ascon, run_ascon, result};

static const struct workload *const workloads[] = {&cw_aes_gcm, &cw_aes_ccm_8, &cw_chacha,
                                                   &cw_ascon, NULL};

const struct app app = {.name = "records", .workloads = workloads};
